// The few calls around a race, laid out by thread and stream.
#include "sim/runtime/dependent_launch.h"
#include "sim/runtime/explain/task_races.h"

#include <string.h>

// Six entries can be needed: the two tasks, a wait, the record that it waits for, and two threads' starts.
enum { MAX_CONTEXT = 2, MAX_ENTRIES = 6 + MAX_CONTEXT, SEARCH_DEPTH = 4096 };

typedef struct {
    const Task *task;
    int repeats; // how many calls from its line it stands for; 0 if only for itself
    int step;
} TimelineEntry;

typedef struct {
    Finding *finding;
    const TaskSide *sides[2];
    const Task *culprit;
    TimelineEntry entries[MAX_ENTRIES]; // in the order of the journal
    size_t count;
    SiteId graph_launched_at; // of the last task drawn
} RaceTimeline;

static TimelineEntry *entry_of(RaceTimeline *timeline, const Task *task)
{
    for (size_t i = 0; i < timeline->count; i++)
        if (timeline->entries[i].task == task)
            return &timeline->entries[i];
    return NULL;
}

static void choose(RaceTimeline *timeline, const Task *task, int repeats)
{
    if (!task || entry_of(timeline, task))
        return;
    size_t at = timeline->count++;
    for (; at > 0 && timeline->entries[at - 1].task->index > task->index; at--)
        timeline->entries[at] = timeline->entries[at - 1];
    timeline->entries[at] = (TimelineEntry){task, repeats, 0};
}

// A record, a wait or a join by one of the two sides, which a reader might take for the missing order.
static bool is_context(const RaceTimeline *timeline, const Task *entry)
{
    WorkKind kind = entry->work.kind;
    bool is_by_host = kind == WORK_HOST_WAIT || kind == WORK_THREAD_JOIN;
    if ((!is_by_host && kind != WORK_RECORD && kind != WORK_AWAIT) ||
        (!timeline->sides[1]->task && !side_comes_after(timeline->sides[1], entry)))
        return false;
    for (int i = 0; i < 2; i++) {
        const TaskSide *side = timeline->sides[i];
        if (is_by_host ? side_comes_after(side, entry) : side->task && side->task->stream == entry->stream)
            return true;
    }
    return false;
}

static bool is_same_call(const Task *a, const Task *b)
{
    return a->work.site == b->work.site && a->stream == b->stream;
}

static bool shows_call(const RaceTimeline *timeline, const Task *task)
{
    for (size_t i = 0; i < timeline->count; i++)
        if (is_same_call(timeline->entries[i].task, task))
            return true;
    return false;
}

// A loop makes the same call many times between the two sides. The first stands for them all.
static void choose_context(RaceTimeline *timeline, size_t first, size_t end)
{
    size_t limit = timeline->count + MAX_CONTEXT;
    for (size_t i = first; i < end && timeline->count < limit; i++) {
        const Task *entry = journal.items[i];
        if (!is_context(timeline, entry) || shows_call(timeline, entry))
            continue;
        int calls = 0;
        for (size_t k = i; k < end; k++)
            calls += is_same_call(journal.items[k], entry) && is_context(timeline, journal.items[k]);
        choose(timeline, entry, calls > 1 ? calls : 0);
    }
}

static void choose_entries(RaceTimeline *timeline)
{
    const Task *first = timeline->sides[0]->task, *second = timeline->sides[1]->task,
               *culprit = timeline->culprit;
    choose(timeline, first, 0);
    choose(timeline, second, 0);
    choose(timeline, culprit, 0);
    choose(timeline, culprit ? culprit->work.event.record : NULL, 0);
    if (dependent_launch_overtakes(second, first))
        choose(timeline, second->primaries.items[0], 0);
    for (int i = 0; i < 2; i++)
        choose(timeline, timeline->sides[i]->thread->started_by, 0);
    size_t end = second ? second->index : journal.count;
    if (first)
        choose_context(timeline, first->index,
                       end < first->index + SEARCH_DEPTH ? end : first->index + SEARCH_DEPTH);
}

static int lane_of(RaceTimeline *timeline, const char *label)
{
    FindingTimeline *drawn = timeline->finding->timeline;
    for (size_t i = 0; i < drawn->lane_count; i++)
        if (strcmp(drawn->lanes[i], label) == 0)
            return (int)i;
    *FINDING_APPEND(timeline->finding, drawn->lanes, drawn->lane_count) = label;
    return (int)drawn->lane_count - 1;
}

// The step stays where it is until the next one is added.
static TimelineStep *add_step(RaceTimeline *timeline, const char *lane, const char *what, SiteId site)
{
    Finding *finding = timeline->finding;
    TimelineStep step = {.lane = lane_of(timeline, lane), .what = what, .site = finding_site(finding, site)};
    TimelineStep *added = FINDING_APPEND(finding, finding->timeline->steps, finding->timeline->step_count);
    *added = step;
    return added;
}

// -1 if the thread has none so far.
static int last_step_of(RaceTimeline *timeline, const HostThread *thread)
{
    const FindingTimeline *drawn = timeline->finding->timeline;
    int step = (int)drawn->step_count - 1, lane = lane_of(timeline, thread_label(thread));
    while (step >= 0 && drawn->steps[step].lane != lane)
        step--;
    return step;
}

static void add_edge(RaceTimeline *timeline, TimelineStep *step, int from)
{
    if (from >= 0)
        *FINDING_APPEND(timeline->finding, step->after, step->after_count) = from;
}

