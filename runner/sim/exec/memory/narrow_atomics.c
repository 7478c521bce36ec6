// libcu++ makes an atomic of one or two bytes out of wider ones, which leave the neighbouring bytes as they
// are. The checker is told of the bytes that the program named, which the library's call still holds.
#include "sim/exec/access.h"
#include "sim/exec/cluster/cluster.h"

void frame_note_narrow_atomic(CallFrame *frame)
{
    const char *tag = strstr(frame->function->symbol, "__atomic_cuda_operand_tag");
    if (tag && frame->call->call->argument_count)
        frame->narrow_size = strstr(tag, "ELm8EEE") ? 1 : strstr(tag, "ELm16EEE") ? 2 : 0;
    frame->narrow_atomic = frame->narrow_size ? frame : frame->caller->narrow_atomic;
}

static void emit_narrowed(const Step *step, AccessEvent event, unsigned lane)
{
    uint64_t offsets[WARP_SIZE];
    offsets[lane] = event.offsets[lane];
    for (const CallFrame *frame = step->frame->narrow_atomic; frame; frame = frame->caller->narrow_atomic) {
        uint64_t named = register_read(step->warp, frame->caller, frame->call->call->arguments[0], lane).bits;
        uint64_t within = (named & ADDRESS_MASK) - (event.allocation->address + offsets[lane]);
        if (within < event.size && frame->narrow_size < event.size) {
            event.size = event.element_size = frame->narrow_size;
            offsets[lane] += within;
        }
    }
    event.source.lanes = 1U << lane;
    event.offsets = offsets;
    EMIT(access, &event);
}

void emit_strong_access(const Step *step, AccessEvent *event)
{
    event->order = step->in->order;
    event->scope = step->in->scope;
    event->element_size = step->in->size;
    if (UNLIKELY(step->warp->block->peers) && site_flow(event->source.site) & FLOW_BRANCH)
        EACH_LANE (lane, event->source.lanes)
            peers_note_observed(step, event->allocation, event->offsets[lane]);
    if (UNLIKELY(step->frame->narrow_atomic))
        EACH_LANE (lane, event->source.lanes)
            emit_narrowed(step, *event, lane);
    else
        EMIT(access, event);
}
