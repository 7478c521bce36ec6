// Runs a warp's groups, one instruction at a time for all the lanes of a group.
#include "sim/exec/cluster/cluster.h"
#include "sim/exec/instructions.h"
#include "sim/exec/matrix/matrix.h"
#include "sim/exec/order/polling.h"
#include "sim/exec/order/stepping.h"
#include "sim/exec/order/weak_memory.h"
#include "sim/exec/registers.h"
#include "sim/exec/scheduling.h"
#include "sim/schedule/coverage.h"

enum {
    SLICE_INSTRUCTIONS = 4096,
    // A long loop lets the warp's other lanes past only now and then, since they may not meet again.
    SLICES_BEFORE_YIELDING = 8,
    LONGEST_SLEEP_NANOSECONDS = 1000000,
};

WIDE_VECTORS static LaneMask true_lanes(const uint64_t *predicate)
{
    uint64_t lanes = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        lanes |= -(predicate[lane] & 1) & LANE_BITS[lane];
    return lanes;
}

static uint32_t pc_of(const Step *step)
{
    return step->in - step->frame->function->code;
}

static void put_at(const Step *step, uint32_t pc, LaneMask lanes, GroupState state)
{
    warp_put(step->warp, (LaneGroup){step->frame, pc, lanes, state, 0});
}

// Whether a guarded calculation happens is then unknown, and so is its result.
static void taint_guarded_results(const Step *step, Value guard[WARP_SIZE], LaneMask unsure)
{
    for (unsigned r = 0; r < MAX_RESULTS; r++)
        EACH_LANE (lane, step->in->results[r] >= 0 ? unsure : 0) {
            uint64_t bits = register_read(step->warp, step->frame, step->in->results[r], lane).bits;
            register_write(step->warp, step->frame, step->in->results[r], lane,
                           (Value){bits, UINT64_MAX, guard[lane].origin});
        }
}

static void exec_alu_carefully(const Step *step, LaneMask group_lanes)
{
    LaneMask unsure = group_lanes & undefined_lanes(step->warp, step->frame, step->in->guard);
    Value guard[WARP_SIZE];
    EACH_LANE (lane, unsure)
        guard[lane] = register_read(step->warp, step->frame, step->in->guard, lane);
    exec_alu_with_undefined(step);
    taint_guarded_results(step, guard, unsure);
}

static void exec_undefined(const Step *step)
{
    Value value = {0, (uint64_t)step->in->offset, step_site(step)};
    EACH_LANE (lane, step->lanes)
        register_write(step->warp, step->frame, step->in->results[0], lane, value);
}

static void emit_divergence(const Step *step, LaneMask lanes, LaneMask taken)
{
    EventSource source = step_event_source(step, lanes);
    if (taken != lanes)
        EMIT(divergence, &source, taken);
}

static void exec_branch_table(const Step *step)
{
    require_defined(step, step->in->sources[0], "a branch depends on it");
    const BranchTable *table = step->in->table;
    LaneMask with_first = 0;
    EACH_LANE (lane, step->lanes) {
        uint32_t choice = step_source(step, 0)[lane];
        if (choice >= table->count) {
            launch_crash(step, ERROR_INVALID_PC, "jumps nowhere",
                         "A switch jumps to a case that does not exist.",
                         (Cause){.id = CAUSE_BAD_FUNCTION_POINTER});
            return;
        }
        put_at(step, table->targets[choice], 1U << lane, GROUP_READY);
        uint32_t first_choice = step_source(step, 0)[__builtin_ctz(step->lanes)];
        with_first |= (LaneMask)(table->targets[choice] == table->targets[first_choice]) << lane;
    }
    if (settings.measures_efficiency)
        emit_divergence(step, step->lanes, with_first);
}

static void exec_active_mask(const Step *step)
{
    Step part = *step;
    part.lanes = choose_late_lanes(step);
    register_fill_uniform(&part, part.lanes);
    part.lanes ^= step->lanes;
    register_fill_uniform(&part, part.lanes);
}

// The lanes that wake first go on first, so that a back-off does part them.
static void exec_sleep(const Step *step)
{
    const uint64_t *asked = step_source(step, 0);
    uint64_t shortest = UINT64_MAX;
    LaneMask first = 0;
    EACH_LANE (lane, step->lanes) {
        first = asked[lane] < shortest ? 0 : first;
        shortest = asked[lane] < shortest ? asked[lane] : shortest;
        first |= (LaneMask)(asked[lane] == shortest) << lane;
    }
    device.slept_nanoseconds += shortest < LONGEST_SLEEP_NANOSECONDS ? shortest : LONGEST_SLEEP_NANOSECONDS;
    if (first != step->lanes)
        step->warp->watch.allocation = NULL;
    put_at(step, pc_of(step) + 1, first, GROUP_READY);
    put_at(step, pc_of(step) + 1, step->lanes & ~first, GROUP_YIELDED);
}

