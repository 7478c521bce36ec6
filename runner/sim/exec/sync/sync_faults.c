#include "sim/exec/sync/sync_faults.h"

#include "sim/exec/sync/deadlock_cause.h"
#include "sim/report/undefined_use.h"

#include <string.h>

enum { MOST_PLACES = 9 };

typedef struct {
    SiteId site;
    GroupState state;
} MapEntry;

static char mark_of_place(MapEntry places[], unsigned *count, MapEntry place)
{
    for (unsigned i = 0; i < *count; i++)
        if (places[i].site == place.site && places[i].state == place.state)
            return (char)('A' + i);
    if (*count == MOST_PLACES)
        return '?';
    places[*count] = place;
    return (char)('A' + (*count)++);
}

void finding_map_block(Finding *finding, const Block *block)
{
    const uint32_t *size = block->launch->request.block;
    char cells[MAX_THREADS_PER_BLOCK + 1] = {0};
    memset(cells, 'x', (size_t)size[0] * size[1] * size[2]);
    MapEntry places[MOST_PLACES];
    unsigned count = 0;
    for (Warp *warp = block->warps; warp < block->warps + block->launch->checked->warps_per_block; warp++)
        for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++) {
            Step step = group_step(warp, group);
            bool waits = !group_spins(group);
            char mark = mark_of_place(places, &count,
                                      (MapEntry){step_site(&step), waits ? group->state : GROUP_READY});
            EACH_LANE (lane, group->lanes)
                cells[warp->index * WARP_SIZE + lane] = mark;
        }
    finding_set_map(finding, "Where the block's threads are", map_width(size), cells);
    for (unsigned i = 0; i < count; i++)
        finding_explain_mark(finding, (char)('A' + i),
                             places[i].state == GROUP_AT_BARRIER           ? "waits at the barrier"
                             : places[i].state == GROUP_AT_CLUSTER_BARRIER ? "waits at the cluster's barrier"
                             : places[i].state == GROUP_AT_REGISTER_POOL   ? "waits for registers"
                             : places[i].state == GROUP_AT_WARP_OP         ? "waits for other lanes"
                             : places[i].state == GROUP_AT_WARPGROUP       ? "waits for its warpgroup"
                                                                           : "keeps looping",
                             places[i].site);
    finding_explain_mark(finding, '?', "is somewhere else", NO_SITE);
    finding_explain_mark(finding, 'x', "has exited", NO_SITE);
}

// Threads that miss a barrier run on, so the faults since the block's last correct barrier follow from it.
// The exception is a race on a value that steers threads: that is why they missed it.
static void blame_consequences(Block *block, Finding *finding)
{
    Launch *launch = block->launch;
    for (size_t i = launch->findings_at_start;
         finding->consequence_of == NO_ROOT && findings_at(i) != finding; i++)
        if (findings_at(i)->steers)
            finding_fold(finding, findings_at(i));
    for (size_t i = block->findings_at_barrier; i < findings_count(); i++)
        finding_fold(findings_at(i), finding);
    if (!launch->sync_fault)
        findings_blame(launch->sync_fault = finding);
}

Finding *open_sync_fault(FindingKind kind, const Step *one, const Step *other)
{
    Finding *finding = finding_open(kind, SEVERITY_ERROR, step_site(one), other ? step_site(other) : NO_SITE);
    Launch *launch = step_launch(one);
    if (finding) {
        finding->hazard = true;
        blame_consequences(one->warp->block, finding);
    } else if (!launch->sync_fault) {
        findings_blame(launch->sync_fault = finding_last_repeated());
    }
    return finding;
}

// Where two call paths to one line part: the site on `site`'s path that the other lacks.
static SiteId parting_site(SiteId site, SiteId other)
{
    const SourceLine *line = site_user_line(site), *other_line = site_user_line(other);
    while (line && other_line && line->line == other_line->line && site_caller(site) && site_caller(other)) {
        line = site_user_line(site = site_caller(site));
        other_line = site_user_line(other = site_caller(other));
    }
    return site;
}

