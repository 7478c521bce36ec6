// What the simulator offers an exercise's driver beyond the CUDA runtime API.
#pragma once
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const void *function; // for cudaLaunchKernel and its kin
    const char *symbol;   // mangled, so it spells the parameter types
    size_t parameter_count;
    const size_t *parameter_sizes;
} WarpbookSimKernel;

// Loads a file of PTX. One that cannot be read ends the run with a finding.
void warpbook_sim_load(const char *ptx_path);

// The loaded kernels in turn; 0 past the last.
int warpbook_sim_kernel(size_t index, WarpbookSimKernel *kernel);

// Declares memory of any kind to be graded output: undefined values in it are errors.
void warpbook_sim_output(const void *address, size_t size, const char *name);

// Whether all that was queued on the stream so far is ordered before the calling host thread.
int warpbook_sim_has_waited_for(void *stream);

// Whether all that was queued on `earlier` so far is ordered before the last work queued on `later`.
int warpbook_sim_streams_ordered(void *earlier, void *later);

// Adds to a measure of the driver's own, for the exercise's goals.
void warpbook_sim_measure(const char *name, long long amount);

#ifdef __cplusplus
}
#endif
