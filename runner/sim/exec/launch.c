// Schedules a launch's blocks and warps. A block starts only when the running ones end or need company, so
// most kernels run a block at a time; never more are resident than the simulated GPU has room for.
#include "sim/exec/machine.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_TURN_INSTRUCTIONS = 1 << 15,
    ADVANCE_INSTRUCTIONS = 1 << 20,
    INTERLEAVED_BLOCKS = 16,       // under drawn schedules
    ROUNDS_BETWEEN_NEWCOMERS = 64, // a block that looks busy may be waiting for one that has not started
    MOST_TURNS_MISSED = 64,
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

static void name_allocations_after_parameters(const Launch *launch)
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

static CheckedLaunch *begin_checking(const LaunchRequest *request, const Kernel *kernel)
{
    const SourceLine *where = request->kernel->where;
    CheckedLaunch description = {
        .agent = request->agent,
        .can_release = kernel->can_release,
        .can_meet = kernel->can_meet,
        .can_swap = kernel->can_swap,
        .in_toolkit = where && where->file && settings_owner(where->file) == OWNER_TOOLKIT,
    };
    memcpy(description.grid, request->grid, sizeof description.grid);
    memcpy(description.block, request->block, sizeof description.block);
    return check_launch_begin(description);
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
    name_allocations_after_parameters(launch);

    for (size_t i = 0; i < launch->kernel->shared.count; i++) {
        size_t slot = launch->kernel->shared.items[i]->address >> SHARED_SLOT_BITS;
        if (slot >= launch->shared_slots)
            launch->shared_slots = slot + 1;
    }
    unsigned threads = request->block[0] * request->block[1] * request->block[2];
    unsigned fitting = kernel_blocks_per_multiprocessor(request->kernel, threads, request->dynamic_shared);
    launch->resident_limit = (uint64_t)GPU_MULTIPROCESSORS * (fitting ? fitting : 1);
    launch->block_count = (uint64_t)request->grid[0] * request->grid[1] * request->grid[2];
    if (request->cooperative) {
        launch->grid_workspace = memory_allocate(MEMORY_DEVICE, GRID_WORKSPACE_BYTES, NO_SITE);
        memset(launch->grid_workspace->bytes, 0, GRID_WORKSPACE_BYTES);
        memory_define(launch->grid_workspace, 0, GRID_WORKSPACE_BYTES);
    }
    // Blocks that wait for earlier ones would starve them if those did not fit beside them. That breaks the
    // rules, but holds on every GPU, and the toolkit's own scans count on it.
    bool keeps_order = launch->block_count > launch->resident_limit && launch->checked->in_toolkit;
    launch->is_reversed = settings.schedule == SCHEDULE_REVERSED && !keeps_order;
    if (settings.schedule > SCHEDULE_FIRST_DRAWN && !keeps_order)
        launch->first_block =
            settings_draw(launch->block_count < UINT32_MAX ? launch->block_count : UINT32_MAX);
    return launch;
}

static bool admit(Launch *launch, size_t wanted)
{
    size_t before = launch->resident.count;
    while (launch->resident.count < wanted && launch->resident.count < launch->resident_limit &&
           launch->blocks_started < launch->block_count) {
        uint64_t turn = (launch->first_block + launch->blocks_started++) % launch->block_count;
        Block *block = block_start(launch, launch->is_reversed ? launch->block_count - 1 - turn : turn);
        *LIST_ADD(launch->resident) = block;
    }
    return launch->resident.count > before;
}

// While others make progress, lanes that poll need not look again until what they look at changes.
static bool watch_is_quiet(Warp *warp)
{
    Watch *watch = &warp->watch;
    if (!watch->allocation || watch->allocation->freed || warp->block->launch->stillness.rounds ||
        ++watch->turns_missed % MOST_TURNS_MISSED == 0)
        return false;
    uint64_t bits = 0;
    memcpy(&bits, watch->allocation->bytes + watch->offset, watch->size);
    return bits == watch->bits;
}

static bool is_drawing(const Launch *launch)
{
    return settings.schedule > SCHEDULE_FIRST_DRAWN && !launch->stillness.rounds;
}

static bool warp_can_run(Warp *warp)
{
    if (!warp->live || warp->has_arrived)
        return false;
    if (UNLIKELY(warp->turns_to_rest) && is_drawing(warp->block->launch)) {
        warp->turns_to_rest--;
        warp->block->launch->polled = true;
        return false;
    }
    if (warp_has(warp, GROUP_READY))
        return true;
    if (!warp_has(warp, GROUP_YIELDED))
        return warp_ops_force(warp);
    if (watch_is_quiet(warp)) {
        warp->block->launch->polled = true;
        return false;
    }
    return warp_wake(warp, GROUP_YIELDED);
}

