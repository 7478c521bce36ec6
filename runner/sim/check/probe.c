// The probe keeps its own history of the two lines' accesses: the checker's forgets what a third line
// overwrites.
#include "sim/check/probe.h"

#include "sim/check/idioms.h"
#include "sim/check/sc_fences.h"
#include "sim/check/shadow.h"
#include "sim/report/findings.h"

#include <string.h>

enum { MOST_WORDS = 1 << 20, MOST_COMPARISONS = 50000000 };

typedef LIST(Record) RecordList;

typedef struct {
    RecordList by[2][2]; // by line, then reads and writes
} ProbedWord;

static Probe probe;
static const char *probed_file;
static Table words, lines_by_site, unordered_by_sites, streams;
static LIST(RaceTraits *) unordered;
static uint64_t comparisons;
static QueuedAt *queued_at;
static OrderingBetween *ordering_between;

bool probe_is_on(void)
{
    return probed_file;
}

void probe_set_runtime(QueuedAt *new_queued_at, OrderingBetween *between)
{
    queued_at = new_queued_at;
    ordering_between = between;
}

static bool is_stream(const Agent *agent)
{
    return table_get(&streams, agent->id, 0);
}

static bool is_probed_file(const char *file)
{
    size_t length = file ? strlen(file) : 0, ending = strlen(probed_file);
    return length >= ending && strcmp(file + length - ending, probed_file) == 0 &&
           (length == ending || file[length - ending - 1] == '/');
}

// A bit for each of the two lines that is on the site's path.
static unsigned lines_on_path(SiteId site)
{
    enum { KNOWN = 4 };
    uintptr_t lines = (uintptr_t)table_get(&lines_by_site, site, 0);
    if (!site || lines)
        return lines & ~KNOWN;
    lines = lines_on_path(site_caller(site));
    for (const SourceLine *line = site_line(site); line; line = line->inlined_at)
        for (int i = 0; i < 2; i++)
            if ((int)line->line == probe.lines[i] && is_probed_file(line->file))
                lines |= 1U << i;
    *table_slot(&lines_by_site, site, 0) = (void *)(lines | KNOWN);
    return lines;
}

static void find(ProbeRelation relation)
{
    if (relation > probe.relation)
        probe.relation = relation;
}

static Ordering ordering_at(OrderingKind kind, SiteId site)
{
    const SourceLine *line = site_user_line(site);
    return (Ordering){kind, line && is_probed_file(line->file) ? (int)line->line : 0, 0};
}

static Ordering ordering_of(const Viewer *viewer, const Record *earlier, const Record *later)
{
    const Activity *activity = activity_of(earlier->actor);
    const CheckedWarp *warp = viewer->warp;
    if (!warp || activity->launch != warp->block->launch) {
        if (activity->agent == viewer->agent ||
            clock_covers(viewer->agent->seen, activity->agent, activity->time))
            return ordering_between ? ordering_between(activity->agent, activity->time, viewer->agent)
                                    : (Ordering){.kind = ORDERED_BY_CALL};
    } else if (time_is_async(earlier->time)) {
        return (Ordering){.kind = ORDERED_BY_ASYNC_WAIT};
    } else if (in_viewers_block(viewer, earlier->actor)) {
        if (earlier->time < warp->block->floor)
            return ordering_at(ORDERED_BY_BARRIER, warp->block->last_barrier);
        const Instruction *in = site_instruction(warp->last_sync);
        if (in && warp->last_sync_lanes & later->lanes &&
            (earlier->time < warp->floor || !warp->block->launch->has_release))
            return ordering_at(in->op == OP_WARP ? ORDERED_BY_WARP_SYNC : ORDERED_BY_BARRIER,
                               warp->last_sync);
    }
    const CheckedLaunch *launch = warp ? warp->block->launch : NULL;
    return ordering_at(ORDERED_BY_ACQUIRE,
                       launch && !launch->has_several_acquires ? launch->acquire_site : NO_SITE);
}

