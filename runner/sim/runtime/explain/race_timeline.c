// The few calls around a race, laid out by thread and stream.
#include "sim/runtime/explain/task_races.h"

#include "sim/report/findings.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ENTRIES = 8, ENTRIES_BEFORE = 1, MAX_CHOSEN = MAX_ENTRIES + ENTRIES_BEFORE, SEARCH_DEPTH = 4096 };

typedef struct {
    const TaskSide *sides[2];
    const Task *culprit;
    const Task *chosen[MAX_CHOSEN];
    json_int_t step_of[MAX_CHOSEN];
    size_t count;
    SiteId graph_launched_at; // of the last task drawn
    json_t *lanes, *steps;
} RaceTimeline;

static bool is_chosen(const RaceTimeline *timeline, const Task *task, size_t *index)
{
    for (*index = 0; *index < timeline->count; ++*index)
        if (timeline->chosen[*index] == task)
            return true;
    return false;
}

static void choose(RaceTimeline *timeline, const Task *task)
{
    size_t at = 0;
    if (!task || is_chosen(timeline, task, &at))
        return;
    for (timeline->count++; at > 0 && timeline->chosen[at - 1]->index > task->index; at--)
        timeline->chosen[at] = timeline->chosen[at - 1];
    timeline->chosen[at] = task;
}

static bool is_relevant(const RaceTimeline *timeline, const Task *entry)
{
    if (entry->work.kind == WORK_MARK || entry->work.kind == WORK_THREAD_START ||
        entry->work.kind == WORK_GRAPH)
        return false;
    for (int i = 0; i < 2; i++) {
        const TaskSide *side = timeline->sides[i];
        if (entry->work.kind >= WORK_HOST_WAIT ? side_comes_after(side, entry)
                                               : side->task && side->task->stream == entry->stream)
            return true;
    }
    return false;
}

// The two racing tasks and the wait that falls short, then what their streams and threads did in between.
static void choose_entries(RaceTimeline *timeline)
{
    const Task *first = timeline->sides[0]->task, *second = timeline->sides[1]->task,
               *culprit = timeline->culprit;
    choose(timeline, first);
    choose(timeline, second);
    choose(timeline, culprit);
    choose(timeline, culprit ? culprit->work.event.record : NULL);
    for (int i = 0; i < 2; i++)
        choose(timeline, timeline->sides[i]->thread->started_by);
    if (!first)
        return;
    size_t end = second ? second->index : journal.count;
    for (size_t i = first->index; i < end && i < first->index + SEARCH_DEPTH && timeline->count < MAX_ENTRIES;
         i++) {
        const Task *entry = journal.items[i];
        if (is_relevant(timeline, entry) && (second || side_comes_after(timeline->sides[1], entry)))
            choose(timeline, entry);
    }
    size_t limit = timeline->count + ENTRIES_BEFORE;
    for (size_t i = first->index; i-- > 0 && first->index - i < SEARCH_DEPTH && timeline->count < limit;)
        if (journal.items[i]->work.kind < WORK_HOST_WAIT && is_relevant(timeline, journal.items[i]))
            choose(timeline, journal.items[i]);
}

static json_int_t lane_of(RaceTimeline *timeline, const char *name)
{
    if (strncmp(name, "the ", strlen("the ")) == 0)
        name += strlen("the ");
    size_t index = 0;
    while (index < json_array_size(timeline->lanes) &&
           strcmp(json_string_value(json_array_get(timeline->lanes, index)), name) != 0)
        index++;
    if (index == json_array_size(timeline->lanes))
        json_array_append_new(timeline->lanes, json_string(name));
    return (json_int_t)index;
}

// Takes `what`. Gives the step's list of edges.
static json_t *add_step(RaceTimeline *timeline, const char *lane, char *what, SiteId site, bool racing)
{
    json_t *after = json_array();
    json_array_append_new(timeline->steps,
                          json_pack("{s:I, s:o, s:o*, s:o, s:b}", "lane", lane_of(timeline, lane), "what",
                                    text_json(what), "site", site_json(site, NULL), "after", after, "racing",
                                    racing));
    free(what);
    return after;
}

static json_int_t last_step(const RaceTimeline *timeline)
{
    return (json_int_t)json_array_size(timeline->steps) - 1;
}

// -1 if the thread has none so far.
static json_int_t last_step_of(RaceTimeline *timeline, const HostThread *thread)
{
    json_int_t step = last_step(timeline);
    while (step >= 0 && json_integer_value(json_object_get(json_array_get(timeline->steps, (size_t)step),
                                                           "lane")) != lane_of(timeline, thread->name))
        step--;
    return step;
}

