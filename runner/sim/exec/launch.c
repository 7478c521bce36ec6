// A launch's life, and how it is run: a warp at a time, a thread at a time, or as directed.
#include "sim/exec/cluster/cluster.h"
#include "sim/exec/order/director.h"
#include "sim/exec/order/progress.h"
#include "sim/exec/order/search.h"
#include "sim/exec/order/stepping.h"
#include "sim/exec/order/witness.h"
#include "sim/exec/scheduling.h"
#include "sim/exec/shared_memory.h"
#include "sim/schedule/coverage.h"
#include "sim/schedule/trace.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_BLOCKS_TOGETHER = 16,
    // A larger launch is left to the schedules that run a warp at a time.
    MOST_STEPPED_THREADS = 1024,
    MOST_STEPPED_INSTRUCTIONS = 100000,
    // The first schedule lets a spin go round thousands of times, which a search does not.
    FEW_THREADS = 64,
    MOST_INSTRUCTIONS_OF_FEW = 1500000,
    GRID_WORKSPACE_BYTES = 64,
};

static void place_threads(Launch *launch)
{
    const uint32_t *size = launch->request.block;
    uint32_t warps = launch->checked->warps_per_block;
    launch->thread_places = sim_aligned(warps * sizeof *launch->thread_places);
    for (uint32_t thread = 0; thread < warps * WARP_SIZE; thread++) {
        Row *rows = launch->thread_places[thread / WARP_SIZE];
        rows[0].lane[thread % WARP_SIZE] = thread % size[0];
        rows[1].lane[thread % WARP_SIZE] = thread / size[0] % size[1];
        rows[2].lane[thread % WARP_SIZE] = thread / size[0] / size[1];
    }
}

void launch_name_allocations(const Launch *launch)
{
    const PtxFunction *kernel = launch->request.kernel;
    for (size_t i = kernel->parameter_count; i-- && !launch->checked->in_toolkit;) {
        const PtxParameter *parameter = &kernel->parameters[i];
        uint64_t address = 0;
        if (parameter->size == sizeof address)
            memcpy(&address, launch->parameters + parameter->offset, sizeof address);
        Allocation *allocation = address ? memory_find(address) : NULL;
        if (allocation) {
            allocation->parameter = parameter;
            allocation->parameter_offset = address - allocation->address;
        }
    }
}

static CheckedLaunch *begin_checking(const LaunchRequest *request, const KernelCode *kernel)
{
    const SourceLine *where = request->kernel->where;
    CheckedLaunch description = {
        .agent = request->agent,
        .has_release = kernel->has_release,
        .has_barrier = kernel->has_barrier,
        .has_cas = kernel->has_cas,
        .kernel = request->kernel,
        .in_toolkit = where && where->file && settings_owner(where->file) == OWNER_TOOLKIT,
    };
    memcpy(description.grid, request->grid, sizeof description.grid);
    memcpy(description.cluster, request->cluster, sizeof description.cluster);
    memcpy(description.block, request->block, sizeof description.block);
    for (size_t i = 0; i < kernel->shared.count; i++)
        description.dynamic_arrays += kernel->shared.items[i]->is_dynamic;
    if (!check_has_room(request->grid, request->block))
        stop_at_limit(NO_SITE, "The program launches more than four billion warps.");
    return check_launch_begin(description);
}

uint64_t launch_thread_count(const Launch *launch)
{
    const uint32_t *size = launch->request.block;
    return launch->block_count * size[0] * size[1] * size[2];
}

bool launch_fits_stepping(const Launch *launch)
{
    return launch_thread_count(launch) <= MOST_STEPPED_THREADS &&
           launch->block_count <= launch->resident_limit && launch->cluster_size == 1;
}

