// Counts each thread's iterations of the loops around __syncthreads().
#pragma once
#include "sim/exec/step.h"

// For a block whose live threads all wait at this one barrier. False if it reports that they are in different
// iterations.
bool loop_counts_agree(Block *block, const Step *barrier);
