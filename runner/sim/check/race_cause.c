// Says which ordering is missing between two threads of a launch.
#include "sim/check/races.h"

static bool covers(const Clock *clock, const Record *record, uint32_t time)
{
    LaneMask named = record->lanes & -record->lanes;
    return clock && !lanes_beyond_clock(clock, record->actor, time, named);
}

// A thread of the later block that read a release of the earlier access, and has yet to acquire it.
static const LaneOrder *find_unacquired(const CheckedBlock *block, const Record *earlier)
{
    for (uint32_t w = 0; w < block->launch->warps_per_block; w++)
        for (unsigned lane = 0; block->warps[w].lanes && lane < WARP_SIZE; lane++)
            for (Scope scope = SCOPE_CTA; scope <= SCOPE_SYS; scope++)
                if (covers(block->warps[w].lanes[lane].awaiting[scope], earlier, earlier->time))
                    return &block->warps[w].lanes[lane];
    return NULL;
}

// Whether the later thread acquired from the earlier one, only not as far as the access.
static bool acquired_too_little(const Viewer *viewer, const Collision *collision)
{
    const CheckedWarp *warp = viewer->warp;
    const Clock *own = warp->lanes ? warp->lanes[__builtin_ctz(collision->later.lanes)].seen : NULL;
    return covers(own, &collision->earlier, 0) || (!in_viewers_block(viewer, collision->earlier.actor) &&
                                                   covers(warp->block->seen, &collision->earlier, 0));
}

static const char *cause_between_strong(const Record *earlier, const Record *later)
{
    if ((earlier->what | later->what) & WHAT_VOLATILE)
        return "volatile makes each access happen, but it does not make one thread wait for another.";
    if (record_size(earlier) != record_size(later))
        return "Atomics of different sizes on the same bytes are not atomic towards each other.";
    return "A block-scope atomic is atomic only within its block, and these threads are in different blocks.";
}

static const char *cause_in_signalling(const Viewer *viewer, const Collision *collision)
{
    unsigned tried = viewer->warp->block->launch->tried;
    bool across_blocks = !in_viewers_block(viewer, collision->earlier.actor);
    const LaneOrder *unacquired = find_unacquired(viewer->warp->block, &collision->earlier);
    if (unacquired && unacquired->fenced_since_read)
        return "The reader's fence has block scope, which is too narrow: the signal comes from another "
               "block.";
    if (unacquired)
        return "There is a fence or release on the writer's side only: the thread that sees the signal needs "
               "a "
               "fence or an acquire too. Well-known samples have this shape, but the memory model gives it "
               "no order.";
    if (across_blocks && tried & TRIED_NARROW_RELEASE)
        return "The fence or release has block scope, which is too narrow: these threads are in different "
               "blocks.";
    if (!(tried & (TRIED_ATOMIC_SIGNAL | TRIED_RELEASE)) ||
        (!across_blocks && viewer->warp->block->last_barrier))
        return NULL;
    if (tried & (TRIED_RELEASE | TRIED_NARROW_RELEASE))
        return acquired_too_little(viewer, collision)
                   ? "The later thread acquires, but the earlier one has "
                     "no fence or release between its access and "
                     "its signal."
                   : "No release that follows the first access is seen by an acquire that precedes the "
                     "second. A fence counts only in the thread that gives or reads the signal, and must "
                     "stand between that signal and any barrier.";
    if (tried & (TRIED_ACQUIRE | TRIED_FENCE))
        return "There is a fence or acquire on the reader's side only: the thread that gives the signal "
               "needs a fence "
               "or a release before it.";
    if (record_scope(&collision->earlier) || record_scope(&collision->later))
        return "An atomic is safe only against other atomics, and one of these accesses is plain.";
    return "Plain atomics are relaxed: each is indivisible, but they order no other access around them.";
}

static bool missed_the_barrier(const Viewer *viewer, const Record *earlier)
{
    return in_viewers_block(viewer, earlier->actor) && earlier->time < viewer->warp->block->floor;
}

static bool is_async_copy(const Record *record)
{
    return site_instruction(record_site(record))->op == OP_ASYNC_COPY;
}

const char *race_cause(const Viewer *viewer, const Collision *collision)
{
    const Record *earlier = &collision->earlier, *later = &collision->later;
    if (record_scope(earlier) && record_scope(later))
        return cause_between_strong(earlier, later);
    if (is_async_copy(earlier) || is_async_copy(later))
        return "An asynchronous copy goes on until its thread waits for it, and other threads need a barrier "
               "after that wait.";
    if (missed_the_barrier(viewer, earlier))
        return "The first thread exits without reaching the barrier, so the barrier does not cover its "
               "access.";
    const char *cause = cause_in_signalling(viewer, collision);
    if (cause)
        return cause;
    const CheckedBlock *block = viewer->warp->block;
    if (!in_viewers_block(viewer, earlier->actor))
        return block->last_barrier
                   ? "The threads are in different blocks, and a barrier holds back only its own block."
                   : "The threads are in different blocks, and nothing orders one block after another.";
    if (block->launch->tried & TRIED_FENCE)
        return "No barrier lies between the two accesses; a fence does not make any thread wait for another.";
    if (record_scope(earlier) || record_scope(later))
        return "No barrier lies between the two accesses, and an atomic is safe only against other atomics.";
    if (earlier->actor == later->actor)
        return "No barrier lies between the two accesses, and lanes of one warp need not run in step.";
    return "No barrier lies between the two accesses, so either thread can get there first.";
}