void exec_fence(const Step *step)
{
    EventSource source = step_event_source(step, step->lanes);
    if (step->in->mode == FENCE_PROXY_ASYNC || step->in->mode == FENCE_MBARRIER_INIT)
        EMIT(restricted_fence, &source, step->in->mode, step->in->space);
    else
        EMIT(fence, &source, step->in->order, step->in->scope);
}

typedef enum {
    GOES_ON,
    YIELDS,
    HANDED_OVER, // the instruction has put its lanes where they belong
} StepOutcome;

// It matters who arrives first only if more warps use a barrier than it waits for.
static void note_counted_barrier(const Step *step)
{
    unsigned lane = __builtin_ctz(step->lanes);
    uint32_t *users = &step->warp->block->barrier_users[step_source(step, 0)[lane] % BARRIER_COUNT];
    *users |= 1U << step->warp->index;
    if ((uint32_t)__builtin_popcount(*users) * WARP_SIZE > (uint32_t)step_source(step, 1)[lane]) {
        step_launch(step)->order_matters = true;
        coverage_note(MATTERS_BARRIER_ARRIVAL);
    }
}

static StepOutcome exec_other(const Step *step)
{
    if (UNLIKELY(weak_memory_is_on || step->warp->stepped) && weak_memory_applies(step))
        return weak_memory_access(step) ? YIELDS : GOES_ON;
    switch ((Opcode)step->in->op) {
    case OP_ALU:
    case OP_BRANCH:
        return GOES_ON;
    case OP_LOAD:
        return exec_load(step) ? YIELDS : GOES_ON;
    case OP_STORE:
        return exec_store(step) ? YIELDS : GOES_ON;
    case OP_ATOMIC:
        return exec_atomic(step) ? YIELDS : GOES_ON;
    case OP_MBARRIER:
        return exec_mbarrier(step) ? YIELDS : GOES_ON;
    case OP_UNDEFINED:
        return exec_undefined(step), GOES_ON;
    case OP_ITERATION:
        return exec_iteration(step), GOES_ON;
    case OP_SPECIAL:
        return exec_special(step), GOES_ON;
    case OP_LOCAL_ADDRESS:
        return exec_local_address(step), GOES_ON;
    case OP_FENCE:
        return (weak_memory_is_on ? weak_memory_fence : exec_fence)(step), GOES_ON;
    case OP_ACTIVE_MASK:
        return exec_active_mask(step), GOES_ON;
    case OP_SLEEP:
        return exec_sleep(step), HANDED_OVER;
    case OP_ASYNC_COPY:
    case OP_ASYNC_COMMIT:
    case OP_ASYNC_WAIT:
        return exec_async_copy(step), GOES_ON;
    case OP_BULK_COPY:
        return exec_bulk_copy(step), GOES_ON;
    case OP_BULK_GROUP:
        return exec_bulk_group(step), GOES_ON;
    case OP_ASYNC_STORE:
        return exec_async_store(step), GOES_ON;
    case OP_GRID_DEPENDENCY:
        return exec_grid_dependency(step), GOES_ON;
    case OP_CLUSTER_BARRIER:
        return exec_cluster_barrier(step), HANDED_OVER;
    case OP_SET_REGISTERS:
        return exec_set_registers(step), HANDED_OVER;
    case OP_BRANCH_TABLE:
        return exec_branch_table(step), HANDED_OVER;
    case OP_CALL:
        return exec_call(step), HANDED_OVER;
    case OP_RETURN:
        return exec_return(step), HANDED_OVER;
    case OP_EXIT:
        return warp_exit_lanes(step->warp, step->lanes), HANDED_OVER;
    case OP_TRAP:
        return exec_trap(step), HANDED_OVER;
    case OP_BARRIER:
        if (step->in->sources[1] != NO_OPERAND)
            note_counted_barrier(step);
        return exec_barrier(step), HANDED_OVER;
    case OP_WARP:
        return exec_warp_op(step), HANDED_OVER;
    case OP_MATRIX:
        return exec_matrix(step) ? GOES_ON : HANDED_OVER;
    case OP_UNSUPPORTED:
        break;
    }
    stop_unsupported(step_site(step), step->in->spelling);
}

static LaneMask guarded_lanes(const Step *step, const Row *registers)
{
    const Instruction *in = step->in;
    if (UNLIKELY(step->warp->undefined_registers) && in->op != OP_ALU)
        require_defined(step, in->guard, "a branch depends on it");
    LaneMask chosen = true_lanes(operand_row(in->guard, registers, step->frame->function->constants)->lane);
    return step->lanes & (in->guard_negated ? ~chosen : chosen);
}