static void add_edge_from_task(RaceTimeline *timeline, TimelineStep *step, const Task *from)
{
    const TimelineEntry *entry = entry_of(timeline, from);
    add_edge(timeline, step, entry ? entry->step : -1);
}

static TimelineStep *add_host_step(RaceTimeline *timeline, const HostThread *thread, const char *what,
                                   SiteId site)
{
    bool is_first = last_step_of(timeline, thread) < 0;
    TimelineStep *step = add_step(timeline, thread_label(thread), what, site);
    if (is_first)
        add_edge_from_task(timeline, step, thread->started_by);
    return step;
}

static const char *host_entry_label(Finding *finding, const Task *entry)
{
    const Work *work = &entry->work;
    if (work->kind != WORK_HOST_WAIT)
        return finding_text(finding, "%s %s", work->call, work->thread->name);
    if (work->event.event)
        return finding_text(finding, "%s(%s)", work->call, event_label(work->event.event));
    if (entry->stream && strncmp(work->call, "cudaStream", strlen("cudaStream")) == 0)
        return finding_text(finding, "%s(%s)", work->call, stream_label(entry->stream));
    return entry->stream ? finding_text(finding, "wait in %s", work->call) : work->call;
}

static TimelineStep *add_host_entry(RaceTimeline *timeline, const Task *entry)
{
    const Work *work = &entry->work;
    TimelineStep *step =
        add_host_step(timeline, entry->issuer, host_entry_label(timeline->finding, entry), work->site);
    for (size_t i = 0; i < entry->after.count && entry->state == TASK_DONE; i++)
        add_edge_from_task(timeline, step, entry->after.items[i]);
    if (work->kind == WORK_THREAD_JOIN &&
        (work->thread == timeline->sides[0]->thread || work->thread == timeline->sides[1]->thread))
        add_edge(timeline, step, last_step_of(timeline, work->thread));
    return step;
}

static const char *task_label(Finding *finding, const Task *task)
{
    static const char *const labels[WORK_MARK + 1] = {
        [WORK_COPY] = "copy",         [WORK_FILL] = "fill", [WORK_HOST_FUNCTION] = "host function",
        [WORK_ALLOCATE] = "allocate", [WORK_FREE] = "free", [WORK_RECORD] = "record",
        [WORK_AWAIT] = "wait for",
    };
    const Work *work = &task->work;
    if (work->kind == WORK_RECORD || work->kind == WORK_AWAIT)
        return finding_text(finding, "%s %s", labels[work->kind], event_label(work->event.event));
    return labels[work->kind] ? labels[work->kind] : task_title(task);
}

// Steps in one lane are in order, so a kernel that overtakes the other side needs a lane of its own.
static const char *lane_label(const RaceTimeline *timeline, const Task *task)
{
    const char *label = stream_label(task->stream);
    return task == timeline->sides[1]->task && dependent_launch_overtakes(task, timeline->sides[0]->task)
               ? finding_text(timeline->finding, "%s, started early", label)
               : label;
}

// The call in its thread's lane, and the work in its stream's. The nodes of a graph share one call.
static TimelineStep *add_task(RaceTimeline *timeline, const Task *task, int repeats)
{
    const Work *work = &task->work;
    const char *call = work->kind == WORK_KERNEL
                           ? finding_text(timeline->finding, "launch %s", work->kernel.kernel->function->name)
                           : work->call;
    if (task->graph_launched_at == NO_SITE)
        add_host_step(timeline, task->issuer, call, work->site)->repeats = repeats;
    else if (task->graph_launched_at != timeline->graph_launched_at)
        add_host_step(timeline, task->issuer, "cudaGraphLaunch", task->graph_launched_at);
    timeline->graph_launched_at = task->graph_launched_at;
    TimelineStep *step =
        add_step(timeline, lane_label(timeline, task), task_label(timeline->finding, task), work->site);
    step->racing = task == timeline->sides[0]->task || task == timeline->sides[1]->task;
    add_edge(timeline, step, last_step_of(timeline, task->issuer));
    for (size_t i = 0; i < task->after.count; i++)
        if (task->after.items[i]->stream != task->stream &&
            !tasks_include(&task->primaries, task->after.items[i]))
            add_edge_from_task(timeline, step, task->after.items[i]);
    return step;
}

void race_timeline(Finding *finding, const TaskSide *first, const TaskSide *second, const Task *culprit)
{
    RaceTimeline timeline = {.finding = finding, .sides = {first, second}, .culprit = culprit};
    FINDING_NEW(finding, finding->timeline);
    choose_entries(&timeline);
    // Threads stand to the left of streams.
    for (size_t i = 0; i < timeline.count; i++)
        lane_of(&timeline, thread_label(timeline.entries[i].task->issuer));
    lane_of(&timeline, thread_label(first->thread));
    lane_of(&timeline, thread_label(second->thread));
    for (TimelineEntry *entry = timeline.entries; entry < timeline.entries + timeline.count; entry++) {
        TimelineStep *step = entry->task->work.kind >= WORK_HOST_WAIT
                                 ? add_host_entry(&timeline, entry->task)
                                 : add_task(&timeline, entry->task, entry->repeats);
        step->repeats = entry->repeats;
        entry->step = (int)finding->timeline->step_count - 1;
    }
    for (int i = 0; i < 2; i++) {
        const TaskSide *side = timeline.sides[i];
        if (!side->task)
            add_host_step(&timeline, side->thread, side->party->writes ? "write" : "read", side->party->site)
                ->racing = true;
    }
}