static void choose_order(Launch *launch)
{
    launch->was_scripted = trace_is_scripted();
    launch->is_searched = search_wants(launch);
    launch->mode =
        launch->is_searched
            ? search_choose_mode()
            : schedule_choose(CHOICE_LAUNCH_MODE,
                              (Candidates){.count = MODE_COUNT,
                                           .usual = director_wants(launch) ? MODE_DIRECTED : MODE_WARPS});
    if (launch->mode == MODE_THREADS && !launch_fits_stepping(launch))
        launch->mode = MODE_WARPS;
    if (launch->mode == MODE_WEAK_WARPS)
        weak_memory_start(false);
    // Blocks that wait for earlier ones would starve them if those did not fit beside them. That breaks the
    // rules, but holds on every GPU, and the toolkit's own scans count on it.
    bool keeps_order = launch->block_count > launch->resident_limit && launch->checked->in_toolkit;
    launch->is_reversed = !keeps_order && schedule_ask(CHOICE_REVERSE_LAUNCH, false);
    if (!keeps_order)
        launch->first_block = schedule_pick(
            CHOICE_FIRST_BLOCK, launch->block_count < UINT32_MAX ? launch->block_count : UINT32_MAX);
    launch->blocks_together = 1 + schedule_pick(CHOICE_BLOCKS_TOGETHER, MOST_BLOCKS_TOGETHER);
}

Launch *launch_start(const LaunchRequest *request)
{
    Launch *launch = sim_zeroed(sizeof *launch);
    launch->request = *request;
    launch->findings_at_start = findings_count();
    launch->kernel = kernel_of(request->kernel);
    launch->checked = begin_checking(request, launch->kernel);
    launch->parameters = sim_zeroed(request->kernel->parameter_bytes);
    if (request->kernel->parameter_bytes)
        memcpy(launch->parameters, request->parameters, request->kernel->parameter_bytes);
    place_threads(launch);
    launch_name_allocations(launch);

    shared_lay_out(launch);
    cluster_measure(launch);
    unsigned threads = request->block[0] * request->block[1] * request->block[2];
    unsigned fitting = kernel_blocks_per_multiprocessor(request->kernel, threads, request->dynamic_shared);
    launch->resident_limit = (uint64_t)gpu_target()->multiprocessors * (fitting ? fitting : 1);
    launch->resident_limit -= launch->resident_limit % launch->cluster_size;
    launch->block_count = (uint64_t)request->grid[0] * request->grid[1] * request->grid[2];
    if (request->cooperative) {
        launch->grid_workspace = memory_allocate(MEMORY_DEVICE, GRID_WORKSPACE_BYTES, NO_SITE);
        memset(launch->grid_workspace->bytes, 0, GRID_WORKSPACE_BYTES);
        memory_define(launch->grid_workspace, 0, GRID_WORKSPACE_BYTES);
    }
    choose_order(launch);
    return launch;
}

static void finish_blocks(Launch *launch)
{
    while (launch->resident.count)
        cluster_finish_block(launch->resident.items[--launch->resident.count]);
}

void launches_restart(Launch *const *launches, size_t count)
{
    Clock *ended = NULL;
    for (size_t i = 0; i < count; i++) {
        finish_blocks(launches[i]);
        check_launch_end(launches[i]->checked);
        Clock *released = agent_release(launches[i]->request.agent);
        clock_join(&ended, released);
        clock_drop(released);
    }
    for (size_t i = 0; i < count; i++) {
        Launch *launch = launches[i];
        // A block that was given up part of the way through is not fit to be used again.
        while (launch->spare.count)
            block_free(launch->spare.items[--launch->spare.count]);
        agent_acquire(launch->request.agent, ended);
        launch->checked = begin_checking(&launch->request, launch->kernel);
        launch->blocks_started = launch->blocks_done = launch->clock_reads = 0;
        launch->is_abandoned = false;
    }
    clock_drop(ended);
}

// The program's own rounding mode or -ffast-math must not reach the kernel's arithmetic.
static fenv_t enter_device_arithmetic(void)
{
    fenv_t host_arithmetic;
    fegetenv(&host_arithmetic);
    fesetenv(FE_DFL_ENV);
    return host_arithmetic;
}

bool launch_wants_company(const Launch *launch)
{
    return launch->mode == MODE_THREADS && !launch->blocks_started;
}

void launches_step_together(Launch *const *launches, size_t count)
{
    static uint32_t companies;
    Launch **fitting = sim_zeroed(count * sizeof(Launch *));
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (launch_fits_stepping(launches[i]) && !launches[i]->checked->in_toolkit) {
            launches[i]->company = companies + 1;
            fitting[kept++] = launches[i];
        }
    companies++;
    for (size_t i = 0; i < kept; i++)
        fitting[i]->has_companions = kept > 1;
    if (settings.logs_steps)
        witness_follow_threads();
    fenv_t host_arithmetic = enter_device_arithmetic();
    if (launches[0]->is_searched)
        search_launches(fitting, kept);
    else
        stepping_run(fitting, kept, NULL);
    fesetenv(&host_arithmetic);
    free(fitting);
}

