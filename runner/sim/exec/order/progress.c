#include "sim/exec/order/progress.h"

#include "sim/exec/order/thread_state.h"

#include <stdlib.h>
#include <string.h>

enum {
    // Branches are watched for a while each time that the work since a thread ended has doubled.
    FIRST_WATCHED_WORK = 1 << 20,
    WATCHED_ROUNDS = 2 * STATES_REMEMBERED,
    MOST_WATCHED_WORDS = 1 << 14,
};

// What the branches of a launch have been shown.
typedef struct BranchWatch {
    Livelock livelock;
    Table values;  // by address: a hash of the last value that a load gave to a branch
    uint64_t news; // how often that was a new one
    unsigned rounds;
} BranchWatch;

static void note_access(const AccessEvent *event)
{
    Launch *launch = event->source.warp->block->launch;
    BranchWatch *watch = launch->progress.branches;
    if (!progress_is_watched(launch) || event->kind == ACCESS_STORE)
        return;
    unsigned flow = site_flow(event->source.site);
    launch->progress.has_waited |= flow & FLOW_LOOP_EXIT || (flow && event->order != ORDER_WEAK);
    if (!watch || !(flow & FLOW_BRANCH))
        return;
    EACH_LANE (lane, event->source.lanes) {
        uint64_t hash = 1;
        for (size_t at = 0; at < event->size; at++)
            hash = hash_mix(hash, event->allocation->bytes[event->offsets[lane] + at]);
        void **last = table_slot(&watch->values, (uintptr_t)event->allocation, event->offsets[lane]);
        watch->news += *last != (void *)(uintptr_t)hash;
        *last = (void *)(uintptr_t)hash;
    }
}

static void note_mbarrier(const MbarrierEvent *event)
{
    LaunchProgress *progress = &event->source.warp->block->launch->progress;
    progress->has_waited |= !event->arrives;
    if (progress->branches)
        progress->branches->news += event->arrives;
}

// Most runs never need it.
static void add_observer(void)
{
    static const Observer OBSERVER = {.access = note_access, .mbarrier = note_mbarrier};
    static bool is_added;
    if (!is_added)
        events_add_observer(&OBSERVER);
    is_added = true;
}

static void keep_value(void *value)
{
    (void)value;
}

void progress_free(Launch *launch)
{
    if (launch->progress.branches)
        table_free(&launch->progress.branches->values, keep_value);
    free(launch->progress.branches);
    launch->progress.branches = NULL;
}

bool progress_is_watched(const Launch *launch)
{
    return launch->progress.idle.rounds || launch->progress.branches;
}

static uint64_t warp_state(Warp *warp, StatePart part)
{
    uint64_t groups = 0;
    for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        Step step = group_step(warp, group);
        groups += hash_mix(hash_mix(thread_state(&step, part), group->lanes), group->state);
    }
    return hash_mix(hash_mix(hash_mix(warp->checked->actor, warp->slices_used), warp->last_clock), groups);
}

void progress_note_turn(Warp *warp)
{
    LaunchProgress *progress = &warp->block->launch->progress;
    if (!livelock_wants_state(&progress->idle))
        return;
    uint64_t hash = warp_state(warp, STATE_LIVE);
    progress->state ^= warp->state_hash ^ hash;
    warp->state_hash = hash;
}

static uint64_t control_state(const Launch *launch)
{
    uint64_t hash = 1;
    for (size_t b = 0; b < launch->resident.count; b++)
        for (uint32_t w = 0; w < launch->checked->warps_per_block; w++)
            hash = hash_mix(hash, warp_state(&launch->resident.items[b]->warps[w], STATE_CONTROL));
    return hash;
}

static SiteId running_site(const Launch *launch)
{
    for (size_t b = 0; b < launch->resident.count; b++)
        for (uint32_t w = 0; w < launch->checked->warps_per_block; w++) {
            Warp *warp = &launch->resident.items[b]->warps[w];
            for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++)
                if (group->state == GROUP_READY || group->state == GROUP_YIELDED) {
                    Step step = group_step(warp, group);
                    return step_site(&step);
                }
        }
    return NO_SITE;
}

static void stop_unless_waiting(const Launch *launch)
{
    if (!launch->progress.has_waited)
        stop_at_limit(
            running_site(launch),
            "Kernel %s never ends: its threads repeat this loop, and nothing that could end the loop "
            "changes.",
            launch->request.kernel->name);
}

static void watch_branches(Launch *launch, bool anything_ran)
{
    LaunchProgress *progress = &launch->progress;
    BranchWatch *watch = progress->branches;
    uint64_t state = livelock_wants_state(&watch->livelock) ? control_state(launch) : 0;
    livelock_end_round(&watch->livelock,
                       (Round){.changes = watch->news, .anything_ran = anything_ran, .state = state});
    if (watch->livelock.repeats) {
        stop_unless_waiting(launch);
        progress->stuck_at = device.changes;
    } else if (++watch->rounds > WATCHED_ROUNDS || watch->values.used > MOST_WATCHED_WORDS) {
        progress_free(launch);
        progress->next_watched_work = progress->work * 2;
    }
}

void progress_end_round(Launch *launch, bool anything_ran, uint64_t work)
{
    LaunchProgress *progress = &launch->progress;
    progress->stuck_at = 0;
    livelock_end_round(
        &progress->idle,
        (Round){device.changes, anything_ran, launch->polled && !launch->expired, work, progress->state | 1});
    if (progress->idle.repeats)
        stop_unless_waiting(launch);
    if (progress->idle.is_stuck)
        progress->stuck_at = device.changes;

    if (progress->lifetimes_seen != launch->lifetimes) {
        progress_free(launch);
        progress->lifetimes_seen = launch->lifetimes;
        progress->work = progress->next_watched_work = 0;
    }
    progress->work += work;
    if (progress->branches) {
        watch_branches(launch, anything_ran);
    } else if (progress->work > FIRST_WATCHED_WORK && progress->work > progress->next_watched_work) {
        progress->branches = sim_zeroed(sizeof(BranchWatch));
        progress->has_waited = false;
    }
    if (progress_is_watched(launch))
        add_observer();
    else
        progress->has_waited = false;
}

bool progress_is_stuck(const Launch *launch)
{
    return launch->progress.stuck_at && launch->progress.stuck_at == device.changes;
}
