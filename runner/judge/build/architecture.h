// What device code is compiled for.
#pragma once
#include "sim/model/target.h"

#include <stdbool.h>

typedef struct {
    int number;    // 90 for sm_90; 0 for none
    bool specific; // sm_90a: with the instructions that only that GPU has
} Architecture;

// What follows "sm_" or "compute_".
static inline const char *architecture_suffix(Architecture architecture)
{
    return architecture.specific ? "a" : "";
}

// The simulated GPU for code that was meant for GPUs up to that number.
static inline int architecture_simulated(int newest)
{
    return newest >= HOPPER_ARCHITECTURE ? HOPPER_ARCHITECTURE : DEFAULT_ARCHITECTURE;
}