// Whether they are a race or an idiom is known only at the end of the run.
static void note_unordered(const Collision *collision)
{
    void **slot = table_slot(&unordered_by_sites, collision->earlier.what >> WHAT_SITE_SHIFT,
                             collision->later.what >> WHAT_SITE_SHIFT);
    if (*slot) {
        race_traits_add(*slot, collision);
        return;
    }
    RaceTraits *traits = *slot = sim_zeroed(sizeof *traits);
    *traits = race_traits(collision);
    *LIST_ADD(unordered) = traits;
}

// `line` is the index of the later access's line.
static void compare(const Viewer *viewer, Collision collision, int line)
{
    const Record *earlier = &collision.earlier, *later = &collision.later;
    unsigned lane = __builtin_ctz(later->lanes);
    bool is_own =
        viewer->warp
            ? earlier->actor == later->actor && earlier->lanes == later->lanes && earlier->time <= later->time
            : activity_of(earlier->actor)->agent == viewer->agent && !is_stream(viewer->agent);
    if (is_own) {
        find(PROBE_SAME_THREAD);
        return;
    }
    if (morally_strong(viewer, collision.allocation, earlier, later)) {
        find(PROBE_ATOMIC);
        return;
    }
    LaneMask racing = unordered_lanes(viewer, lane, earlier->actor, earlier->time, earlier->lanes);
    if (!racing || !sc_unordered_lanes(viewer, lane, earlier, racing)) {
        find(PROBE_ORDERED);
        Ordering ordering = ordering_of(viewer, earlier, later);
        ordering.later = 1U << line;
        probe_add_ordering(&probe, ordering);
    } else if (!idiom_is_toolkits(viewer, &collision)) {
        collision.earlier.lanes = racing;
        collision.strong_in_ptx = strong_in_ptx(viewer, earlier, later);
        note_unordered(&collision);
    }
}

static void compare_with(const Viewer *viewer, const RecordList *list, Collision collision, int line)
{
    for (size_t i = 0; i < list->count; i++) {
        comparisons++;
        collision.earlier = list->items[i];
        if (!(collision.earlier.what & collision.later.what & WHAT_BYTES))
            continue;
        if (!((collision.earlier.what | collision.later.what) & WHAT_WRITES)) {
            find(PROBE_ONLY_READS);
            return;
        }
        compare(viewer, collision, line);
    }
}

// A thread's newest access stands for its earlier ones of the same form.
static void remember(RecordList *list, const Record *access)
{
    Record *joined = NULL;
    size_t kept = 0;
    comparisons += list->count;
    for (size_t i = 0; i < list->count; i++) {
        Record old = list->items[i];
        bool is_alike = old.actor == access->actor && old.what == access->what;
        if (is_alike && old.time == access->time)
            joined = &list->items[kept];
        else if (is_alike && old.time < access->time)
            old.lanes &= ~access->lanes;
        if (old.lanes)
            list->items[kept++] = old;
    }
    list->count = kept;
    if (joined)
        joined->lanes |= access->lanes;
    else
        *LIST_ADD(*list) = *access;
}

static void visit_word(const Viewer *viewer, ProbedWord *word, unsigned lines, const Collision *collision)
{
    bool is_one_line = probe.lines[0] == probe.lines[1];
    for (int line = 0; line < 2 - is_one_line; line++)
        for (int writes = 0; writes < 2 && lines >> line & 1; writes++)
            compare_with(viewer, &word->by[is_one_line ? 0 : !line][writes], *collision, line);
    for (int line = 0; line < 2 - is_one_line; line++)
        if (lines >> line & 1)
            remember(&word->by[line][(collision->later.what & WHAT_WRITES) != 0], &collision->later);
}