void report_divergent_barrier(Block *block, const Step *one, const Step *other)
{
    Finding *finding = open_sync_fault(KIND_DIVERGENT_BARRIER, one, other);
    if (!finding)
        return;
    ThreadName first = thread_name(one->warp, one->lanes), second = thread_name(other->warp, other->lanes);
    SiteId site = step_site(one), other_site = step_site(other);
    SiteId call = parting_site(site, other_site), other_call = parting_site(other_site, site);
    bool by_calls = site_user_line(call) != site_user_line(site);
    finding_set_message(finding, "The block's threads wait at different barriers: %s at one, %s at %s.",
                        first.text, second.text, by_calls ? "the same line through another call" : "another");
    finding_set_cause(finding, (Cause){.id = CAUSE_BARRIER_IN_DIVERGENT_CODE});
    finding_label(finding, call, "%s waits %s", first.text, by_calls ? "in this call" : "here");
    finding_label(finding, other_call, "%s waits %s", second.text, by_calls ? "in this call" : "here");
    if (by_calls)
        finding_label(finding, site, "the barrier that both calls lead to");
    finding_map_block(finding, block);
}

void report_different_iterations(const Iteration *one, const Iteration *other)
{
    Finding *finding = open_sync_fault(KIND_DIVERGENT_BARRIER, &one->step, NULL);
    if (!finding)
        return;
    ThreadName first = thread_name(one->step.warp, one->step.lanes),
               second = thread_name(other->step.warp, other->step.lanes);
    const SourceLine *loop = site_user_line(one->loop);
    finding_set_message(finding,
                        "The block's threads reach this barrier in different iterations of a loop: %s in "
                        "iteration %u, %s in iteration %u.",
                        first.text, one->number, second.text, other->number);
    finding_set_cause(finding, (Cause){CAUSE_BARRIER_SKIPPED_IN_LOOP,
                                       .who = one->number > other->number ? first.text : second.text,
                                       .line = loop ? loop->line : 0});
    finding_label(finding, step_site(&one->step), "%s waits here in iteration %u, and %s in iteration %u",
                  first.text, one->number, second.text, other->number);
}

void report_second_arrival(const Step *step, unsigned number)
{
    SiteId earlier = step->warp->passed_at[number];
    Finding *finding = open_sync_fault(KIND_DIVERGENT_BARRIER, step, NULL);
    if (!finding)
        return;
    finding_set_message(
        finding, "The warp of %s arrives at barrier %u twice, before the other warps have all arrived once.",
        thread_name(step->warp, step->warp->live).text, number);
    finding_set_cause(finding, (Cause){CAUSE_BARRIER_ARRIVED_TWICE, .number = number});
    finding_label(finding, earlier, "the warp arrives at barrier %u, and does not wait", number);
    finding_label(finding, step_site(step), "the warp arrives again, in the same phase");
}

void report_different_counts(const Step *step, unsigned number, unsigned threads)
{
    const Barrier *barrier = &step->warp->block->barriers[number];
    Finding *finding = open_sync_fault(KIND_DIVERGENT_BARRIER, step, NULL);
    if (!finding)
        return;
    finding_set_message(finding, "Two warps arrive at barrier %u with different thread counts: %u and %u.",
                        number, barrier->expected * WARP_SIZE, threads);
    finding_set_cause(finding, (Cause){CAUSE_BARRIER_COUNTS_DIFFER, .number = number});
    finding_label(finding, barrier->last_arrival, "one warp gives a count of %u",
                  barrier->expected * WARP_SIZE);
    finding_label(finding, step_site(step), "the warp of %s gives a count of %u",
                  thread_name(step->warp, step->warp->live).text, threads);
}

void report_early_exit(Block *block, const Step *waiting)
{
    SiteId site = step_site(waiting);
    Finding *finding = site_user_line(site) && !block->launch->sync_fault
                           ? finding_open(KIND_DIVERGENT_BARRIER, SEVERITY_NOTE, site, NO_SITE)
                           : NULL;
    if (!finding)
        return;
    finding_set_message(finding, "Some threads of the block have exited when the rest reach this barrier.");
    finding_set_cause(finding, (Cause){.id = CAUSE_EXIT_BEFORE_BARRIER});
    finding_label(finding, site, "%u of the block's threads never get here", block->exits_noted);
    finding_map_block(finding, block);
}

