#include "sim/exec/order/polling.h"

#include "sim/alu/alu.h"
#include "sim/exec/access.h"
#include "sim/exec/order/director.h"
#include "sim/exec/scheduling.h"
#include "sim/schedule/coverage.h"

enum { LONGEST_REST = 16 };

// What the lanes of one instruction found.
typedef struct {
    LaneMask lanes, changing;
    uint64_t seen;
    Watch watch; // the one location that they all touched, if there is one
} StrongAccess;

static StrongAccess gathered;
static bool is_gathering;

static void gather(StrongAccess *access, const AccessBatch *batch, uint64_t seen, LaneMask changing)
{
    Watch *watch = &access->watch;
    if (!access->lanes && batch->size <= sizeof watch->bits)
        *watch =
            (Watch){batch->region.allocation, batch->offsets[__builtin_ctz(batch->lanes)], batch->size, 0, 0};
    EACH_LANE (lane, batch->lanes)
        if (batch->region.allocation != watch->allocation || batch->offsets[lane] != watch->offset)
            watch->allocation = NULL;
    access->lanes |= batch->lanes;
    access->changing |= changing;
    access->seen += seen;
}

static void start_watching(const Step *step, const StrongAccess *access)
{
    Warp *warp = step->warp;
    warp->watch = access->watch;
    if (access->lanes != step->lanes || warp_has(warp, GROUP_YIELDED))
        warp->watch.allocation = NULL;
    if (warp->watch.allocation)
        warp->watch.bits = allocation_bits(warp->watch.allocation, warp->watch.offset, warp->watch.size);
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

// Updates whose results nobody uses give the same in any order, if they are all of one kind.
static bool mixes_updates(const Step *step, const StrongAccess *access, Allocation *allocation)
{
    static Table first_updates;
    const Instruction *in = step->in;
    if (in->op != OP_ATOMIC || !access->changing || step_launch(step)->last_update == in)
        return false;
    step_launch(step)->last_update = in;
    if (alu_atomic_rounds(in))
        coverage_note(MATTERS_UNEXPLORED);
    const Instruction **first = (const Instruction **)table_slot(
        &first_updates, (uintptr_t)memory_subject(allocation), (uintptr_t)step_launch(step)->kernel);
    *first = *first ? *first : in;
    return (*first)->mode != in->mode;
}

// The toolkit's kernels are taken to be right in any order.
static bool order_can_show(const Step *step, SiteId site, const StrongAccess *access, Allocation *allocation)
{
    Launch *launch = step_launch(step);
    launch->has_strong_access = true;
    if (!site_flow(site) && !overwrites(step->in) && !mixes_updates(step, access, allocation))
        return false;
    if (launch->checked->in_toolkit) {
        coverage_note(MATTERS_UNEXPLORED);
        return false;
    }
    launch->order_matters = true;
    coverage_note(site_flow(site) & FLOW_LOOP_EXIT ? MATTERS_WAIT_LOOP : MATTERS_STRONG_ACCESS);
    if (!overwrites(step->in))
        coverage_note(MATTERS_STRONG_READ);
    return true;
}

// If threads can learn of each other only through one location, coherence makes every execution an
// interleaving (PTX ISA 8.10.5). Stale values still reach some interleavings sooner, and an exercise is small
// enough to afford them.
static void note_location(const Step *step, const Watch *location)
{
    Launch *launch = step_launch(step);
    Watch *first = &launch->first_strong_location;
    *first = first->allocation ? *first : *location;
    launch->has_several_signals |= !location->allocation || launch->kernel->has_unordered_signal ||
                                   location->allocation != first->allocation ||
                                   location->offset != first->offset || location->size != first->size;
    launch->may_read_stale |= step->in->op != OP_MBARRIER;
    if (launch->order_matters && launch->may_read_stale &&
        (launch->has_several_signals || settings.has_driver))
        coverage_note(MATTERS_STALE_VALUE);
}

// A thread that has read must not always run on to its next write. An atomic load and a store would look like
// one update; and those still waiting at a barrier would acquire the first one's next arrival, which hides
// a missing second barrier.
static bool switches(const Step *step, LaneMask changing)
{
    const Livelock *idle = &step_launch(step)->progress.idle;
    if (changing)
        return !idle->rounds && schedule_ask(CHOICE_SWITCH_AFTER_WRITE, false);
    return !livelock_is_idle(idle, device.changes) && !overwrites(step->in) &&
           schedule_ask(CHOICE_SWITCH_AFTER_READ, false);
}

static bool gives_way(const Step *step, const StrongAccess *access, Allocation *allocation)
{
    Launch *launch = step_launch(step);
    SiteId site = step_site(step);
    bool matters = order_can_show(step, site, access, allocation);
    note_location(step, &access->watch);
    // The lanes that lose a lock to their neighbour have polled once already.
    bool polls = step->in->op == OP_ATOMIC ? access->changing != access->lanes : !access->changing;
    bool is_vain = polls && is_repeated(step->warp, (Poll){site, access->seen}) && !access->changing;
    if (step->warp->stepped)
        return is_vain && launch->mode == MODE_DIRECTED && director_note_vain_poll(step);
    if (is_vain) {
        if (matters && site_flow(site) & FLOW_LOOP_EXIT && schedule_ask(CHOICE_KEEP_POLLING, true))
            return false;
        launch->polled = true;
        start_watching(step, access);
        return true;
    }
    if (!matters || !switches(step, access->changing))
        return false;
    step->warp->watch.allocation = NULL;
    step->warp->turns_to_rest = schedule_pick(CHOICE_REST, LONGEST_REST);
    return launch->switching = true;
}

static Allocation *last_allocation;

bool after_strong_access(const AccessBatch *batch, uint64_t seen, LaneMask changing)
{
    StrongAccess own = {0};
    gather(is_gathering ? &gathered : &own, batch, seen, changing);
    last_allocation = batch->region.allocation;
    return !is_gathering && gives_way(batch->step, &own, last_allocation);
}

void polling_begin_instruction(void)
{
    gathered = (StrongAccess){0};
    is_gathering = true;
}

bool polling_end_instruction(const Step *step)
{
    is_gathering = false;
    return gathered.lanes && gives_way(step, &gathered, last_allocation);
}

unsigned choose_lane(LaneMask left)
{
    uint32_t count = __builtin_popcount(left), skipped = count > 1 ? schedule_pick(CHOICE_LANE, count) : 0;
    if (skipped + 1 == count)
        return 31 - __builtin_clz(left);
    while (skipped--)
        left &= left - 1;
    return __builtin_ctz(left);
}

// The judge makes an error of it if the run goes wrong, and otherwise drops it.
static void note_split(const Step *step, LaneMask late)
{
    Finding *finding = finding_open(KIND_WARP_MASK, SEVERITY_NOTE, step_site(step), NO_SITE);
    if (!finding)
        return;
    finding_set_message(finding,
                        "The program goes wrong when the lanes of a warp reach this line in two groups.");
    finding_set_cause(finding, (Cause){.id = CAUSE_ACTIVE_MASK_TRUSTED});
    finding_label(finding, step_site(step), "one group sees the mask 0x%08x, and the other sees 0x%08x",
                  step->lanes & ~late, late);
}

// The mask is a snapshot: lanes may have parted anywhere before it, even in a whole warp (Programming Guide,
// __activemask).
LaneMask choose_late_lanes(const Step *step)
{
    LaneMask lanes = step->lanes;
    if (!(lanes & (lanes - 1)) || step_launch(step)->checked->in_toolkit)
        return 0;
    coverage_note(MATTERS_WARP_SPLIT);
    uint32_t ahead = schedule_pick(CHOICE_SPLIT_WARP, __builtin_popcount(lanes));
    if (!ahead)
        return 0;
    while (ahead--)
        lanes &= lanes - 1;
    note_split(step, lanes);
    return lanes;
}