// Runs until the lanes part, wait, reach others at `meeting_pc`, or use up the slice. Gives the instructions
// run.
static uint32_t run_group(Warp *warp, LaneGroup group, uint32_t meeting_pc, uint32_t slice)
{
    const Instruction *code = group.frame->function->code, *meeting = code + meeting_pc;
    const Row *constants = group.frame->function->constants;
    Row *registers = warp->registers + group.frame->register_base;
    uint32_t executed = 0;
    for (const Instruction *in = code + group.pc;; in++) {
        bool is_careful = warp->undefined_registers;
        for (; in != meeting && in->op == OP_ALU && in->guard == NO_OPERAND && !is_careful; in++, executed++)
            in->alu(in, registers, constants, group.lanes);
        Step step = {warp, group.frame, in, group.lanes};
        if (in == meeting)
            return put_at(&step, meeting_pc, group.lanes, GROUP_READY), executed;
        executed++;
        if (UNLIKELY(warp->wgmma_in_flight))
            matrix_check_registers(&step);
        LaneMask unsure = UNLIKELY(is_careful) && in->op == OP_BRANCH ? skip_undefined_select(&step) : 0;
        if (unsure)
            return put_at(&step, pc_of(&step), group.lanes & ~unsure, GROUP_READY), executed;
        if (in->guard != NO_OPERAND)
            step.lanes = guarded_lanes(&step, registers);
        if (UNLIKELY(warp->stepped) && step.lanes && in->op != OP_ALU) {
            LaneMask held = stepping_hold(&step);
            put_at(&step, pc_of(&step), held, GROUP_HELD);
            step.lanes &= ~held;
            if (!(group.lanes &= ~held))
                return executed;
        }
        if (in->op == OP_ALU) {
            exec_alu_carefully(&step, group.lanes);
            continue;
        }
        if (!step.lanes)
            continue;
        LaneMask skipping = group.lanes & ~step.lanes;
        if (in->op == OP_BRANCH) {
            if (!skipping && in->target <= meeting_pc && executed < slice) {
                in = code + in->target - 1;
                continue;
            }
            if (UNLIKELY(settings.measures_efficiency))
                emit_divergence(&step, group.lanes, step.lanes);
            put_at(&step, pc_of(&step) + 1, skipping, GROUP_READY);
            return put_at(&step, in->target, step.lanes, GROUP_READY), executed;
        }
        StepOutcome outcome = exec_other(&step);
        if (outcome == YIELDS)
            put_at(&step, pc_of(&step) + 1, step.lanes, GROUP_YIELDED);
        if (outcome != GOES_ON || UNLIKELY(warp->block->launch->error))
            return put_at(&step, pc_of(&step) + 1, skipping, GROUP_READY), executed;
    }
}

static void end_slice(Warp *warp)
{
    LaneGroup group;
    uint32_t meeting_pc;
    warp->block->launch->expired = true;
    warp->slices_used = (warp->slices_used + 1) % SLICES_BEFORE_YIELDING;
    if (warp->slices_used || !warp_take_next(warp, &group, &meeting_pc))
        return;
    group.state = GROUP_YIELDED;
    warp->watch.allocation = NULL;
    warp_put(warp, group);
}

static void check_instruction_limit(Warp *warp, const LaneGroup *last)
{
    if (LIKELY(device.instructions <= settings.max_instructions))
        return;
    Step step = group_step(warp, last);
    stop_over_budget(
        step_site(&step), BUDGET_INSTRUCTIONS, "Kernel %s is still running after %llu warp instructions.",
        warp->block->launch->request.kernel->name, (unsigned long long)settings.max_instructions);
}

void warp_run(Warp *warp)
{
    Launch *launch = warp->block->launch;
    uint64_t changes = device.changes;
    uint32_t executed = 0, meeting_pc;
    launch->switching = false;
    while (!launch->error && !launch->switching) {
        LaneGroup group;
        if (warp_take_next(warp, &group, &meeting_pc)) {
            uint32_t count = run_group(warp, group, meeting_pc, SLICE_INSTRUCTIONS - executed);
            device.instructions += count;
            check_instruction_limit(warp, &group);
            if ((executed += count) >= SLICE_INSTRUCTIONS) {
                end_slice(warp);
                return;
            }
        } else if (changes != device.changes && warp_wake(warp, GROUP_YIELDED)) {
            changes = device.changes;
        } else if (!warp_ops_force(warp)) {
            return;
        }
    }
}