static void map_lanes(Finding *finding, const Step *step, LaneMask mask, LaneMask absent, SiteId absent_site)
{
    char cells[WARP_SIZE + 1] = {0};
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        bool named = mask >> lane & 1;
        cells[lane] = (char)(step->lanes >> lane & 1           ? (named ? 'm' : '!')
                             : absent >> lane & 1              ? 'A'
                             : !(step->warp->live >> lane & 1) ? 'x'
                             : named                           ? 'o'
                                                               : '.');
    }
    finding_set_map(finding, "Lanes of the warp", WARP_SIZE, cells);
    finding_explain_mark(finding, 'm', "calls, and is in the mask", step_site(step));
    finding_explain_mark(finding, '!', "calls, but is not in the mask", step_site(step));
    finding_explain_mark(finding, 'A', "is in the mask, but waits elsewhere", absent_site);
    finding_explain_mark(finding, 'o', "is in the mask too", NO_SITE);
    finding_explain_mark(finding, 'x', "has exited", NO_SITE);
}

void note_absent_source(const Step *step, LaneMask mask, unsigned source)
{
    Finding *picture = undefined_shuffle_picture(step_site(step));
    if (picture->map)
        return;
    map_lanes(picture, step, mask, 0, NO_SITE);
    picture->map->title =
        finding_text(picture, "Lanes of the warp; the shuffle fetches from lane %u", source);
    finding_explain_mark(picture, '.', "is not in the mask", NO_SITE);
}

void report_outside_own_mask(const Step *step, LaneMask mask)
{
    Finding *finding = open_sync_fault(KIND_WARP_MASK, step, NULL);
    if (!finding)
        return;
    LaneMask outside = step->lanes & ~mask;
    finding_set_message(finding, "Lane %d (%s) calls a warp operation with mask 0x%08x, which leaves it out.",
                        __builtin_ctz(outside), thread_name(step->warp, outside).text, mask);
    finding_set_cause(finding, (Cause){.id = CAUSE_CALLER_NOT_IN_MASK});
    finding_label(finding, step_site(step), "lanes 0x%08x call with mask 0x%08x", step->lanes, mask);
    map_lanes(finding, step, mask, 0, NO_SITE);
}

void report_odd_width(const Step *step, int width)
{
    // PTX defines every segment mask; only CUDA C++'s functions restrict it.
    if (site_owner(step_site(step)) == OWNER_USER)
        return;
    Finding *finding = open_sync_fault(KIND_WARP_MASK, step, NULL);
    if (!finding)
        return;
    finding_set_message(finding, "A shuffle has a width of %d.", width);
    finding_set_cause(finding, (Cause){.id = CAUSE_SHUFFLE_WIDTH});
    finding_label(finding, step_site(step), "shuffles with width %d", width);
}

void report_missing_lanes(const Step *waiting, LaneMask mask, const Step *absent)
{
    Finding *finding = open_sync_fault(KIND_WARP_MASK, waiting, absent);
    if (!finding)
        return;
    int lane = __builtin_ctz(absent->lanes);
    bool same_call = absent->in->op == OP_WARP && absent->in->mode == waiting->in->mode;
    finding_set_message(finding, "A warp operation's mask 0x%08x names lane %d (%s), which %s.", mask, lane,
                        thread_name(absent->warp, absent->lanes).text,
                        same_call ? "passes a different mask" : "never makes the call");
    finding_set_cause(finding, (Cause){.id = same_call ? CAUSE_MASKS_DIFFER : CAUSE_MASK_NAMES_ABSENT_LANE});
    finding_label(finding, step_site(waiting), "lane %d waits here for all of 0x%08x",
                  __builtin_ctz(waiting->lanes), mask);
    finding_label(finding, step_site(absent), "lane %d waits here %s", lane,
                  same_call ? "with another mask" : "instead");
    map_lanes(finding, waiting, mask, absent->lanes, step_site(absent));
}