void probe_access(const Viewer *viewer, Allocation *allocation, size_t offset, size_t size, Record access)
{
    // The line of a launch stands for all that its kernel does.
    SiteId call = queued_at ? queued_at(viewer->agent) : NO_SITE;
    if (call)
        *table_slot(&streams, viewer->agent->id, 0) = viewer->agent;
    unsigned lines = lines_on_path(record_site(&access)) | lines_on_path(call);
    probe.accesses[0] |= lines & 1;
    probe.accesses[1] |= lines >> 1;
    uint64_t block = allocation->kind == MEMORY_SHARED
                         ? viewer->launch->first_actor + cluster_of(viewer->launch, viewer->actor)
                         : 0;
    for (uint64_t at = allocation->address + offset, end = at + size; lines && at < end; at += 4 - at % 4) {
        if (words.used > MOST_WORDS || comparisons > MOST_COMPARISONS) {
            find(PROBE_UNKNOWN);
            return;
        }
        size_t taken = end - at < 4 - at % 4 ? end - at : 4 - at % 4;
        access.what = (access.what & ~WHAT_BYTES) | ((1U << taken) - 1) << at % 4;
        void **slot = table_slot(&words, at / 4, block);
        if (!*slot)
            *slot = sim_zeroed(sizeof(ProbedWord));
        visit_word(viewer, *slot, lines,
                   &(Collision){.later = access,
                                .allocation = allocation,
                                .offset = at - allocation->address,
                                .size = taken});
    }
}

void probe_forget(const Allocation *allocation, size_t offset, size_t size)
{
    for (uint64_t at = allocation->address + offset; words.used && at < allocation->address + offset + size;
         at += 4) {
        ProbedWord *word = table_get(&words, at / 4, 0);
        for (int i = 0; word && i < 4; i++)
            word->by[i / 2][i % 2].count = 0;
    }
}

static void find_race(const Race *race, bool in_shared_memory)
{
    const Agent *earlier = race->earlier.agent, *later = race->later.agent;
    probe.relation = PROBE_RACE;
    if (earlier == later)
        probe.kind = in_shared_memory ? KIND_SHARED_RACE : KIND_GLOBAL_RACE;
    else
        probe.kind = is_stream(earlier) && is_stream(later) ? KIND_STREAM_RACE : KIND_HOST_RACE;
}

void probe_note_race(const Race *race, bool in_shared_memory)
{
    unsigned a = probed_file ? lines_on_path(race->earlier.site) : 0,
             b = a ? lines_on_path(race->later.site) : 0;
    if (((a & 1 && b & 2) || (a & 2 && b & 1)) && probe.relation != PROBE_RACE)
        find_race(race, in_shared_memory);
}

static bool has_race_on(const void *subject)
{
    for (size_t i = 0; i < findings_count(); i++)
        if (finding_is_race(findings_at(i)) &&
            (!findings_at(i)->subject || findings_at(i)->subject == subject))
            return true;
    return false;
}

// A pair that the checker did not report is a race only if another race on that variable can have hidden it.
// Otherwise an atomic write was seen, which orders that one word: see compare_plain_with_strong in shadow.c.
static void settle(const RaceTraits *traits)
{
    if (idiom_of(traits) != CAUSE_NONE) {
        find(PROBE_ACCEPTED);
    } else if (has_race_on(traits->subject)) {
        find_race(&traits->race, traits->in_shared_memory);
    } else if (traits->race.earlier.order == ORDER_RELAXED) {
        find(PROBE_ORDERED);
        probe_add_ordering(&probe, (Ordering){.kind = ORDERED_BY_ATOMIC});
    } else {
        find(PROBE_UNKNOWN);
    }
}

static void finish(void)
{
    races_finish();
    if (probe.accesses[0] && probe.accesses[1])
        find(PROBE_DISJOINT);
    for (size_t i = 0; i < unordered.count; i++)
        settle(unordered.items[i]);
    report_set("probe", probe_to_json(&probe));
}

void probe_begin(const char *file, int first_line, int second_line)
{
    probed_file = file;
    probe = (Probe){.lines = {first_line, second_line}};
    report_before_writing(finish);
}
