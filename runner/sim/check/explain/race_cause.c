#include "sim/check/explain/race_cause.h"

#include "sim/check/explain/code_order.h"

// Evidence of what the programmer meant outranks its absence. A handover by ticket is the exception: the
// threads may have drawn their tickets in that order by chance.
enum {
    RANK_UNEXPLAINED,
    RANK_TICKET_HANDOVER, // plus its gaps, as for the other handover
    RANK_NO_ORDER = RANK_TICKET_HANDOVER + 8,
    RANK_SAME_ELEMENT,
    RANK_UPDATE,
    RANK_WAIT_HANDOVER,
    RANK_EARLY_SIGNAL = RANK_WAIT_HANDOVER + 8,
    RANK_CERTAIN,
};

typedef struct {
    const RaceSample *sample;
    const Record *earlier, *later;
    const ThreadAccess *sides;
    const CheckedLaunch *launch;
    uint64_t address;
    Handover *handover;
    Diagnosis diagnosis;
} Inquiry;

static bool conclude(Inquiry *inquiry, CauseId cause, unsigned rank)
{
    inquiry->diagnosis.cause = cause;
    inquiry->diagnosis.rank = rank;
    return true;
}

static void blame(Inquiry *inquiry, SiteId culprit, const char *label)
{
    inquiry->diagnosis.culprit = culprit;
    inquiry->diagnosis.culprit_label = label;
}

static void blame_scope(Inquiry *inquiry, SiteId culprit, Scope scope)
{
    blame(inquiry, culprit, scope == SCOPE_CTA ? "has block scope" : "has cluster scope");
    inquiry->diagnosis.detail = scope == SCOPE_CTA ? "block" : "cluster";
}

static bool is_op(const Record *record, Opcode op)
{
    return site_instruction(record_site(record))->op == op;
}

static bool sets_up_mbarrier(const Record *record)
{
    return is_op(record, OP_MBARRIER) && site_instruction(record_site(record))->mode == MBARRIER_INIT;
}

static bool at_one_line(SiteId a, SiteId b)
{
    const SourceLine *first = site_user_line(a), *second = site_user_line(b);
    return first && second && first->line == second->line;
}

static bool by_kind_of_access(Inquiry *inquiry)
{
    const Record *earlier = inquiry->earlier, *later = inquiry->later;
    if (inquiry->sample->collision.lacks_proxy_fence)
        return conclude(inquiry, CAUSE_MISSING_PROXY_FENCE, RANK_CERTAIN);
    if (time_is_async(earlier->time))
        return conclude(inquiry,
                        is_op(earlier, OP_MATRIX) ? CAUSE_WGMMA_OPERAND_OVERWRITTEN : CAUSE_ASYNC_NOT_AWAITED,
                        RANK_CERTAIN);
    if (record_proxy(later) == PROXY_READ_ONLY && earlier->what & WHAT_WRITES)
        return conclude(inquiry, CAUSE_READ_ONLY_CACHE, RANK_CERTAIN);
    if (is_op(earlier, OP_ASYNC_COPY) || is_op(later, OP_ASYNC_COPY))
        return conclude(inquiry, CAUSE_ASYNC_COPY_IN_FLIGHT, RANK_CERTAIN);
    if (!record_is_atomic(earlier) || !record_is_atomic(later))
        return false;
    if (record_size(earlier) != record_size(later))
        return conclude(inquiry, CAUSE_ATOMIC_SIZES_DIFFER, RANK_CERTAIN);
    const Record *narrower = record_scope(later) <= record_scope(earlier) ? later : earlier;
    blame_scope(inquiry, record_site(narrower), record_scope(narrower));
    return conclude(inquiry, CAUSE_SCOPE_TOO_NARROW, RANK_CERTAIN);
}

static bool by_counter(Inquiry *inquiry)
{
    const ThreadAccess *sides = inquiry->sides;
    const SyncEvent *ticket =
        sides[0].writes && sides[1].writes ? repeated_ticket(&sides[0], &sides[1]) : NULL;
    if (!ticket)
        return false;
    blame(inquiry, ticket->site, "gives both threads the same number");
    return conclude(inquiry, CAUSE_COUNTER_WRAPS, RANK_CERTAIN);
}

static bool by_lock(Inquiry *inquiry)
{
    const ThreadAccess *sides = inquiry->sides;
    const SyncEvent *attempt = lock_not_taken(&sides[1], &sides[0]);
    if (!attempt && !(attempt = lock_not_taken(&sides[0], &sides[1])))
        return false;
    blame(inquiry, attempt->site, "a thread leaves this loop without the lock");
    return conclude(inquiry, CAUSE_LOCK_EXCLUDES_NOBODY, RANK_CERTAIN);
}