static void add_edge(const RaceTimeline *timeline, json_t *after, const Task *from)
{
    size_t index = 0;
    if (is_chosen(timeline, from, &index))
        json_array_append_new(after, json_integer(timeline->step_of[index]));
}

static json_t *add_host_step(RaceTimeline *timeline, const HostThread *thread, char *what, SiteId site,
                             bool racing)
{
    bool is_first = last_step_of(timeline, thread) < 0;
    json_t *after = add_step(timeline, thread->name, what, site, racing);
    if (is_first)
        add_edge(timeline, after, thread->started_by);
    return after;
}

static void add_host_entry(RaceTimeline *timeline, const Task *entry)
{
    const Work *work = &entry->work;
    bool names_stream = entry->stream && strncmp(work->call, "cudaStream", strlen("cudaStream")) == 0;
    char *what = work->kind != WORK_HOST_WAIT ? sim_format("%s %s", work->call, work->thread->name)
                 : names_stream               ? sim_format("%s(%s)", work->call, stream_name(entry->stream))
                 : entry->stream              ? sim_format("wait in %s", work->call)
                                              : sim_format("%s", work->call);
    json_t *after = add_host_step(timeline, entry->issuer, what, work->site, false);
    for (size_t i = 0; i < entry->after.count && entry->state == TASK_DONE; i++)
        add_edge(timeline, after, entry->after.items[i]);
    bool is_drawn = work->kind == WORK_THREAD_JOIN && (work->thread == timeline->sides[0]->thread ||
                                                       work->thread == timeline->sides[1]->thread);
    if (is_drawn && last_step_of(timeline, work->thread) >= 0)
        json_array_append_new(after, json_integer(last_step_of(timeline, work->thread)));
}

static char *task_label(const Task *task)
{
    static const char *const labels[] = {
        [WORK_COPY] = "copy",
        [WORK_FILL] = "fill",
        [WORK_HOST_FUNCTION] = "host function",
        [WORK_ALLOCATE] = "allocate",
        [WORK_FREE] = "free",
        [WORK_RECORD] = "record event",
        [WORK_AWAIT] = "wait for event",
        [WORK_MARK] = NULL,
    };
    return labels[task->work.kind] ? sim_format("%s", labels[task->work.kind]) : task_title(task);
}

// The call in its thread's lane, and the work in its stream's. The nodes of a graph share one call.
static void add_task(RaceTimeline *timeline, const Task *task)
{
    const Work *work = &task->work;
    if (task->graph_launched_at == NO_SITE)
        add_host_step(timeline, task->issuer,
                      work->kind == WORK_KERNEL ? sim_format("launch %s", work->kernel.kernel->function->name)
                                                : sim_format("%s", work->call),
                      work->site, false);
    else if (task->graph_launched_at != timeline->graph_launched_at)
        add_host_step(timeline, task->issuer, sim_format("cudaGraphLaunch"), task->graph_launched_at, false);
    timeline->graph_launched_at = task->graph_launched_at;
    json_t *after = add_step(timeline, stream_name(task->stream), task_label(task), work->site,
                             task == timeline->sides[0]->task || task == timeline->sides[1]->task);
    json_array_append_new(after, json_integer(last_step_of(timeline, task->issuer)));
    for (size_t i = 0; i < task->after.count; i++)
        if (task->after.items[i]->stream != task->stream)
            add_edge(timeline, after, task->after.items[i]);
}

json_t *race_timeline(const TaskSide *first, const TaskSide *second, const Task *culprit)
{
    RaceTimeline timeline = {
        .sides = {first, second}, .culprit = culprit, .lanes = json_array(), .steps = json_array()};
    choose_entries(&timeline);
    // Threads stand to the left of streams.
    for (size_t i = 0; i < timeline.count; i++)
        lane_of(&timeline, timeline.chosen[i]->issuer->name);
    lane_of(&timeline, first->thread->name);
    lane_of(&timeline, second->thread->name);
    for (size_t i = 0; i < timeline.count; i++) {
        const Task *entry = timeline.chosen[i];
        if (entry->work.kind >= WORK_HOST_WAIT)
            add_host_entry(&timeline, entry);
        else
            add_task(&timeline, entry);
        timeline.step_of[i] = last_step(&timeline);
    }
    for (int i = 0; i < 2; i++) {
        const TaskSide *side = timeline.sides[i];
        if (!side->task)
            add_host_step(&timeline, side->thread, sim_format(side->party->writes ? "write" : "read"),
                          side->party->site, true);
    }
    return json_pack("{s:o, s:o}", "lanes", timeline.lanes, "steps", timeline.steps);
}
