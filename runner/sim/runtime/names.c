#include "sim/runtime/names.h"

#include "sim/runtime/allocations.h"

#include <inttypes.h>
#include <string.h>

static const char *without_article(const char *name)
{
    return strncmp(name, "the ", strlen("the ")) == 0 ? name + strlen("the ") : name;
}

// Finding a name only fills a cache.
static const char *name_in_source(const Stream *stream)
{
    return source_name_of((SourceName *)&stream->source_name, (uintptr_t)stream);
}

const char *stream_name(const Stream *stream)
{
    if (stream->trunk)
        return stream_name(stream->trunk);
    const char *name = name_in_source(stream);
    return name ? sim_format(strcmp(name, "stream") ? "stream `%s`" : "`%s`", name) : stream->name;
}

const char *stream_label(const Stream *stream)
{
    const char *name = name_in_source(stream);
    return name ? name : without_article(stream->name);
}

const char *thread_label(const HostThread *thread)
{
    return without_article(thread->name);
}

const char *event_name(CudaEvent *event)
{
    const char *name = source_name_of(&event->source_name, (uintptr_t)event);
    return name ? sim_format("event `%s`", name) : "the event";
}

const char *event_label(CudaEvent *event)
{
    const char *name = source_name_of(&event->source_name, (uintptr_t)event);
    return name ? name : "event";
}

const char *task_title(const Task *task)
{
    const Work *work = &task->work;
    bool is_node = task->graph_launched_at != NO_SITE;
    if (work->kind == WORK_KERNEL)
        return sim_format("kernel %s", work->kernel.kernel->function->name);
    if (work->kind == WORK_HOST_FUNCTION)
        return "a host function";
    if (is_node && (work->kind == WORK_COPY || work->kind == WORK_FILL))
        return work->kind == WORK_COPY ? "a graph's copy" : "a graph's fill";
    return work->call;
}

void finding_set_buffer(Finding *finding, const Allocation *allocation, int64_t offset, size_t size)
{
    finding_set_object(finding, allocation, offset, size);
    AllocationState *state = allocation->variable ? NULL : allocation->owner;
    const char *name = state ? source_name_of(&state->source_name, allocation->address) : NULL;
    if (!name)
        return;
    int64_t element_size = (int64_t)state->source_name.element_size;
    finding->object->name = name;
    finding->object->element = element_size && offset >= 0
                                   ? finding_text(finding, "%s[%" PRId64 "]", name, offset / element_size)
                                   : finding_text(finding, "byte %" PRId64 " of %s", offset, name);
}
