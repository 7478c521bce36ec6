// The few calls around a race, laid out by thread and stream.
#include "sim/runtime/task_races.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_STEPS = 12, STEPS_BEFORE = 2, SEARCH_DEPTH = 4096 };

typedef struct {
    const Side *sides[2];
    const Task *culprit;
    const Task *chosen[MAX_STEPS + STEPS_BEFORE + 4];
    size_t count;
    json_t *lanes, *steps;
} Timeline;

static bool is_chosen(const Timeline *timeline, const Task *task, size_t *index)
{
    for (*index = 0; *index < timeline->count; ++*index)
        if (timeline->chosen[*index] == task)
            return true;
    return false;
}

static void choose(Timeline *timeline, const Task *task)
{
    size_t at = 0;
    if (!task || is_chosen(timeline, task, &at))
        return;
    for (timeline->count++; at > 0 && timeline->chosen[at - 1]->index > task->index; at--)
        timeline->chosen[at] = timeline->chosen[at - 1];
    timeline->chosen[at] = task;
}

static bool is_relevant(const Timeline *timeline, const Task *entry)
{
    if (entry->work.kind == WORK_MARK || entry->work.kind == WORK_GRAPH)
        return false;
    for (int i = 0; i < 2; i++) {
        const Side *side = timeline->sides[i];
        if (entry->work.kind == WORK_HOST_WAIT ? side_comes_after(side, entry)
                                               : side->task && side->task->stream == entry->stream)
            return true;
    }
    return false;
}

// The two racing tasks and the wait that falls short, then what their streams and threads did in between.
static void choose_entries(Timeline *timeline)
{
    const Task *first = timeline->sides[0]->task, *second = timeline->sides[1]->task,
               *culprit = timeline->culprit;
    choose(timeline, first);
    choose(timeline, second);
    choose(timeline, culprit);
    choose(timeline, culprit ? culprit->work.event.record : NULL);
    if (!first)
        return;
    size_t end = second ? second->index : journal.count;
    for (size_t i = first->index; i < end && i < first->index + SEARCH_DEPTH && timeline->count < MAX_STEPS;
         i++) {
        const Task *entry = journal.items[i];
        if (is_relevant(timeline, entry) && (second || side_comes_after(timeline->sides[1], entry)))
            choose(timeline, entry);
    }
    size_t limit = timeline->count + STEPS_BEFORE;
    for (size_t i = first->index; i-- > 0 && first->index - i < SEARCH_DEPTH && timeline->count < limit;)
        if (journal.items[i]->work.kind != WORK_HOST_WAIT && is_relevant(timeline, journal.items[i]))
            choose(timeline, journal.items[i]);
}

static json_int_t lane_of(Timeline *timeline, const char *name)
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

static void add_step(Timeline *timeline, const char *lane, const char *what, SiteId site, json_t *after,
                     bool racing)
{
    json_array_append_new(timeline->steps,
                          json_pack("{s:I, s:s, s:o*, s:o, s:b}", "lane", lane_of(timeline, lane), "what",
                                    what, "site", site_json(site, NULL), "after", after, "racing", racing));
}

static void add_entry(Timeline *timeline, const Task *entry)
{
    bool is_wait = entry->work.kind == WORK_HOST_WAIT;
    json_t *after = json_array();
    size_t index = 0;
    for (size_t i = 0; i < entry->after.count && (!is_wait || entry->state == TASK_DONE); i++)
        if (entry->after.items[i]->stream != entry->stream || is_wait)
            if (is_chosen(timeline, entry->after.items[i], &index))
                json_array_append_new(after, json_integer((json_int_t)index));
    char *what =
        is_wait && entry->stream && strncmp(entry->work.call, "cudaStream", strlen("cudaStream")) == 0
            ? sim_format("%s(%s)", entry->work.call, stream_name(entry->stream))
            : task_title(entry);
    add_step(timeline, is_wait ? entry->issuer->name : stream_name(entry->stream), what, entry->work.site,
             after, entry == timeline->sides[0]->task || entry == timeline->sides[1]->task);
    free(what);
}

json_t *race_timeline(const Side *first, const Side *second, const Task *culprit)
{
    Timeline timeline = {
        .sides = {first, second}, .culprit = culprit, .lanes = json_array(), .steps = json_array()};
    choose_entries(&timeline);
    for (int i = 0; i < 2; i++) // threads stand to the left of streams
        if (!timeline.sides[i]->task)
            lane_of(&timeline, timeline.sides[i]->thread->name);
    for (size_t i = 0; i < timeline.count; i++)
        add_entry(&timeline, timeline.chosen[i]);
    for (int i = 0; i < 2; i++) {
        const Side *side = timeline.sides[i];
        if (!side->task)
            add_step(&timeline, side->thread->name, side->party->writes ? "write" : "read", side->party->site,
                     json_array(), true);
    }
    return json_pack("{s:o, s:o}", "lanes", timeline.lanes, "steps", timeline.steps);
}