// The narrow fence or atomic, if there is one.
static const SyncEvent *too_narrow(const Handover *handover)
{
    const SyncEvent *steps[] = {handover->release.event, handover->signal, handover->observation,
                                handover->acquire.event};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (steps[i] && steps[i]->scope < handover->needed)
            return steps[i];
    return NULL;
}

static bool by_handover(Inquiry *inquiry)
{
    const ThreadAccess *sides = inquiry->sides;
    Handover handover = handover_between(&sides[0], &sides[1], inquiry->address);
    // Threads that do the same to one element and also draw tickets are not handing it over; a lock is.
    bool is_symmetric = inquiry->sample->is_update || sides[0].site == sides[1].site;
    if (!handover.signal || (is_symmetric && handover.signal->site == handover.observation->site))
        return false;
    unsigned gaps = handover_gaps(&handover);
    if (!gaps)
        return conclude(inquiry, CAUSE_MISSING_ORDER, RANK_UNEXPLAINED);
    *inquiry->handover = handover;
    unsigned rank = gaps + (event_waits(handover.observation) ? RANK_WAIT_HANDOVER : RANK_TICKET_HANDOVER);
    if (handover.release.event && handover.acquire.event) {
        blame_scope(inquiry, too_narrow(&handover)->site, too_narrow(&handover)->scope);
        return conclude(inquiry, CAUSE_SCOPE_TOO_NARROW, rank);
    }
    if (handover.release.event) {
        blame(inquiry, handover.observation->site, "reads the signal, with no acquire");
        return conclude(inquiry, CAUSE_MISSING_ACQUIRE, rank);
    }
    blame(inquiry, handover.signal->site, "gives the signal, with no release");
    return conclude(inquiry, handover.acquire.event ? CAUSE_MISSING_RELEASE : CAUSE_MISSING_FENCES, rank);
}

// Either access can be the one that the signal should have waited for.
static bool by_early_signal(Inquiry *inquiry)
{
    for (int from = 0; from < 2; from++) {
        const ThreadAccess *giver = &inquiry->sides[from], *taker = &inquiry->sides[!from];
        const SyncEvent *signal = handover_without_barrier(giver, taker, inquiry->address).signal;
        if (signal) {
            blame(inquiry, signal->site, "one thread gives the signal for its whole block");
            return conclude(inquiry, CAUSE_SIGNAL_BEFORE_BARRIER, RANK_EARLY_SIGNAL);
        }
        if ((signal = handover_too_early(giver, taker, inquiry->address).signal)) {
            blame(inquiry, signal->site, "gives the signal too early");
            return conclude(inquiry, CAUSE_SIGNAL_BEFORE_ACCESS, RANK_EARLY_SIGNAL);
        }
    }
    return false;
}

static bool has_used_atomically(const ThreadAccess *side, uint64_t address)
{
    for (const SyncEvent *event = log_begin(side->launch); event < log_end(side->launch); event++)
        if (event->kind < SYNC_FENCE && event->address / 4 == address / 4 && is_by_thread(event, side) &&
            event->time <= side->time)
            return true;
    return false;
}

// A plain store that sets up a word before others use it atomically needs a barrier; this is about the rest.
static bool by_plain_use_of_atomic(Inquiry *inquiry)
{
    if (record_is_atomic(inquiry->earlier) == record_is_atomic(inquiry->later))
        return false;
    const ThreadAccess *plain = &inquiry->sides[record_is_atomic(inquiry->earlier)];
    bool polls = !plain->writes && site_flow(plain->site) & FLOW_LOOP_EXIT && !inquiry->launch->has_barrier;
    return (polls || (plain->writes && has_used_atomically(plain, inquiry->address))) &&
           conclude(inquiry, CAUSE_ATOMIC_AND_PLAIN, RANK_UPDATE);
}

static bool by_shared_element(Inquiry *inquiry)
{
    const ThreadAccess *sides = inquiry->sides;
    if (inquiry->sample->is_update)
        return conclude(inquiry, CAUSE_UPDATE_NOT_ATOMIC, RANK_UPDATE);
    if (!sides[0].writes || !sides[1].writes)
        return false;
    if (sides[0].site == sides[1].site)
        return conclude(inquiry, CAUSE_SAME_ELEMENT, RANK_SAME_ELEMENT);
    const PtxVariable *variable = inquiry->sample->allocation.variable;
    return variable && variable->is_dynamic && inquiry->launch->dynamic_arrays > 1 &&
           conclude(inquiry, CAUSE_OVERLAPPING_SHARED_ARRAYS, RANK_SAME_ELEMENT);
}

