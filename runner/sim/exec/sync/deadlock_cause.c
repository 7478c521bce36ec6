#include "sim/exec/sync/deadlock_cause.h"

#include "sim/alu/alu.h"
#include "sim/exec/memory/mbarrier.h"
#include "sim/exec/sync/waits.h"

enum { MOST_WAITS_SHOWN = 8 };

typedef struct {
    Warp *warp; // NULL if the thread has exited
    unsigned lane;
} LiveThread;

static bool swaps(SiteId site)
{
    const Instruction *in = site_instruction(site);
    return in->op == OP_ATOMIC && (alu_atomic_is_compare_and_swap(in) || alu_atomic_is_exchange(in));
}

static bool sets_value(SiteId site)
{
    return site_instruction(site)->op == OP_STORE || swaps(site);
}

// The write that took the lock, if the word is used as one: both threads swap it until they succeed.
static const WordWrite *lock_taken(const PolledWord *word)
{
    const WordWrite *write = word && swaps(word->site) ? last_write(word) : NULL;
    return write && swaps(write->site) && site_flow(write->site) & FLOW_BRANCH ? write : NULL;
}

static LiveThread writer_of(const Launch *launch, const WordWrite *write)
{
    for (size_t b = 0; b < launch->resident.count; b++) {
        Block *block = launch->resident.items[b];
        uint32_t index = write->actor - block->checked.first_actor;
        if (index < launch->checked->warps_per_block && block->warps[index].live >> write->lane & 1)
            return (LiveThread){&block->warps[index], write->lane};
    }
    return (LiveThread){0};
}

static const LaneGroup *group_of(LiveThread thread)
{
    const LaneGroup *group = thread.warp->groups;
    while (!(group->lanes >> thread.lane & 1))
        group++;
    return group;
}

static const PolledWord *awaited_word(LiveThread thread)
{
    return thread.warp && group_spins(group_of(thread)) ? polled_word(thread.warp, thread.lane) : NULL;
}

// The thread that holds the lock that this one waits for, if that holder waits for a lock too.
static LiveThread next_waiting_holder(LiveThread thread)
{
    const WordWrite *taken = lock_taken(awaited_word(thread));
    LiveThread holder = taken ? writer_of(thread.warp->block->launch, taken) : (LiveThread){0};
    return lock_taken(awaited_word(holder)) ? holder : (LiveThread){0};
}

static bool same_thread(LiveThread a, LiveThread b)
{
    return a.warp == b.warp && a.lane == b.lane;
}

// Follows the holders to the last one that waits for a lock, or to one on a cycle (Floyd's method).
static LiveThread follow_holders(LiveThread start)
{
    LiveThread slow = start, fast = start;
    do {
        for (int steps = 0; steps < 2; steps++) {
            LiveThread next = next_waiting_holder(fast);
            if (!next.warp)
                return fast;
            fast = next;
        }
        slow = next_waiting_holder(slow);
    } while (!same_thread(slow, fast));
    return fast;
}

static const char *spell_bits(Finding *finding, const PolledWord *word, uint64_t bits)
{
    char text[48];
    memory_spell_bits(word->allocation, word->offset, word->size, bits, text, sizeof text);
    return finding_text(finding, "%s", text);
}

static const FindingWait *add_wait(Finding *finding, LiveThread thread)
{
    const PolledWord *word = awaited_word(thread);
    const WordWrite *write = last_write(word);
    char element[200];
    ThreadName writer;
    memory_spell_element(word->allocation, (int64_t)word->offset, word->size, element, sizeof element);
    if (write)
        check_spell_thread(write->launch, write->actor, write->lane, writer.text, sizeof writer.text);
    FindingWait *wait = FINDING_APPEND(finding, finding->waits, finding->wait_count);
    *wait = (FindingWait){
        .who = finding_text(finding, "%s", thread_name(thread.warp, 1U << thread.lane).text),
        .site = finding_site(finding, word->site),
        .word = finding_text(finding, "%s", element),
        .value = spell_bits(finding, word, word->bits),
        .writer = write ? finding_text(finding, "%s", writer.text) : NULL,
        .written_at = write ? finding_site(finding, write->site) : NULL,
        .is_lock = lock_taken(word),
    };
    if (!finding->object)
        finding_set_object(finding, word->allocation, (int64_t)word->offset, word->size);
    return wait;
}

static Cause cause_about(CauseId id, const FindingWait *wait)
{
    return (Cause){id, .who = wait->who, .other = wait->writer, .what = wait->word,
                   .line = wait->written_at ? wait->written_at->line : 0};
}

static void explain_cycle(Finding *finding, LiveThread first)
{
    const char *story = "";
    int64_t length = 0;
    LiveThread thread = first;
    do {
        if (length++ < MOST_WAITS_SHOWN) {
            const FindingWait *wait = add_wait(finding, thread);
            story = finding_text(finding, "%s%s%s waits for %s, which %s holds", story, *story ? "; " : "",
                                 wait->who, wait->word, wait->writer);
        }
        thread = next_waiting_holder(thread);
    } while (!same_thread(thread, first));
    finding_set_cause(finding, length == 1
                                   ? cause_about(CAUSE_LOCK_TAKEN_TWICE, finding->waits)
                                   : (Cause){CAUSE_LOCK_ORDER_CYCLE, .number = length, .detail = story});
}

