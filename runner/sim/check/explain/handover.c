#include "sim/check/explain/handover.h"

#include "sim/check/release.h"

#include <stdlib.h>

// The search is bounded: a lock that many threads wait for fills the log with attempts.
enum { EVENTS_KEPT = 4096, OBSERVATIONS_TRIED = 32, SIGNALS_TRIED = 16 };

typedef LIST(const SyncEvent *) Events;

typedef struct {
    const ThreadAccess *from, *to;
    Events giving, taking; // of the two blocks, in the log's order
    Scope needed;
} Search;

static bool is_in_shared_memory(uint64_t address)
{
    return address - SHARED_WINDOW <= UINT32_MAX;
}

static bool by_one_thread(const SyncEvent *a, const SyncEvent *b)
{
    return a->actor == b->actor && a->lanes & b->lanes;
}

static bool can_carry(const Search *search, const SyncEvent *event, uint64_t data)
{
    if (event->kind >= SYNC_FENCE)
        return event->kind == SYNC_FENCE;
    return event->address / 4 != data / 4 &&
           (search->needed <= SCOPE_CLUSTER || !is_in_shared_memory(event->address));
}

// Keeps the events nearest to the two accesses.
static Search search_begin(const ThreadAccess *from, const ThreadAccess *to, uint64_t data)
{
    Search search = {from, to, .needed = scope_between(from->launch, from->actor, to->actor)};
    size_t before = 0, taking = 0;
    for (const SyncEvent *event = log_begin(from->launch); event < log_end(from->launch); event++) {
        bool carries = can_carry(&search, event, data);
        before += carries && is_by_block(event, from) && !event_follows(event, from);
        taking += carries && event_precedes(event, to);
    }
    for (const SyncEvent *event = log_begin(from->launch); event < log_end(from->launch); event++) {
        if (!can_carry(&search, event, data))
            continue;
        bool is_near = is_by_block(event, from) &&
                       (event_follows(event, from) ? search.giving.count < (size_t)2 * EVENTS_KEPT
                                                   : before-- <= EVENTS_KEPT);
        if (is_near)
            *LIST_ADD(search.giving) = event;
        if (event_precedes(event, to) && taking-- <= EVENTS_KEPT)
            *LIST_ADD(search.taking) = event;
    }
    return search;
}

static HandoverSide better(const Search *search, HandoverSide best, const SyncEvent *event, bool is_borrowed)
{
    HandoverSide side = {event, .is_borrowed = is_borrowed, .is_narrow = event->scope < search->needed};
    return !best.event || 2 * side.is_narrow + side.is_borrowed < 2 * best.is_narrow + best.is_borrowed
               ? side
               : best;
}

// The fence, as far as the thread of `event` takes part in it.
static SyncEvent part_of(const SyncEvent *fence, const SyncEvent *event)
{
    SyncEvent part = *fence;
    part.lanes &= event->lanes;
    return part;
}

static bool can_borrow(const SyncEvent *fence, const ThreadAccess *side)
{
    return fence->is_sc && is_by_thread(fence, side);
}

static HandoverSide find_release(const Search *search, const SyncEvent *signal)
{
    HandoverSide best = {0};
    if (order_releases(signal->order))
        best = better(search, best, signal, false);
    for (size_t i = 0; i < search->giving.count && search->giving.items[i] < signal; i++) {
        const SyncEvent *fence = search->giving.items[i], own = part_of(fence, signal);
        if (fence->kind != SYNC_FENCE || !order_releases(fence->order) || !event_follows(fence, search->from))
            continue;
        bool is_own = by_one_thread(fence, signal) && event_follows(&own, search->from);
        if (is_own || (can_borrow(fence, search->from) && event_shares_interval(fence, search->from)))
            best = better(search, best, fence, !is_own);
    }
    return best;
}

