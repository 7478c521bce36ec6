#include "sim/runtime/graph_buffers.h"

#include "sim/report/findings.h"
#include "sim/runtime/pageable.h"

typedef struct GraphBuffer {
    uintptr_t address;
    const HostThread *thread; // on whose stack it lies, if on any
    NativeFrame frame;
    bool has_gone;
    SiteId freed_at;
} GraphBuffer;

static LIST(GraphBuffer *) outside_stacks; // not yet freed

static void keep(CopyEnd *end)
{
    if (end->allocation || end->kept)
        return;
    GraphBuffer *buffer = end->kept = sim_zeroed(sizeof *buffer);
    buffer->address = (uintptr_t)end->start;
    NativeStack stack;
    stack_unwind(&stack);
    const NativeFrame *frame = stack_frame_holding(&stack, buffer->address);
    if (frame) {
        buffer->thread = running;
        buffer->frame = *frame;
        return;
    }
    *LIST_ADD(outside_stacks) = buffer;
    watch_pages(buffer->address, 1, WATCH_PAGEABLE);
}

void graph_buffers_keep(Work *work)
{
    if (work->kind != WORK_COPY)
        return;
    keep(&work->copy.from);
    keep(&work->copy.to);
}

// A new call of the same function at the same depth has the same variables, so the buffer is there again.
static void check_frame(GraphBuffer *buffer)
{
    if (!buffer || buffer->thread != running)
        return;
    NativeStack stack;
    stack_unwind(&stack);
    const NativeFrame *frame = stack_frame_holding(&stack, buffer->address);
    bool is_whole = stack.count < COUNT_OF(stack.frames);
    buffer->has_gone =
        frame ? frame->function != buffer->frame.function || frame->end != buffer->frame.end : is_whole;
}

void graph_buffers_note_launch(const Work *work)
{
    if (work->kind != WORK_COPY)
        return;
    check_frame(work->copy.from.kept);
    check_frame(work->copy.to.kept);
}

void graph_buffers_note_free(uintptr_t address, size_t size, uintptr_t caller)
{
    for (size_t i = outside_stacks.count; i-- > 0;) {
        GraphBuffer *buffer = outside_stacks.items[i];
        if (buffer->address - address >= size)
            continue;
        buffer->has_gone = true;
        buffer->freed_at = stack_site(caller);
        outside_stacks.items[i] = outside_stacks.items[--outside_stacks.count];
    }
}

static void check_end(const Task *copy, const GraphBuffer *buffer, const char *verb)
{
    if (!buffer || !(buffer->has_gone || (buffer->thread && (buffer->thread->ended ||
                                                             address_is_in_dead_frame(buffer->address)))))
        return;
    Finding *finding = finding_open(KIND_USE_AFTER_FREE, SEVERITY_ERROR, copy->work.site, buffer->freed_at);
    if (finding) {
        finding_set_message(finding, "A graph's copy %s %s.", verb,
                            buffer->thread ? "a local variable of a function that has returned"
                                           : "host memory that has been freed");
        finding_set_cause(finding, (Cause){.id = CAUSE_GRAPH_OUTLIVES_BUFFER});
        finding_label(finding, copy->work.site, "the graph keeps this address");
        finding_label(finding, buffer->freed_at, "freed here");
        finding_label(finding, copy->graph_launched_at, "the graph is launched here");
        finding->hazard = true;
    }
    report_and_stop();
}

void graph_buffers_check(const Task *copy)
{
    check_end(copy, copy->work.copy.from.kept, "reads");
    check_end(copy, copy->work.copy.to.kept, "writes");
}