static bool explain_lock(Finding *finding, LiveThread waiter)
{
    waiter = follow_holders(waiter);
    if (next_waiting_holder(waiter).warp) {
        explain_cycle(finding, waiter);
        return true;
    }
    const WordWrite *taken = lock_taken(awaited_word(waiter));
    LiveThread holder = writer_of(waiter.warp->block->launch, taken);
    if (holder.warp && group_spins(group_of(holder)))
        return false;
    const FindingWait *wait = add_wait(finding, waiter);
    finding_set_cause(finding,
                      cause_about(holder.warp ? CAUSE_LOCK_HELD_AT_BARRIER : CAUSE_LOCK_NOT_RELEASED, wait));
    return true;
}

static void explain_poll(Finding *finding, LiveThread waiter)
{
    const PolledWord *word = awaited_word(waiter);
    if (!word) {
        finding_set_cause(finding, (Cause){.id = CAUSE_POLLED_WORD_NEVER_WRITTEN});
        return;
    }
    const WordWrite *write = last_write(word);
    const FindingWait *wait = add_wait(finding, waiter);
    Cause cause = cause_about(CAUSE_POLLED_WORD_NEVER_WRITTEN, wait);
    cause.detail = wait->value;
    if (word->is_mbarrier) {
        cause.id = CAUSE_MBARRIER_LACKS_ARRIVALS;
        cause.number = (Mbarrier){.bits = word->bits}.pending;
        finding->wait_count = 0; // its bits mean nothing to the user
    } else if (write && write->replaces_known_value && !wait->is_lock &&
               (sets_value(write->site) || sets_value(write->replaced_site))) {
        cause.id = CAUSE_POLLED_WORD_OVERWRITTEN;
        cause.call = spell_bits(finding, word, write->replaced_bits);
        finding_label(finding, write->site, "%s changes %s from %s to %s", wait->writer, wait->word,
                      cause.call, wait->value);
    }
    finding_set_cause(finding, cause);
}

void explain_spin(Finding *finding, const Step *waiting)
{
    const Launch *launch = step_launch(waiting);
    LiveThread waiter = {waiting->warp, __builtin_ctz(waiting->lanes)};
    if (lock_taken(awaited_word(waiter)) && explain_lock(finding, waiter))
        return;
    if (launch->blocks_started < launch->block_count)
        finding_set_cause(finding, (Cause){CAUSE_BLOCKS_NOT_RESIDENT, .number = (int64_t)launch->block_count,
                                           .limit = (int64_t)launch->resident_limit});
    else
        explain_poll(finding, waiter);
}

static Cause mbarrier_mistake(const PolledWord *word)
{
    Mbarrier barrier = {.bits = word->bits};
    if (!barrier.pending && barrier.pending_bytes > 0)
        return (Cause){CAUSE_MBARRIER_LACKS_BYTES, .number = barrier.pending_bytes};
    if (!barrier.pending && barrier.pending_bytes < 0)
        return (Cause){CAUSE_MBARRIER_SURPLUS_BYTES, .number = -(int64_t)barrier.pending_bytes};
    if (site_instruction(word->site)->mode == MBARRIER_TEST_PARITY && phase_went_unawaited(word))
        return (Cause){CAUSE_MBARRIER_PHASE_MISSED, .number = barrier.phase % 2};
    return (Cause){0};
}

// In a pipeline, one such mistake leaves the other barriers short of arrivals.
static bool explain_mbarrier_of(Finding *finding, LiveThread thread)
{
    const PolledWord *word = awaited_word(thread);
    Cause cause = word && word->is_mbarrier ? mbarrier_mistake(word) : (Cause){0};
    if (!cause.id)
        return false;
    const FindingWait *wait = add_wait(finding, thread);
    cause.who = wait->who;
    cause.what = wait->word;
    cause.line = wait->site ? wait->site->line : 0;
    finding->wait_count = 0;
    finding_set_cause(finding, cause);
    return true;
}

bool explain_mbarrier_wait(Finding *finding, const Launch *launch)
{
    for (size_t b = 0; b < launch->resident.count; b++)
        for (uint32_t w = 0; w < launch->checked->warps_per_block; w++) {
            Warp *warp = &launch->resident.items[b]->warps[w];
            EACH_LANE (lane, warp->live)
                if (explain_mbarrier_of(finding, (LiveThread){warp, lane}))
                    return true;
        }
    return false;
}

void explain_barrier_wait(Finding *finding, const Step *waiting)
{
    const Block *block = waiting->warp->block;
    unsigned number =
        group_of((LiveThread){waiting->warp, __builtin_ctz(waiting->lanes)})->awaits % BARRIER_COUNT;
    const Barrier *barrier = &block->barriers[number];
    const char *count = finding_text(finding, "%u of the %u warps that it needs", barrier->arrived,
                                     barrier->expected ? barrier->expected : block->live_warps);
    finding_set_cause(finding, (Cause){CAUSE_BARRIER_LACKS_THREADS, .number = number, .detail = count});
}
