#include "sim/runtime/explain/task_races.h"

#include "sim/runtime/dependent_launch.h"

#include <ctype.h>
#include <string.h>

static const Task *task_at(const Stream *stream, uint32_t time)
{
    size_t last = stream->finished < stream->tasks.count ? stream->finished : stream->tasks.count - 1;
    while (last > 0 &&
           (stream->tasks.items[last]->state == TASK_QUEUED || stream->tasks.items[last]->start_time > time))
        last--;
    return stream->tasks.items[last];
}

const Task *task_of_agent(const Agent *agent, uint32_t time)
{
    const AgentOwner *owner = agent->owner;
    return owner->task ? owner->task : owner->stream ? task_at(owner->stream, time) : NULL;
}

static TaskSide side_of(const Party *party)
{
    const AgentOwner *actor = party->agent->owner;
    const Task *task = task_of_agent(party->agent, party->time);
    return (TaskSide){party, task, task ? task->issuer : actor->thread};
}

bool side_comes_after(const TaskSide *side, const Task *entry)
{
    if (entry->issuer != side->thread)
        return false;
    return side->task ? entry->index < side->task->index : entry->issue_time < side->party->time;
}

bool side_is_in_driver(const TaskSide *side)
{
    return settings.has_driver && !side->task && !site_user_line(side->party->site);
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

static const char *who(Finding *finding, const TaskSide *side)
{
    return side->task
               ? finding_text(finding, "%s in %s", task_title(side->task), stream_name(side->task->stream))
               : side->thread->name;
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

static void add_party(Finding *finding, const TaskSide *side)
{
    const Party *party = side->party;
    FindingParty *added = FINDING_APPEND(finding, finding->parties, finding->party_count);
    *added = (FindingParty){
        .who = who(finding, side),
        .action = party->order > ORDER_VOLATILE ? PARTY_ATOMIC
                  : party->writes               ? PARTY_WRITES
                                                : PARTY_READS,
        .site = finding_site(finding, site_of(side)),
        .in_kernel = party->in_kernel,
    };
    for (int i = 0; i < 3; i++) {
        added->block[i] = (int)party->block[i];
        added->thread[i] = (int)party->thread[i];
    }
    finding_label(finding, site_of(side), "%s %s it", added->who, verb_of(side));
}

static void add_last_sync(Finding *finding, const TaskSide *first, const TaskSide *second)
{
    for (size_t i = first->task ? first->task->index : 0; i-- > 0;) {
        const Task *entry = journal.items[i];
        if (entry->work.kind == WORK_HOST_WAIT && entry->state == TASK_DONE &&
            side_comes_after(first, entry) && side_comes_after(second, entry)) {
            *FINDING_NEW(finding, finding->last_sync) =
                (FindingSync){entry->work.call, finding_site(finding, entry->work.site)};
            return;
        }
    }
}

static void set_message(Finding *finding, const TaskSide sides[2], const char *element)
{
    const char *names[2] = {finding->parties[0].who, finding->parties[1].who};
    bool frees = !is_of_kind(&sides[0], WORK_ALLOCATE) && (is_lifetime(&sides[0]) || is_lifetime(&sides[1]));
    if (!strcmp(names[0], names[1]))
        names[0] = finding_text(finding, "an earlier %s", names[0]);
    int subject = frees ? is_lifetime(&sides[0]) : 1;
    const char *name = names[subject], *other = names[!subject];
    const char *start =
        finding_text(finding, "%c%s %s %s", strncmp(name, "cu", strlen("cu")) ? toupper(name[0]) : name[0],
                     name + 1, verb_of(&sides[subject]), element);
    if (frees)
        finding_set_message(finding, "%s, which %s may already have freed.", start, other);
    else if (is_lifetime(&sides[0]))
        finding_set_message(finding, "%s, which %s may not have allocated yet.", start, other);
    else if (side_is_in_driver(&sides[1]) && sides[0].thread == sides[1].thread &&
             site_user_line(sides[0].task ? sides[0].task->work.site : NO_SITE))
        finding_set_message(finding, "%s after your function returns, while %s may still be %s it.", start,
                            other, sides[0].party->writes ? "writing" : "reading");
    else
        finding_set_message(finding, "%s while %s may still be %s it.", start, other,
                            sides[0].party->writes ? "writing" : "reading");
}

static FindingKind kind_of(const TaskSide *a, const TaskSide *b)
{
    if (is_lifetime(a) || is_lifetime(b))
        return KIND_USE_AFTER_FREE;
    return is_host_code(a) || is_host_code(b) ? KIND_HOST_RACE : KIND_STREAM_RACE;
}

static void explain(Finding *finding, const TaskSide sides[2])
{
    const Task *culprit = NULL;
    finding_set_cause(finding, missing_order(&sides[0], &sides[1], &culprit));
    label_calls(finding, &sides[0]);
    label_calls(finding, &sides[1]);
    if (culprit)
        finding_label(finding, culprit->work.site, "this does not order them");
    if (sides[0].task && sides[0].task->graph_launched_at != NO_SITE)
        finding_label(finding, sides[0].task->graph_launched_at, "the graph is launched here");
    add_last_sync(finding, &sides[0], &sides[1]);
    race_timeline(finding, &sides[0], &sides[1], culprit);
}

static bool share_a_line(const Finding *a, const Finding *b)
{
    for (size_t i = 0; i < 4; i++) {
        const FindingSite *of_a = a->parties[i / 2].site, *of_b = b->parties[i % 2].site;
        if (of_a && of_b && of_a->line == of_b->line && strcmp(of_a->file, of_b->file) == 0)
            return true;
    }
    return false;
}

// One call in the wrong stream races with every user of its buffer, and one change fixes them all.
static void fold_under_same_fault(Finding *finding)
{
    for (size_t i = 0;
         finding->subject && finding->cause_id == CAUSE_NON_BLOCKING_STREAM && i < findings_count(); i++) {
        Finding *other = findings_at(i);
        if (other != finding && other->cause_id == finding->cause_id && other->subject == finding->subject &&
            share_a_line(other, finding))
            finding_fold(finding, other);
    }
}

// For a witness: the lines of two sides of which the one that began later ran first.
static void report_overtaking(const TaskSide sides[2])
{
    static json_t *pairs;
    if (!pairs)
        report_set("overtaken", pairs = json_array());
    const SourceLine *first = site_user_line(site_of(&sides[0])),
                     *second = site_user_line(site_of(&sides[1]));
    json_array_append_new(pairs, json_pack("[ii]", first ? first->line : 0, second ? second->line : 0));
}

uint64_t *task_race_report(const Race *race)
{
    TaskSide earlier = side_of(&race->earlier), later = side_of(&race->later);
    bool is_pageable = race->allocation->kind == MEMORY_PAGEABLE;
    if (is_pageable && !earlier.task && !later.task)
        return NULL; // we see too few of two threads' accesses to such memory, and of its locks
    bool in_order = !was_begun_first(&later, &earlier);
    const TaskSide sides[2] = {in_order ? earlier : later, in_order ? later : earlier};
    if (dependent_launch_overtakes(sides[1].task, sides[0].task) && !sides[0].party->writes &&
        !sides[0].task->triggers_early)
        return NULL; // all its blocks had ended; only its writes may still be on their way
    if (settings.logs_steps && !in_order)
        report_overtaking(sides);
    Finding *finding =
        finding_open(kind_of(&earlier, &later), SEVERITY_ERROR, site_of(&sides[0]), site_of(&sides[1]));
    if (!finding)
        return NULL;
    if (!is_pageable)
        finding_set_buffer(finding, race->allocation, (int64_t)race->offset, race->size);
    add_party(finding, &sides[0]);
    add_party(finding, &sides[1]);
    set_message(finding, sides, is_pageable ? "pageable host memory" : finding->object->element);
    explain(finding, sides);
    fold_under_same_fault(finding);
    finding->hazard = finding->kind == KIND_USE_AFTER_FREE;
    return &finding->count;
}
