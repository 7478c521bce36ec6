// Strong accesses are where the order of threads shows. Here lanes that poll give way, and drawn schedules
// switch.
#include "sim/exec/access.h"
#include "sim/exec/alu.h"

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

// An update whose result nobody uses gives the same in any order, and the toolkit's kernels are its own
// affair.
static bool order_can_show(const Step *step, SiteId site)
{
    bool overwrites = step->in->op == OP_STORE ||
                      (step->in->op == OP_ATOMIC &&
                       (alu_atomic_is_exchange(step->in) || alu_atomic_is_compare_and_swap(step->in)));
    return (site_flow(site) || overwrites) && !step_launch(step)->checked->in_toolkit;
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

bool after_strong_access(const Batch *batch, uint64_t seen, LaneMask changing)
{
    const Step *step = batch->step;
    Launch *launch = step_launch(step);
    SiteId site = step_site(step);
    bool matters = order_can_show(step, site);
    if (matters)
        report_need_schedules(SCHEDULES_DRAWN_TOO);
    if (!changing && is_repeated(step->warp, (Poll){site, seen})) {
        launch->polled = true;
        start_watching(batch);
        return true;
    }
    if (!matters || !changing || !schedule_switches(launch))
        return false;
    step->warp->watch.allocation = NULL;
    return launch->switching = true;
}
