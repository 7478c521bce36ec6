#include "sim/check/explain/race_story.h"

#include "sim/report/findings.h"

#include <inttypes.h>
#include <stdio.h>

static int spell_place(const uint32_t place[3], const uint32_t size[3], char *text, size_t room)
{
    if (size[2] > 1)
        return snprintf(text, room, "(%u,%u,%u)", place[0], place[1], place[2]);
    if (size[1] > 1)
        return snprintf(text, room, "(%u,%u)", place[0], place[1]);
    return snprintf(text, room, "%u", place[0]);
}

void check_spell_thread(const CheckedLaunch *launch, uint32_t actor, unsigned lane, char *text, size_t room)
{
    Party party = party_of(&(Record){.actor = actor, .lanes = 1U << lane});
    char thread[40], block[40];
    spell_place(party.thread, launch->block, thread, sizeof thread);
    spell_place(party.block, launch->grid, block, sizeof block);
    if (launch->actor_count > launch->warps_per_block)
        snprintf(text, room, "thread %s of block %s", thread, block);
    else
        snprintf(text, room, "thread %s", thread);
}

static const char *thread_name(Finding *finding, const CheckedLaunch *launch, uint32_t actor, LaneMask lanes)
{
    char name[96];
    check_spell_thread(launch, actor, __builtin_ctz(lanes), name, sizeof name);
    return finding_text(finding, "%s", name);
}

const char *verb_of(const Record *record)
{
    bool writes = record->what & WHAT_WRITES;
    return record_is_atomic(record) ? (writes ? "atomically updates" : "atomically reads")
           : writes                 ? "writes"
                                    : "reads";
}

static void add_party(Finding *finding, const CheckedLaunch *launch, const Record *record, int round)
{
    Party place = party_of(record);
    FindingParty *party = FINDING_APPEND(finding, finding->parties, finding->party_count);
    *party = (FindingParty){
        .who = thread_name(finding, launch, record->actor, record->lanes),
        .action = record_is_atomic(record) ? PARTY_ATOMIC
                  : place.writes           ? PARTY_WRITES
                                           : PARTY_READS,
        .site = finding_site(finding, place.site),
        .is_async_copy = site_instruction(place.site)->op == OP_ASYNC_COPY,
        .in_kernel = true,
        .round = round,
    };
    for (size_t i = 0; i < 3; i++) {
        party->block[i] = (int)place.block[i];
        party->thread[i] = (int)place.thread[i];
    }
    if (!party->site)
        return;
    party->site->label =
        finding_text(finding, "%s %s %s", party->who, verb_of(record), finding->object->element);
    *FINDING_APPEND(finding, finding->sites, finding->site_count) = *party->site;
}

static const char *barrier_name(const SyncEvent *barrier)
{
    const Instruction *in = site_instruction(barrier->site);
    return barrier->kind == SYNC_WARP_BARRIER ? "__syncwarp()"
           : in && in->aligned                ? "__syncthreads()"
                                              : "a block barrier";
}

static void add_last_sync(Finding *finding, const RaceSample *sample, const ThreadAccess sides[2])
{
    const SyncEvent *barrier = sample->span == SPAN_BLOCKS ? NULL : sides[0].barrier_before;
    const SyncEvent *warp_barrier = sides[0].warp_barrier_before;
    if (warp_barrier && is_by_thread(warp_barrier, &sides[1]) && warp_barrier > barrier)
        barrier = warp_barrier;
    // A named barrier or an mbarrier is not in the log, and may have been the last.
    if (sides[0].launch->log.is_full ||
        (sides[0].launch->log.has_other_barriers && sample->span != SPAN_BLOCKS))
        return;
    *FINDING_NEW(finding, finding->last_sync) =
        barrier ? (FindingSync){barrier_name(barrier), finding_site(finding, barrier->site)}
                : (FindingSync){"the start of the kernel", NULL};
}

// Read back by the interpreter's replay. Sites are numbered as they are met, so it names lines instead.
static const char *replay_key(Finding *finding, const CheckedLaunch *launch, const RaceSample *sample)
{
    const Collision *collision = &sample->collision;
    char key[256];
    int length = snprintf(key, sizeof key, "%u %u %" PRIu64 " %zu", settings.schedule, launch->serial,
                          sample->allocation.address + collision->offset, collision->size);
    const Record *records[] = {&collision->earlier, &collision->later};
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        const SourceLine *line = site_user_line(record_site(records[i]));
        if (!line)
            return NULL;
        length += snprintf(key + length, sizeof key - length, " %u %d %u %u %d",
                           records[i]->actor - launch->first_actor, __builtin_ctz(records[i]->lanes),
                           records[i]->time, line->line, (records[i]->what & WHAT_WRITES) != 0);
    }
    return finding_text(finding, "%s", key);
}