// Gives each warp a turn; false if none could run.
static bool run_warps(Block *block, bool *switching)
{
    Launch *launch = block->launch;
    uint32_t warps = launch->checked->warps_per_block, at = is_drawing(launch) ? settings_draw(warps) : 0;
    bool ran = false, probing = stillness_is_probing(launch);
    for (uint32_t left = warps; left && !launch->error; left--, at = at + 1 == warps ? 0 : at + 1) {
        Warp *warp = &block->warps[settings.schedule == SCHEDULE_REVERSED ? warps - 1 - at : at];
        if (!warp_can_run(warp))
            continue;
        ran = true;
        warp_run(warp);
        *switching |= launch->switching;
        if (probing)
            stillness_note_warp(warp);
    }
    return ran;
}

static void run_block(Block *block)
{
    Launch *launch = block->launch;
    uint64_t end = device.instructions + BLOCK_TURN_INSTRUCTIONS;
    bool switching = false, others_polled = launch->polled;
    for (;;) {
        uint64_t changes = device.changes;
        launch->polled = false;
        if (!run_warps(block, &switching) || !block->live_warps || switching ||
            (launch->polled && changes == device.changes))
            break;
        if (device.instructions >= end) {
            launch->expired = true;
            break;
        }
    }
    launch->polled |= others_polled;
}

static void run_round(Launch *launch)
{
    uint64_t before = device.instructions;
    launch->polled = launch->expired = false;
    size_t kept = 0;
    for (size_t i = 0; i < launch->resident.count; i++) {
        Block *block = launch->resident.items[i];
        if (!launch->error)
            run_block(block);
        if (block->live_warps)
            launch->resident.items[kept++] = block;
        else
            block_finish(block);
    }
    launch->resident.count = kept;
    stillness_end_round(launch, device.instructions != before || launch->polled,
                        device.instructions - before);
}

static bool admit_company(Launch *launch)
{
    const Stillness *stillness = &launch->stillness;
    size_t resident = launch->resident.count;
    if (stillness->is_stuck || (stillness->rounds > 1 && launch->polled && !launch->expired))
        return admit(launch, resident * 2);
    return launch->expired && ++launch->long_rounds % ROUNDS_BETWEEN_NEWCOMERS == 0 &&
           admit(launch, resident + 1);
}

static LaunchState advance(Launch *launch)
{
    Stillness *stillness = &launch->stillness;
    if (stillness->is_stuck && stillness->changes_seen == device.changes)
        return LAUNCH_STUCK;
    for (uint64_t end = device.instructions + ADVANCE_INSTRUCTIONS; device.instructions < end;) {
        admit(launch, settings.schedule >= SCHEDULE_FIRST_DRAWN ? INTERLEAVED_BLOCKS : 1);
        run_round(launch);
        if (launch->error)
            return LAUNCH_FAULTED;
        if (!launch->resident.count && launch->blocks_started == launch->block_count)
            return LAUNCH_FINISHED;
        if (admit_company(launch) || (stillness->is_stuck && replay_give_up(launch)))
            continue;
        if (stillness->is_stuck)
            return LAUNCH_STUCK;
        if (stillness->rounds > 1 && launch->polled)
            return LAUNCH_POLLING;
    }
    return LAUNCH_RUNNING;
}

LaunchState launch_advance(Launch *launch)
{
    findings_blame(launch->derailed);
    // The program's own rounding mode or -ffast-math must not reach the kernel's arithmetic.
    fenv_t host_arithmetic;
    fegetenv(&host_arithmetic);
    fesetenv(FE_DFL_ENV);
    LaunchState state = advance(launch);
    fesetenv(&host_arithmetic);
    findings_blame(NULL);
    if (state == LAUNCH_FINISHED || state == LAUNCH_FAULTED) {
        while (launch->resident.count)
            block_finish(launch->resident.items[--launch->resident.count]);
        tally_launch(launch);
        check_launch_end(launch->checked);
    }
    return state;
}

int launch_error(const Launch *launch)
{
    return launch->error;
}

Allocation *launch_used(const Launch *launch, size_t index)
{
    return index < launch->used.count ? launch->used.items[index] : NULL;
}

void launch_free(Launch *launch)
{
    while (launch->resident.count)
        block_finish(launch->resident.items[--launch->resident.count]);
    for (size_t i = 0; i < launch->spare.count; i++)
        block_free(launch->spare.items[i]);
    if (launch->grid_workspace)
        memory_free(launch->grid_workspace, NO_SITE);
    free(launch->resident.items);
    free(launch->spare.items);
    free(launch->used.items);
    free(launch->thread_places);
    free(launch->parameters);
    free(launch);
}

bool device_work_was_brief(void)
{
    enum { FEW_INSTRUCTIONS = 500000, FEW_CHANGES = 2000 };
    return device.instructions < FEW_INSTRUCTIONS && device.changes < FEW_CHANGES;
}

bool device_had_wait_loops(void)
{
    return device.has_wait_loops;
}
