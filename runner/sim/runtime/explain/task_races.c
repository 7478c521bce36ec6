#include "sim/runtime/explain/task_races.h"

#include "sim/report/findings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_ROOM = 200 };

static const Task *task_at(const Stream *stream, uint32_t time)
{
    size_t last = stream->finished < stream->tasks.count ? stream->finished : stream->tasks.count - 1;
    while (last > 0 &&
           (stream->tasks.items[last]->state == TASK_QUEUED || stream->tasks.items[last]->start_time > time))
        last--;
    return stream->tasks.items[last];
}

static TaskSide side_of(const Party *party)
{
    const AgentOwner *actor = party->agent->owner;
    const Task *task = actor->stream ? task_at(actor->stream, party->time) : NULL;
    return (TaskSide){party, task, task ? task->issuer : actor->thread};
}

bool side_comes_after(const TaskSide *side, const Task *entry)
{
    if (entry->issuer != side->thread)
        return false;
    return side->task ? entry->index < side->task->index : entry->issue_time < side->party->time;
}

// Across threads the journal does not place a host access, so there the task is taken to be first.
static bool was_begun_first(const TaskSide *a, const TaskSide *b)
{
    if (a->task && b->task)
        return a->task->index < b->task->index;
    return a->task != NULL;
}

static bool is_of_kind(const TaskSide *side, WorkKind kind)
{
    return side->task && side->task->work.kind == kind;
}

static bool is_host_code(const TaskSide *side)
{
    return !side->task || is_of_kind(side, WORK_HOST_FUNCTION);
}

static bool is_lifetime(const TaskSide *side)
{
    return is_of_kind(side, WORK_ALLOCATE) || is_of_kind(side, WORK_FREE);
}

char *task_title(const Task *task)
{
    if (task->work.kind == WORK_KERNEL)
        return sim_format("kernel %s", task->work.kernel.kernel->function->name);
    if (task->work.kind == WORK_HOST_FUNCTION)
        return sim_format("a host function");
    bool is_node = task->graph_launched_at != NO_SITE;
    if (is_node && (task->work.kind == WORK_COPY || task->work.kind == WORK_FILL))
        return sim_format(task->work.kind == WORK_COPY ? "a copy" : "a fill");
    return sim_format("%s", task->work.call);
}

static char *who(const TaskSide *side)
{
    if (!side->task)
        return sim_format("%s", side->thread->name);
    char *title = task_title(side->task),
         *text = sim_format("%s in %s", title, stream_name(side->task->stream));
    free(title);
    return text;
}

static const char *verb_of(const TaskSide *side)
{
    if (is_lifetime(side))
        return is_of_kind(side, WORK_FREE) ? "frees" : "allocates";
    return side->party->writes ? "writes" : "reads";
}

// An access in a library's kernel has no line of the user's, so the launch stands in for it.
static SiteId site_of(const TaskSide *side)
{
    return side->task && !site_user_line(side->party->site) ? side->task->work.site : side->party->site;
}

static void label_calls(Finding *finding, const TaskSide *side)
{
    const Task *task = side->task;
    if (task && site_of(side) != task->work.site)
        finding_label(finding, task->work.site, "%s in %s here",
                      task->work.kind == WORK_KERNEL ? "launched" : "queued", stream_name(task->stream));
}

static json_t *triple_json(const uint32_t *values)
{
    return json_pack("[III]", (json_int_t)values[0], (json_int_t)values[1], (json_int_t)values[2]);
}

static json_t *party_json(const TaskSide *side, const char *name)
{
    const Party *party = side->party;
    const char *action = party->order > ORDER_VOLATILE ? "atomic" : party->writes ? "write" : "read";
    json_t *json =
        json_pack("{s:s, s:s, s:o*}", "who", name, "action", action, "site", site_json(site_of(side), NULL));
    if (party->in_kernel) {
        json_object_set_new(json, "block", triple_json(party->block));
        json_object_set_new(json, "thread", triple_json(party->thread));
    }
    return json;
}