typedef struct {
    Finding *finding;
    const ThreadAccess *side;
    int party;
} ChainEnd;

// `event` names the thread and the line; without it the link is the party's own access.
static ChainLink *add_link(const ChainEnd *end, LinkRole role, const SyncEvent *event, const char *what)
{
    Finding *finding = end->finding;
    bool is_partys = !event || event->kind >= SYNC_BLOCK_BARRIER || is_by_thread(event, end->side);
    ChainLink *link = FINDING_APPEND(finding, finding->chain, finding->chain_length);
    *link = (ChainLink){
        .role = role,
        .party = end->party,
        .who = is_partys ? finding->parties[end->party].who
                         : thread_name(finding, end->side->launch, event->actor, event->lanes),
        .what = what,
        .site = finding_site(finding, event ? event->site : end->side->site),
    };
    return link;
}

static void add_access(const ChainEnd *end, const Record *record)
{
    add_link(end, LINK_ACCESS, NULL,
             finding_text(end->finding, "%s %s", verb_of(record), end->finding->object->element));
}

// The barrier between the party's access and another thread's part in the handover.
static void add_barrier(const ChainEnd *end, const SyncEvent *other, const SyncEvent *block,
                        const SyncEvent *warp)
{
    if (is_by_thread(other, end->side))
        return;
    const SyncEvent *barrier = event_shares_interval(other, end->side) ? warp : block;
    add_link(end, LINK_BARRIER, barrier, barrier_name(barrier));
}

// A release or an acquire. One that is absent belongs to the thread that gives or reads the signal.
static void add_ordering(const ChainEnd *end, LinkRole role, const HandoverSide *found,
                         const SyncEvent *signal)
{
    // For an acquire and for a release: absent, too narrow, a fence, and the signal's own order.
    static const char *const words[2][4] = {
        {"an acquire after the signal", "an acquire with device scope", "acquires (fence)", "acquires"},
        {"a release before the signal", "a release with device scope", "releases (fence)", "releases"},
    };
    size_t form = !found->event ? 0 : found->is_narrow ? 1 : found->event->kind == SYNC_FENCE ? 2 : 3;
    const char *what = words[role == LINK_RELEASE][form];
    ChainLink *link = add_link(end, role, found->event ? found->event : signal, what);
    link->missing = !found->event || found->is_narrow;
    if (!found->event)
        link->site = NULL;
}

static void add_signal(const ChainEnd *end, LinkRole role, const SyncEvent *event, Scope needed)
{
    bool is_narrow = event->scope < needed;
    const Allocation *allocation = memory_find(event->address);
    const char *word =
        allocation ? memory_name(allocation, (int64_t)(event->address - allocation->address)) : NULL;
    const char *what =
        is_narrow             ? "an atomic with device scope"
        : word                ? finding_text(end->finding,
                              role == LINK_SIGNAL ? "changes %s (the signal)" : "reads %s (the signal)", word)
        : role == LINK_SIGNAL ? "gives the signal"
                              : "sees the signal";
    add_link(end, role, event, what)->missing = is_narrow;
}

static void add_chain(Finding *finding, const Collision *collision, const ThreadAccess sides[2],
                      const Handover *handover)
{
    const ChainEnd giver = {finding, &sides[0], 0}, taker = {finding, &sides[1], 1};
    const SyncEvent *release = handover->release.event, *acquire = handover->acquire.event;
    bool releases_first =
        release && is_by_thread(release, giver.side) && event_shares_interval(release, giver.side);
    bool acquires_last =
        acquire && is_by_thread(acquire, taker.side) && event_shares_interval(acquire, taker.side);

    add_access(&giver, &collision->earlier);
    if (!releases_first)
        add_barrier(&giver, handover->signal, sides[0].barrier_after, sides[0].warp_barrier_after);
    add_ordering(&giver, LINK_RELEASE, &handover->release, handover->signal);
    if (releases_first)
        add_barrier(&giver, handover->signal, sides[0].barrier_after, sides[0].warp_barrier_after);
    add_signal(&giver, LINK_SIGNAL, handover->signal, handover->needed);

    add_signal(&taker, LINK_OBSERVE, handover->observation, handover->needed);
    if (acquires_last)
        add_barrier(&taker, handover->observation, sides[1].barrier_before, sides[1].warp_barrier_before);
    add_ordering(&taker, LINK_ACQUIRE, &handover->acquire, handover->observation);
    if (!acquires_last)
        add_barrier(&taker, handover->observation, sides[1].barrier_before, sides[1].warp_barrier_before);
    add_access(&taker, &collision->later);

    // Either thread can take a lock first, and then both make the same accesses.
    bool is_lock = event_waits(handover->observation) && handover->observation->kind == SYNC_UPDATE &&
                   handover->observation->site != handover->signal->site;
    finding->one_order = !is_lock && (site_flow(handover->observation->site) & FLOW_BRANCH ||
                                      !event_shares_interval(handover->observation, taker.side) ||
                                      !is_by_thread(handover->observation, taker.side));
}

