// The kinds of finding. Their names are part of the JSON contract.
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    KIND_SHARED_RACE,
    KIND_GLOBAL_RACE,
    KIND_STREAM_RACE,
    KIND_HOST_RACE,
    KIND_DIVERGENT_BARRIER,
    KIND_WARP_MASK,
    KIND_DEADLOCK,
    KIND_OUT_OF_BOUNDS,
    KIND_UNINITIALIZED_READ,
    KIND_USE_AFTER_FREE,
    KIND_API_ERROR,
    KIND_COMPILE_ERROR,
    KIND_CRASH,
    KIND_LIMIT,
    KIND_WRONG_RESULT,
    KIND_GOAL_MISSED,
    KIND_UNSUPPORTED,
    KIND_COUNT
} FindingKind;

typedef uint32_t KindSet;
#define KIND_BIT(kind) ((KindSet)1 << (kind))
#define ALL_KINDS (KIND_BIT(KIND_COUNT) - 1)
#define RACE_KINDS                                                                                           \
    (KIND_BIT(KIND_SHARED_RACE) | KIND_BIT(KIND_GLOBAL_RACE) | KIND_BIT(KIND_STREAM_RACE) |                  \
     KIND_BIT(KIND_HOST_RACE))

extern const char *const kind_names[KIND_COUNT + 1]; // ends with NULL

const char *kind_name(FindingKind kind);
const char *kind_summary(FindingKind kind);
bool kind_from_name(const char *name, FindingKind *kind);
