// A user's or an exercise's nvcc flags, sorted by where each belongs.
#pragma once
#include "judge/base/support.h"
#include "judge/build/architecture.h"

// A pattern for the names of NVIDIA's libraries, with which their headers, files and functions begin.
#define TOOLKIT_LIBRARIES                                                                                    \
    "cu(?:blas|fft|rand|solver|sparse|dnn|tensor|pti|dss|file)|nccl|npp|nv(?:rtc|ml|tx|jpeg|Jit|shmem|"      \
    "Fatbin)"

// Patterns for the names of nvcc's options.
#define FLAGS_OF_TARGET "-arch|--gpu-architecture|-code|--gpu-code|-gencode|--generate-code"
#define FLAGS_OF_OPTIMISATION                                                                                \
    "-O|--optimize|-?-dopt|-lineinfo|--generate-line-info|-G|--device-debug|-Xptxas|"                        \
    "--ptxas-options|-?-compress-mode|-Xfatbin|-Xcicc|-Ofc|--Ofast-compile"

typedef struct {
    Words *simulator;          // for the build that we check: no target, no optimisation
    Words *native;             // for the GPU's build: no target
    Words *driver;             // what a driver's plain C++ must agree with
    Words *link;               // for the host compiler, in both builds
    Words *toolkit_libraries;  // and what only the GPU's build links
    Words *target;             // the architecture, if asked for
    Words *paths;              // the absolute paths that they name, which a confined build must see
    int newest_architecture;   // of those in `target`; or 0
    int specific_architecture; // 90 if one of them is sm_90a; or 0
} Flags;

// Reads the option that begins at words[0], and gives how many words it has.
int flags_split_option(const char *const *words, char **name, const char **value);

// Whether the simulator stands in for the library of that name, such as "cublas".
bool flags_is_toolkit_library(const char *name);

void flags_sort(Flags *flags, const char *const *given);
bool flags_are_relocatable(const Flags *flags); // device code is linked across files
// The GPU with that number, with its own instructions if the flags ask for them.
Architecture flags_architecture(const Flags *flags, int number);
void flags_clear(Flags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)
