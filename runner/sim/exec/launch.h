// Runs kernels. This is all that the runtime sees of the interpreter.
#pragma once
#include "sim/check/agent.h"
#include "sim/model/memory.h"
#include "sim/model/target.h"

// The program that all modules are read into. Its global and constant variables become Allocations; a managed
// one gets its host storage from the allocator, which must be set first.
PtxProgram *device_program(void);
void device_set_managed_allocator(Allocation *(*allocate)(size_t size));

// The size of the heap behind malloc in kernels (8 MiB at first).
void device_set_heap_size(size_t bytes);

// Each thread's stack (1 KiB at first).
void device_set_stack_limit(size_t bytes);

// Virtual time, which advances with instructions and sleeps.
uint64_t device_nanoseconds(void);

// Spinning threads look again only after memory changed: call this when the host or a copy may have changed
// it.
void device_memory_changed(void);

size_t kernel_static_shared_bytes(PtxFunction *kernel);
unsigned kernel_blocks_per_multiprocessor(PtxFunction *kernel, unsigned block_threads, size_t dynamic_shared);

typedef struct {
    PtxFunction *kernel;
    uint32_t grid[3], block[3]; // already found valid
    uint32_t cluster[3];        // likewise; zeros unless it is a cluster launch
    size_t dynamic_shared;
    const void *parameters; // kernel->parameter_bytes of them; copied
    bool cooperative;
    Agent *agent;         // has acquired all that precedes the launch, and does nothing else until it ends
    Clock *prerequisites; // what griddepcontrol.wait acquires; borrowed. NULL unless it is a dependent launch
} LaunchRequest;

typedef enum {
    LAUNCH_RUNNING,  // made progress; there is more to do
    LAUNCH_POLLING,  // its threads seem to wait for memory to change; others should have a turn
    LAUNCH_PAUSED,   // the schedule wants other streams to have a turn
    LAUNCH_STUCK,    // it can go on only if something else changes memory
    LAUNCH_FINISHED, // the agent may release
    LAUNCH_FAULTED,  // ended with a finding; launch_error is the sticky error
} LaunchState;

typedef struct Launch Launch;

Launch *launch_start(const LaunchRequest *request);
LaunchState launch_advance(Launch *launch); // runs for a bounded while
int launch_error(const Launch *launch);     // a cudaError_t

bool launch_is_stuck(const Launch *launch); // and memory has not changed since

// A launch that is to run a thread at a time does so together with the others that could start now. They
// come with it first, and launch_advance then ends each.
bool launch_wants_company(const Launch *launch);
void launches_step_together(Launch *const *launches, size_t count);

typedef struct {
    Allocation *allocation;
    bool reads, writes; // an atomic does both
} AllocationUse;

// The global allocations that it has touched so far; NULL past the last.
const AllocationUse *launch_use(const Launch *launch, size_t index);

// What the launch has done with griddepcontrol.
typedef struct {
    bool has_waited, triggers_early;
    bool waits_before_trigger; // in some block, before its first launch_dependents or its end
} GridDependency;

GridDependency launch_grid_dependency(const Launch *launch);
uint64_t launch_blocks_done(const Launch *launch);

// Whether it has called printf, malloc, free or assert, read a clock, or used the kernels' heap.
bool launch_has_side_effects(const Launch *launch);

void launch_free(Launch *launch);

// Adds the finding for a stuck launch that nothing else can help.
void launch_report_deadlock(Launch *launch);

bool device_work_was_brief(void);