static HandoverSide find_acquire(const Search *search, const SyncEvent *observation)
{
    HandoverSide best = {0};
    if (order_acquires(observation->order))
        best = better(search, best, observation, false);
    for (size_t i = search->taking.count; i-- > 0 && search->taking.items[i] > observation;) {
        const SyncEvent *fence = search->taking.items[i], own = part_of(fence, observation);
        if (fence->kind != SYNC_FENCE || !order_acquires(fence->order))
            continue;
        bool is_own = by_one_thread(fence, observation) && event_precedes(&own, search->to);
        if (is_own || (can_borrow(fence, search->to) && event_shares_interval(fence, search->to)))
            best = better(search, best, fence, !is_own);
    }
    return best;
}

unsigned handover_gaps(const Handover *handover)
{
    const HandoverSide *release = &handover->release, *acquire = &handover->acquire;
    bool is_narrow = release->is_narrow || acquire->is_narrow || handover->signal->scope < handover->needed ||
                     handover->observation->scope < handover->needed;
    return 2 * !release->event + 2 * !acquire->event + is_narrow;
}

// A borrowed fence works only with another fence.sc.
static void drop_unmatched(HandoverSide *side, const HandoverSide *other)
{
    if (side->is_borrowed && other->event && !other->event->is_sc)
        *side = (HandoverSide){0};
}

// A stale read comes after a write in the log without having seen it.
static bool missed(const SyncEvent *observation, const SyncEvent *signal)
{
    if (observation->kind != SYNC_READ || signal->kind != SYNC_STORE || observation->value == signal->value)
        return false;
    for (const SyncEvent *event = signal + 1; event < observation; event++)
        if (event_writes(event) && event->address == signal->address)
            return false;
    return true;
}

// Whether a write could be the signal that is sought, given a read that saw it.
typedef bool SignalTest(const Search *search, const SyncEvent *signal, const SyncEvent *observation);

static void try_signals(const Search *search, const SyncEvent *observation, SignalTest *fits, Handover *best)
{
    HandoverSide acquire = find_acquire(search, observation);
    for (size_t i = 0, tried = 0;
         i < search->giving.count && search->giving.items[i] < observation && tried < SIGNALS_TRIED; i++) {
        const SyncEvent *signal = search->giving.items[i];
        if (!event_writes(signal) || signal->address != observation->address ||
            by_one_thread(signal, observation) || !fits(search, signal, observation) ||
            missed(observation, signal))
            continue;
        tried++;
        Handover handover = {signal, observation, find_release(search, signal), acquire, search->needed};
        drop_unmatched(&handover.release, &handover.acquire);
        drop_unmatched(&handover.acquire, &handover.release);
        if (!best->signal || handover_gaps(&handover) < handover_gaps(best))
            *best = handover;
    }
}

static Handover find(const ThreadAccess *from, const ThreadAccess *to, uint64_t data, SignalTest *fits)
{
    Search search = search_begin(from, to, data);
    Handover best = {0};
    for (size_t i = search.taking.count, tried = 0; i-- > 0 && tried < OBSERVATIONS_TRIED;) {
        if (!event_observes(search.taking.items[i]))
            continue;
        tried++;
        try_signals(&search, search.taking.items[i], fits, &best);
    }
    free(search.giving.items);
    free(search.taking.items);
    return best;
}

// Within a block, an atomic whose result is only data, such as an index, is no attempt at a handover.
static bool follows_access(const Search *search, const SyncEvent *signal, const SyncEvent *observation)
{
    return event_follows(signal, search->from) &&
           (search->needed != SCOPE_CTA || site_flow(observation->site) & FLOW_BRANCH);
}

Handover handover_between(const ThreadAccess *from, const ThreadAccess *to, uint64_t data)
{
    return find(from, to, data, follows_access);
}

// Whether one thread gives the signal for its whole block, and the other block waits or draws a ticket as
// one.
static bool speaks_for_block(const Search *search, const SyncEvent *signal, const SyncEvent *observation)
{
    if (search->needed == SCOPE_CTA || is_by_thread(signal, search->from) ||
        !event_shares_interval(signal, search->from) || event_follows(signal, search->from) ||
        (!event_waits(observation) && is_by_thread(observation, search->to)))
        return false;
    for (size_t i = 0; i < search->giving.count; i++) {
        const SyncEvent *other = search->giving.items[i];
        if (other->site == signal->site && event_shares_interval(other, search->from) &&
            (other->actor != signal->actor || other->lanes != (signal->lanes & -signal->lanes)))
            return false;
    }
    return true;
}