static bool by_volatile(Inquiry *inquiry)
{
    return record_is_volatile(inquiry->earlier) && record_is_volatile(inquiry->later) &&
           conclude(inquiry, CAUSE_VOLATILE_IS_NO_BARRIER, RANK_NO_ORDER);
}

static bool within_cluster(Inquiry *inquiry)
{
    return inquiry->sample->span == SPAN_BLOCKS && inquiry->sample->allocation.kind == MEMORY_SHARED &&
           conclude(inquiry, CAUSE_MISSING_CLUSTER_BARRIER, RANK_NO_ORDER);
}

// Without the whole log, the absence of a handover proves nothing.
static bool by_full_log(Inquiry *inquiry)
{
    const SyncLog *log = &inquiry->launch->log;
    return (log->is_full || log->has_other_barriers) && inquiry->launch->has_release &&
           inquiry->sample->span == SPAN_BLOCKS && conclude(inquiry, CAUSE_MISSING_ORDER, RANK_UNEXPLAINED);
}

// The second thread may have waited for the first through a third, which passed the signal on.
static bool waited_after_signal(const ThreadAccess sides[2])
{
    const SyncEvent *wait = last_wait_before(&sides[1]);
    for (const SyncEvent *event = log_begin(sides->launch); wait && event < wait; event++)
        if ((event->kind == SYNC_STORE || event->kind == SYNC_UPDATE) && is_by_block(event, &sides[0]) &&
            event->time > sides[0].time)
            return true;
    return false;
}

static bool between_blocks(Inquiry *inquiry)
{
    if (inquiry->sample->span != SPAN_BLOCKS)
        return false;
    const SyncEvent *barriers[] = {inquiry->sides[1].barrier_before, inquiry->sides[0].barrier_before};
    for (size_t i = 0; i < COUNT_OF(barriers); i++) {
        // It must be one that would have separated the two, had the threads been in one block.
        const SyncEvent *others = barriers[!i];
        if (barriers[i] && (!others || others->site != barriers[i]->site) &&
            !barrier_adjoins_wait(inquiry->launch, barriers[i])) {
            blame(inquiry, barriers[i]->site, "holds back only its own block");
            return conclude(inquiry, CAUSE_BLOCK_BARRIER_ONLY, RANK_NO_ORDER);
        }
    }
    bool has_atomic = record_is_atomic(inquiry->earlier) || record_is_atomic(inquiry->later);
    if (!has_atomic && waited_after_signal(inquiry->sides))
        return conclude(inquiry, CAUSE_MISSING_ORDER, RANK_NO_ORDER);
    return conclude(inquiry, has_atomic ? CAUSE_ATOMIC_AND_PLAIN : CAUSE_BLOCKS_UNORDERED, RANK_NO_ORDER);
}

// A fence that stands between the two accesses in the program.
static SiteId fence_between(const Inquiry *inquiry)
{
    const Diagnosis *diagnosis = &inquiry->diagnosis;
    for (const SyncEvent *event = log_begin(inquiry->launch); event < log_end(inquiry->launch); event++)
        if (event->kind == SYNC_FENCE && event_shares_interval(event, &inquiry->sides[1]) &&
            code_order_after(diagnosis->barrier, diagnosis->first, event->site) < 0 &&
            code_order_after(diagnosis->barrier, event->site, diagnosis->second) < 0)
            return event->site;
    return NO_SITE;
}

static bool within_block(Inquiry *inquiry)
{
    const ThreadAccess *sides = inquiry->sides;
    if (inquiry->sample->missed_barrier)
        return conclude(inquiry, CAUSE_EXITED_BEFORE_BARRIER, RANK_NO_ORDER);
    SiteId fence = fence_between(inquiry);
    if (fence) {
        blame(inquiry, fence, "makes no thread wait");
        return conclude(inquiry, CAUSE_FENCE_IS_NO_BARRIER, RANK_NO_ORDER);
    }
    // In a block of one warp, a race between lanes does not show that the code was written for a warp.
    bool knows_warps =
        inquiry->launch->warps_per_block > 1 || sides[1].warp_barrier_before || sides[1].warp_barrier_after;
    if (inquiry->sample->span == SPAN_LANES && knows_warps)
        return conclude(inquiry, CAUSE_MISSING_WARP_SYNC, RANK_NO_ORDER);
    const ThreadAccess *first = &sides[inquiry->diagnosis.first != sides[0].site];
    if (!first->writes && !share_loop_without_barrier(sides))
        return conclude(inquiry, CAUSE_OVERWRITTEN_TOO_SOON, RANK_NO_ORDER);
    bool both_store = sides[0].writes && sides[1].writes && !record_is_atomic(inquiry->earlier) &&
                      !record_is_atomic(inquiry->later);
    return conclude(inquiry, both_store ? CAUSE_UNORDERED_WRITES : CAUSE_MISSING_BARRIER, RANK_NO_ORDER);
}