// The last launch with strong accesses of each stream.
typedef struct {
    const Agent *agent;
    uint32_t time, company;
    const char *symbol;
    bool order_matters;
} StrongLaunch;

// Gives whether the launch could have run beside another whose strong accesses might meet its own.
static bool note_overlap(const Launch *launch)
{
    static LIST(StrongLaunch) lasts;
    const Agent *agent = launch->request.agent;
    StrongLaunch *own = NULL;
    bool overlaps = false;
    for (StrongLaunch *other = lasts.items; other < lasts.items + lasts.count; other++) {
        own = other->agent == agent ? other : own;
        if (other->agent == agent || !(other->order_matters || launch->order_matters) ||
            clock_covers(launch->checked->start, other->agent, other->time))
            continue;
        overlaps = true;
        coverage_note(MATTERS_OVERLAP);
        if (!launch->company && !other->company)
            coverage_note_kernel(other->symbol);
        else if (launch->company != other->company)
            coverage_note(MATTERS_UNEXPLORED);
    }
    *(own ? own : LIST_ADD(lasts)) = (StrongLaunch){agent, launch->checked->time, launch->company,
                                                    launch->request.kernel->symbol, launch->order_matters};
    return overlaps;
}

static void note_coverage(const Launch *launch)
{
    bool overlaps = launch->has_strong_access && note_overlap(launch);
    if (launch->company || !(overlaps || (launch->order_matters && launch_thread_count(launch) > 1)))
        return;
    if (!launch->was_scripted && launch_fits_stepping(launch) &&
        launch->instructions <= (launch_thread_count(launch) <= FEW_THREADS ? MOST_INSTRUCTIONS_OF_FEW
                                                                            : MOST_STEPPED_INSTRUCTIONS))
        coverage_note_kernel(launch->request.kernel->symbol);
    else
        coverage_note(MATTERS_UNEXPLORED);
}

LaunchState launch_advance(Launch *launch)
{
    findings_blame(launch->sync_fault);
    fenv_t host_arithmetic = enter_device_arithmetic();
    uint64_t instructions = device.instructions;
    if (launch->mode == MODE_DIRECTED && !launch->blocks_started)
        director_run(launch);
    LaunchState state = launch->error ? LAUNCH_FAULTED : launch_run_rounds(launch);
    launch->instructions += device.instructions - instructions;
    fesetenv(&host_arithmetic);
    findings_blame(NULL);
    if (state == LAUNCH_FINISHED || state == LAUNCH_FAULTED) {
        finish_blocks(launch);
        counts_launch_end(&launch->counts, launch->checked->handovers);
        note_coverage(launch);
        check_launch_end(launch->checked);
    }
    return state;
}

bool launch_is_stuck(const Launch *launch)
{
    return progress_is_stuck(launch);
}

int launch_error(const Launch *launch)
{
    return launch->error;
}

GridDependency launch_grid_dependency(const Launch *launch)
{
    return launch->dependency;
}

uint64_t launch_blocks_done(const Launch *launch)
{
    return launch->blocks_done;
}

bool launch_has_side_effects(const Launch *launch)
{
    return launch->has_side_effects || launch->clock_reads;
}

void launch_free(Launch *launch)
{
    finish_blocks(launch);
    progress_free(launch);
    for (size_t i = 0; i < launch->spare.count; i++)
        block_free(launch->spare.items[i]);
    if (launch->grid_workspace)
        memory_free(launch->grid_workspace, NO_SITE);
    free(launch->resident.items);
    free(launch->spare.items);
    free(launch->uses.items);
    free(launch->layout.items);
    free(launch->thread_places);
    free(launch->parameters);
    free(launch);
}

bool device_work_was_brief(void)
{
    enum { FEW_INSTRUCTIONS = 500000, FEW_CHANGES = 2000 };
    return device.instructions < FEW_INSTRUCTIONS && device.changes < FEW_CHANGES;
}