Handover handover_without_barrier(const ThreadAccess *from, const ThreadAccess *to, uint64_t data)
{
    return from->launch->log.has_other_barriers ? (Handover){0} : find(from, to, data, speaks_for_block);
}

// A signal with a wait after it belongs to an earlier step, such as the last round's grid-wide barrier.
static bool comes_before_access(const Search *search, const SyncEvent *signal, const SyncEvent *observation)
{
    if (!event_precedes(signal, search->from) || event_waits(signal) || !event_waits(observation))
        return false;
    for (size_t i = 0; i < search->giving.count; i++) {
        const SyncEvent *wait = search->giving.items[i];
        if (wait > signal && event_waits(wait) && event_precedes(wait, search->from))
            return false;
    }
    return true;
}

Handover handover_too_early(const ThreadAccess *from, const ThreadAccess *to, uint64_t data)
{
    return find(from, to, data, comes_before_access);
}

bool barrier_adjoins_wait(const CheckedLaunch *launch, const SyncEvent *barrier)
{
    bool has_waited = false;
    for (const SyncEvent *event = log_begin(launch); event < log_end(launch); event++) {
        if (event->actor - barrier->actor >= launch->warps_per_block || event == barrier)
            continue;
        if (event->kind == SYNC_BLOCK_BARRIER && event > barrier)
            break;
        if (event->kind == SYNC_BLOCK_BARRIER)
            has_waited = false;
        else
            has_waited |= event_waits(event) && !is_in_shared_memory(event->address);
    }
    return has_waited;
}

const SyncEvent *last_wait_before(const ThreadAccess *side)
{
    const SyncEvent *last = NULL;
    for (const SyncEvent *event = log_begin(side->launch); event < log_end(side->launch); event++)
        if (event_precedes(event, side) && event_waits(event) &&
            (!last || is_by_thread(event, side) || !is_by_thread(last, side)))
            last = event;
    return last;
}

static bool at_one_line(SiteId a, SiteId b)
{
    const SourceLine *first = site_user_line(a), *second = site_user_line(b);
    return first && second && first->line == second->line && site_instruction(a) == site_instruction(b);
}

// A word is a lock if the atomic that threads wait with can change it, and another statement changes it back.
const SyncEvent *lock_not_taken(const ThreadAccess *side, const ThreadAccess *other)
{
    const SyncEvent *attempt = last_wait_before(side), *others = last_wait_before(other);
    if (!attempt || !others || attempt->kind != SYNC_READ || !at_one_line(attempt->site, others->site) ||
        (attempt == others && !(is_by_thread(attempt, side) && is_by_thread(attempt, other))))
        return NULL;
    bool is_taken = false, is_given_back = false;
    for (const SyncEvent *event = log_begin(side->launch); event < log_end(side->launch); event++)
        if (event->address == attempt->address && event_writes(event))
            *(at_one_line(event->site, attempt->site) ? &is_taken : &is_given_back) = true;
    return is_taken && is_given_back ? attempt : NULL;
}

static const SyncEvent *last_ticket_before(const ThreadAccess *side)
{
    const SyncEvent *last = NULL;
    for (const SyncEvent *event = log_begin(side->launch); event < log_end(side->launch); event++)
        if (event->kind == SYNC_UPDATE && is_by_thread(event, side) && event->time <= side->time &&
            site_flow(event->site) & FLOW_ESCAPES)
            last = event;
    return last;
}

const SyncEvent *repeated_ticket(const ThreadAccess *a, const ThreadAccess *b)
{
    const SyncEvent *first = last_ticket_before(a), *second = last_ticket_before(b);
    if (!first || !second || first == second || first->site != second->site ||
        first->address != second->address || first->value != second->value ||
        (is_in_shared_memory(first->address) && a->block != b->block))
        return NULL;
    for (const SyncEvent *event = first < second ? first : second; event < first || event < second; event++)
        if (event_writes(event) && event->address == first->address && event->site != first->site)
            return NULL;
    return first;
}