Diagnosis race_diagnose(const RaceSample *sample, const ThreadAccess sides[2], Handover *handover)
{
    // The first that fits gives the cause. To add one: a test here, a line in finding/causes_race.def, a page
    // in content/causes/race and a scenario in tests/causes.
    static bool (*const tests[])(Inquiry *) = {
        by_kind_of_access, by_counter,  by_lock,        by_handover, by_early_signal, by_plain_use_of_atomic,
        by_shared_element, by_volatile, within_cluster, by_full_log, between_blocks,  within_block,
    };
    const Collision *collision = &sample->collision;
    *handover = (Handover){0};
    Inquiry inquiry = {sample,
                       &collision->earlier,
                       &collision->later,
                       sides,
                       sides[0].launch,
                       sample->allocation.address + collision->offset,
                       handover,
                       {0}};
    Diagnosis *diagnosis = &inquiry.diagnosis;
    diagnosis->barrier = sides[1].barrier_before ? sides[1].barrier_before->site : NO_SITE;
    bool in_order = code_order_after(diagnosis->barrier, sides[0].site, sides[1].site) <= 0;
    diagnosis->first = sides[!in_order].site;
    diagnosis->second = sides[in_order].site;
    diagnosis->address = inquiry.address;
    diagnosis->sets_up_mbarrier = sets_up_mbarrier(inquiry.earlier) || sets_up_mbarrier(inquiry.later);
    const SyncEvent *wait = last_wait_before(&sides[1]);
    diagnosis->awaited = wait ? wait->address : 0;
    if (!time_is_async(sides[0].time))
        loop_rounds(sides, diagnosis->rounds);
    for (size_t i = 0; !tests[i](&inquiry); i++)
        continue;
    return *diagnosis;
}

static bool needs_barrier(CauseId cause)
{
    return cause == CAUSE_MISSING_BARRIER || cause == CAUSE_OVERWRITTEN_TOO_SOON ||
           cause == CAUSE_UNORDERED_WRITES || cause == CAUSE_MISSING_WARP_SYNC ||
           cause == CAUSE_FENCE_IS_NO_BARRIER;
}

static bool one_barrier_serves_both(const Diagnosis *a, const Diagnosis *b)
{
    return a->barrier == b->barrier && code_order_after(a->barrier, a->first, b->second) < 0 &&
           code_order_after(a->barrier, b->first, a->second) < 0;
}

static bool share_a_line(const Diagnosis *a, const Diagnosis *b)
{
    return at_one_line(a->first, b->first) || at_one_line(a->first, b->second) ||
           at_one_line(a->second, b->first) || at_one_line(a->second, b->second);
}

bool diagnosis_leads_to(const Diagnosis *root, const Diagnosis *other)
{
    if (root->sets_up_mbarrier && !other->sets_up_mbarrier && root->cause == other->cause)
        return one_barrier_serves_both(root, other);
    return root->cause == CAUSE_ATOMIC_AND_PLAIN && other->cause != root->cause &&
           (other->awaited == root->address ||
            (other->address == root->address && share_a_line(root, other)));
}

bool diagnoses_share_remedy(const Diagnosis *a, const Diagnosis *b, bool same_variable)
{
    if (b->sets_up_mbarrier && !a->sets_up_mbarrier)
        return false;
    if (needs_barrier(a->cause) && needs_barrier(b->cause))
        return one_barrier_serves_both(a, b);
    if (a->cause != b->cause)
        return false;
    switch (a->cause) {
    case CAUSE_SCOPE_TOO_NARROW:
    case CAUSE_EXITED_BEFORE_BARRIER:
    case CAUSE_MISSING_PROXY_FENCE:
    case CAUSE_VOLATILE_IS_NO_BARRIER:
        return a->cause == CAUSE_SCOPE_TOO_NARROW || same_variable;
    default:
        return a->culprit ? at_one_line(a->culprit, b->culprit) : same_variable && share_a_line(a, b);
    }
}