static void add_last_sync(Finding *finding, const TaskSide *first, const TaskSide *second)
{
    for (size_t i = first->task ? first->task->index : 0; i-- > 0;) {
        const Task *entry = journal.items[i];
        if (entry->work.kind == WORK_HOST_WAIT && entry->state == TASK_DONE &&
            side_comes_after(first, entry) && side_comes_after(second, entry)) {
            json_object_set_new(finding->json, "last_sync",
                                json_pack("{s:s, s:o*}", "what", entry->work.call, "site",
                                          site_json(entry->work.site, NULL)));
            return;
        }
    }
}

static void tell_story(Finding *finding, const TaskSide sides[2], char *const names[2], const char *element)
{
    char *message = NULL;
    if (is_of_kind(&sides[0], WORK_ALLOCATE))
        message = sim_format("%s %s %s, which %s may not have allocated yet.", names[1], verb_of(&sides[1]),
                             element, names[0]);
    else if (is_lifetime(&sides[0]) || is_lifetime(&sides[1])) {
        int user = is_lifetime(&sides[0]);
        message = sim_format("%s %s %s, which %s may already have freed.", names[user], verb_of(&sides[user]),
                             element, names[!user]);
    } else
        message = sim_format("%s %s %s while %s may still be %s it.", names[1], verb_of(&sides[1]), element,
                             names[0], sides[0].party->writes ? "writing" : "reading");
    if (strncmp(message, "cuda", 4) != 0)
        message[0] = (char)toupper(message[0]);
    finding_say(finding, "message", "%s", message);
    free(message);
}

static const char *kind_of(const TaskSide *a, const TaskSide *b)
{
    if (is_lifetime(a) || is_lifetime(b))
        return "use-after-free";
    return is_host_code(a) || is_host_code(b) ? "host-race" : "stream-race";
}

static void explain(Finding *finding, const TaskSide sides[2])
{
    const Task *culprit = NULL;
    char *cause = missing_order(&sides[0], &sides[1], &culprit);
    finding_say(finding, "cause", "%s", cause);
    free(cause);
    label_calls(finding, &sides[0]);
    label_calls(finding, &sides[1]);
    if (culprit)
        finding_label(finding, culprit->work.site, "this does not order them");
    if (sides[0].task && sides[0].task->graph_launched_at != NO_SITE)
        finding_label(finding, sides[0].task->graph_launched_at, "the graph is launched here");
    add_last_sync(finding, &sides[0], &sides[1]);
    json_object_set_new(finding->json, "timeline", race_timeline(&sides[0], &sides[1], culprit));
}

uint64_t *task_race_report(const Race *race)
{
    TaskSide earlier = side_of(&race->earlier), later = side_of(&race->later);
    bool is_pageable = race->allocation->kind == MEMORY_PAGEABLE;
    if (is_pageable && !earlier.task && !later.task)
        return NULL; // we see too few of two threads' accesses to such memory, and of its locks
    bool in_order = !was_begun_first(&later, &earlier);
    const TaskSide sides[2] = {in_order ? earlier : later, in_order ? later : earlier};
    Finding *finding =
        finding_open(kind_of(&earlier, &later), SEVERITY_ERROR, site_of(&sides[0]), site_of(&sides[1]));
    if (!finding)
        return NULL;
    char element[NAME_ROOM] = "pageable host memory";
    if (!is_pageable) {
        memory_spell_element(race->allocation, (int64_t)race->offset, race->size, element, sizeof element);
        json_object_set_new(finding->json, "object",
                            memory_object_json(race->allocation, (int64_t)race->offset, race->size));
        finding->subject = memory_subject(race->allocation);
    }
    char *names[2] = {who(&sides[0]), who(&sides[1])};
    tell_story(finding, sides, names, element);
    for (int i = 0; i < 2; i++)
        finding_label(finding, site_of(&sides[i]), "%s %s it", names[i], verb_of(&sides[i]));
    json_object_set_new(finding->json, "parties",
                        json_pack("[oo]", party_json(&sides[0], names[0]), party_json(&sides[1], names[1])));
    explain(finding, sides);
    if (is_lifetime(&earlier) || is_lifetime(&later))
        finding_set_hazard(finding);
    free(names[0]);
    free(names[1]);
    return &finding->count;
}
