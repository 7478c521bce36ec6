// Strong accesses are where the order of threads shows. Here lanes that poll give way, and drawn schedules
// switch.
#include "sim/alu/alu.h"
#include "sim/exec/access.h"

static void start_watching(const Batch *batch)
{
    Warp *warp = batch->step->warp;
    size_t offset = batch->offsets[__builtin_ctz(batch->lanes)];
    bool is_only_one =
        batch->lanes == batch->step->lanes && batch->size <= 8 && !warp_has(warp, GROUP_YIELDED);
    EACH_LANE (lane, batch->lanes)
        is_only_one &= batch->offsets[lane] == offset;
    warp->watch = (Watch){is_only_one ? batch->region.allocation : NULL, offset, batch->size, 0, 0};
    if (is_only_one)
        memcpy(&warp->watch.bits, batch->region.allocation->bytes + offset, batch->size);
}

static bool is_repeated(Warp *warp, Poll poll)
{
    Poll *polls = warp->polls;
    size_t at = 0;
    while (at + 1 < COUNT_OF(warp->polls) && (polls[at].site != poll.site || polls[at].seen != poll.seen))
        at++;
    bool repeated = polls[at].site == poll.site && polls[at].seen == poll.seen;
    memmove(polls + 1, polls, at * sizeof *polls);
    polls[0] = poll;
    return repeated;
}

static bool overwrites(const Instruction *in)
{
    return in->op == OP_STORE ||
           (in->op == OP_ATOMIC && (alu_atomic_is_exchange(in) || alu_atomic_is_compare_and_swap(in)));
}

// An update whose result nobody uses gives the same in any order, and the toolkit's kernels are its own
// affair.
static bool order_can_show(const Step *step, SiteId site)
{
    return (site_flow(site) || overwrites(step->in)) && !step_launch(step)->checked->in_toolkit;
}

// The first drawn schedule begins by switching at every chance, which is what locks taken in two orders need.
// It must not keep that up: threads that back off and try again would stay in step for ever.
static bool schedule_switches(Launch *launch)
{
    enum { SWITCHES_IN_STEP = 256 };
    if (settings.schedule < SCHEDULE_FIRST_DRAWN || launch->stillness.rounds)
        return false;
    return (settings.schedule == SCHEDULE_FIRST_DRAWN && launch->switches++ < SWITCHES_IN_STEP) ||
           settings_draw(2);
}

// A thread that has read must not always run on to its next write. An atomic load and a store would look like
// one update; and those still waiting at a barrier would acquire the first one's next arrival, which hides
// a missing second barrier.
static bool pauses_after_reading(const Step *step)
{
    enum { PAUSES_IN_A_LAUNCH = 8192 };
    Launch *launch = step_launch(step);
    bool is_still = launch->stillness.rounds && launch->stillness.changes_seen == device.changes;
    if (settings.schedule < SCHEDULE_FIRST_DRAWN || is_still || overwrites(step->in) ||
        launch->pauses++ >= PAUSES_IN_A_LAUNCH)
        return false;
    return settings.schedule == SCHEDULE_FIRST_DRAWN || settings_draw(2);
}

// The first to poll keep at it for a while, so that a wait with a limit on its tries runs out.
static bool keeps_polling(Launch *launch, SiteId site)
{
    enum { POLLS_IN_A_LAUNCH = 2500, POLLS_IN_A_RUN = 8 * POLLS_IN_A_LAUNCH };
    return settings.schedule <= SCHEDULE_FIRST_DRAWN && site_flow(site) & FLOW_LOOP_EXIT &&
           launch->stubborn_polls++ < POLLS_IN_A_LAUNCH && device.stubborn_polls++ < POLLS_IN_A_RUN;
}

// Now and then a warp that gives way stays away, while others go through several steps.
static void draw_rest(Warp *warp)
{
    enum { ONE_IN = 4, LONGEST_REST = 16, RESTS_IN_A_LAUNCH = 32 };
    if (settings.schedule > SCHEDULE_FIRST_DRAWN && settings_draw(ONE_IN) == 0 &&
        warp->block->launch->rests++ < RESTS_IN_A_LAUNCH)
        warp->turns_to_rest = settings_draw(LONGEST_REST);
}

bool after_strong_access(const Batch *batch, uint64_t seen, LaneMask changing)
{
    const Step *step = batch->step;
    Launch *launch = step_launch(step);
    SiteId site = step_site(step);
    bool matters = order_can_show(step, site);
    if (matters)
        report_need_schedules(SCHEDULES_DRAWN_TOO);
    device.has_wait_loops |= matters && site_flow(site) & FLOW_LOOP_EXIT;
    if (!changing && is_repeated(step->warp, (Poll){site, seen})) {
        if (matters && keeps_polling(launch, site))
            return false;
        launch->polled = true;
        start_watching(batch);
        return true;
    }
    if (!matters || !(changing ? schedule_switches(launch) : pauses_after_reading(step)))
        return false;
    step->warp->watch.allocation = NULL;
    draw_rest(step->warp);
    return launch->switching = true;
}
