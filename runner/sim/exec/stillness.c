// Finds that a launch can never go on: nobody can run, or the whole launch comes back to a state that it has
// been in with memory unchanged, or its threads have done nothing but poll in vain for a very long time.
#include "sim/exec/machine.h"

enum {
    FIRST_PROBED_ROUND = 4,
    // For loops that count their tries or read the clock, and so never repeat a state.
    HOPELESS_POLLING_WORK = 20000000,
};

// Hashing is dear, so it covers a window of rounds each time that the stillness has doubled.
bool stillness_is_probing(const Launch *launch)
{
    uint64_t rounds = launch->stillness.rounds;
    return rounds >= FIRST_PROBED_ROUND &&
           (rounds < STATES_REMEMBERED ||
            rounds - (UINT64_C(1) << (63 - __builtin_clzll(rounds))) < STATES_REMEMBERED);
}

static uint64_t hash_lanes(uint64_t hash, const uint64_t row[WARP_SIZE], LaneMask lanes)
{
    EACH_LANE (lane, lanes)
        hash = hash_mix(hash, row[lane]);
    return hash;
}

void stillness_note_warp(Warp *warp)
{
    uint64_t hash = hash_mix(hash_mix(warp->checked->actor, warp->slices_used), warp->last_clock), groups = 0;
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        const Frame *frame = group->frame;
        uint64_t own = hash_mix(hash_mix(hash_mix((uintptr_t)frame, group->pc), group->lanes), group->state);
        for (uint32_t r = 0; r < frame->register_base + frame->function->register_count; r++)
            own = hash_lanes(own, warp->registers[r].lane, group->lanes);
        for (uint32_t r = 0; r < frame->local_base + frame->function->local_bytes / 8; r++)
            own = hash_lanes(own, warp->local[r].bits, group->lanes);
        groups += own;
    }
    hash = hash_mix(hash, groups);
    warp->block->launch->stillness.state_hash ^= warp->state_hash ^ hash;
    warp->state_hash = hash;
}

static bool state_repeats(Stillness *stillness)
{
    for (unsigned i = 0; i < stillness->state_count; i++)
        if (stillness->states[i] == stillness->state_hash)
            return true;
    if (stillness->state_count == STATES_REMEMBERED)
        stillness->state_count = 0;
    stillness->states[stillness->state_count++] = stillness->state_hash;
    return false;
}

static _Noreturn void stop_endless_loop(const Launch *launch)
{
    SiteId site = NO_SITE;
    const Block *block = launch->resident.items[0];
    for (Warp *warp = block->warps; warp < block->warps + launch->checked->warps_per_block; warp++)
        for (const Group *group = warp->groups; !site && group < warp->groups + warp->group_count; group++)
            if (group->state == GROUP_READY || group->state == GROUP_YIELDED) {
                Step step = group_step(warp, group);
                site = step_site(&step);
            }
    stop_at_limit(site, "Kernel %s never ends: its threads go round a loop in which nothing changes.",
                  launch->request.kernel->name);
}

void stillness_end_round(Launch *launch, bool anything_ran, uint64_t work)
{
    Stillness *stillness = &launch->stillness;
    if (stillness->changes_seen != device.changes) {
        stillness->changes_seen = device.changes;
        stillness->rounds = stillness->polling_work = stillness->state_count = 0;
        stillness->is_stuck = stillness->has_loaded = false;
        return;
    }
    bool repeats = anything_ran && stillness_is_probing(launch) && state_repeats(stillness);
    if (!stillness_is_probing(launch))
        stillness->state_count = 0;
    if (repeats && !stillness->has_loaded && !settings.replay_key)
        stop_endless_loop(launch);
    stillness->rounds++;
    stillness->polling_work = launch->polled && !launch->expired ? stillness->polling_work + work : 0;
    stillness->is_stuck = !anything_ran || repeats || stillness->polling_work > HOPELESS_POLLING_WORK;
}
