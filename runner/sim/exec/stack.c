// How much of a thread's stack a recursion takes on a GPU. The driver makes room for the calls that it can
// count before the launch, so only the cycles of a recursion can overflow. Every estimate here is low: the
// optimised build decides, and it may turn a recursion into a loop.
#include "sim/exec/instructions.h"

enum { RETURN_ADDRESS_BYTES = 8, LONGEST_TAIL = 256 };

static size_t stack_limit = 1024;

void device_set_stack_limit(size_t bytes)
{
    stack_limit = bytes;
}

// Whether only what the optimiser can move lies between the call and a return.
static bool may_be_tail_call(const CallFrame *frame)
{
    const Instruction *code = frame->caller->function->code, *in = frame->call + 1;
    for (unsigned steps = 0; steps < LONGEST_TAIL; steps++) {
        if (in->op == OP_RETURN || in->guard != NO_OPERAND)
            return true;
        if (in->op != OP_ALU && in->op != OP_BRANCH && (in->op != OP_LOAD || in->order != ORDER_WEAK))
            return false;
        in = in->op == OP_BRANCH ? &code[in->target] : in + 1;
    }
    return true;
}

// The other functions of a cycle may be inlined, so each cycle counts as one frame.
void frame_measure_stack(CallFrame *frame)
{
    frame->stack_bytes = frame->caller->stack_bytes;
    bool keeps_frame = false;
    const CallFrame *outer = frame;
    do {
        if (!outer->caller || outer->closes_cycle)
            return;
        keeps_frame |= !may_be_tail_call(outer);
        outer = outer->caller;
    } while (outer->function != frame->function);
    frame->closes_cycle = true;
    if (!keeps_frame)
        return;
    frame->stack_bytes += settings_stack_frame(frame->function->symbol);
    report_set("wants_stack_frames", json_true());
}

bool stack_has_room(const Step *step, const CallFrame *frame)
{
    if (LIKELY(frame->stack_bytes <= stack_limit && frame->depth <= DEEPEST_CALL))
        return true;
    if (frame->stack_bytes <= stack_limit && stack_limit >= (size_t)DEEPEST_CALL * RETURN_ADDRESS_BYTES)
        stop_at_limit(step_site(step), "The simulator follows calls in a kernel only %d deep.", DEEPEST_CALL);
    Cause cause = {CAUSE_STACK_OVERFLOW, .call = frame->function->name, .number = frame->depth,
                   .limit = (int64_t)stack_limit};
    launch_crash(step, ERROR_STACK, "makes one call too many", "A thread's stack overflows.", cause);
    return false;
}