static void set_message(Finding *finding, const Collision *collision)
{
    int writer = (collision->later.what & WHAT_WRITES) != 0;
    const char *verbs[] = {verb_of(&collision->earlier), verb_of(&collision->later)};
    const char *names[] = {finding->parties[0].who, finding->parties[1].who},
               *element = finding->object->element;
    // A name begins with "thread".
    if (finding->cause_id == CAUSE_READ_ONLY_CACHE)
        finding_set_message(finding,
                            "T%s reads %s through the read-only cache, and %s %s it in the same launch.",
                            names[1] + 1, element, names[0], verbs[0]);
    else if (collision->lacks_proxy_fence)
        finding_set_message(
            finding, "T%s starts an asynchronous operation that %s %s, and may not see that %s %s it first.",
            names[1] + 1, verbs[1], element, names[0], verbs[0]);
    else if (time_is_async(collision->earlier.time))
        finding_set_message(
            finding,
            "T%s %s %s while an asynchronous operation that %s it may be running; %s starts that operation.",
            names[1] + 1, verbs[1], element, verbs[0], names[0]);
    else if (finding->chain)
        finding_set_message(
            finding,
            "T%s %s %s, and %s %s it after a signal. But the signal does not order these two accesses.",
            names[0] + 1, verbs[0], element, names[1], verbs[1]);
    else if (verbs[0] == verbs[1])
        finding_set_message(finding, "T%s %s %s, and so does %s, in no set order.", names[0] + 1, verbs[0],
                            element, names[1]);
    else
        finding_set_message(finding, "T%s %s %s, which %s %s, in no set order.", names[!writer] + 1,
                            verbs[!writer], element, names[writer], verbs[writer]);
}

static void set_cause(Finding *finding, const ThreadAccess sides[2], const Diagnosis *diagnosis)
{
    const SourceLine *culprit = site_user_line(diagnosis->culprit);
    int second = diagnosis->second == sides[1].site;
    bool is_next_round = diagnosis->rounds[second] == diagnosis->rounds[!second] + 1;
    finding_set_cause(finding, (Cause){diagnosis->cause, .line = culprit ? culprit->line : 0,
                                       .detail = diagnosis->detail ? diagnosis->detail
                                                 : is_next_round   ? "the next round of the loop"
                                                                   : NULL});
    bool is_cited = false;
    for (size_t i = 0; culprit && i < finding->site_count; i++)
        is_cited |= finding->sites[i].line == (int)culprit->line;
    if (diagnosis->culprit_label && !is_cited)
        finding_label(finding, diagnosis->culprit, "%s", diagnosis->culprit_label);
}

void race_describe(Finding *finding, const RaceSample *sample, const ThreadAccess sides[2],
                   const Diagnosis *diagnosis, const Handover *handover)
{
    const Collision *collision = &sample->collision;
    const CheckedLaunch *launch = sides[0].launch;
    finding_set_object(finding, &sample->allocation, (int64_t)collision->offset, collision->size);
    add_party(finding, launch, &collision->earlier, diagnosis->rounds[0]);
    add_party(finding, launch, &collision->later, diagnosis->rounds[1]);
    finding->between = sample->span;
    if (!time_is_async(collision->earlier.time) && !collision->lacks_proxy_fence) {
        finding->replay_key = replay_key(finding, launch, sample);
        add_last_sync(finding, sample, sides);
    }
    if (handover->signal)
        add_chain(finding, collision, sides, handover);
    set_cause(finding, sides, diagnosis);
    set_message(finding, collision);
}
