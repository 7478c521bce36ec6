// Findings about threads that do not meet as they must, at barriers and in warp-wide operations.
#include "sim/exec/sync/sync_faults.h"
#include "sim/check/map.h"

#include <stdlib.h>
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

json_t *block_map(const Block *block)
{
    const uint32_t *size = block->launch->request.block;
    char cells[MAX_THREADS_PER_BLOCK + 1] = {0};
    memset(cells, 'x', (size_t)size[0] * size[1] * size[2]);
    MapEntry places[MOST_PLACES];
    unsigned count = 0;
    for (Warp *warp = block->warps; warp < block->warps + block->launch->checked->warps_per_block; warp++)
        for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++) {
            Step step = group_step(warp, group);
            bool waits = group->state == GROUP_AT_BARRIER || group->state == GROUP_AT_WARP_OP;
            char mark = mark_of_place(places, &count,
                                      (MapEntry){step_site(&step), waits ? group->state : GROUP_READY});
            EACH_LANE (lane, group->lanes)
                cells[warp->index * WARP_SIZE + lane] = mark;
        }
    json_t *map = map_new("Where the block's threads are", map_width(size), cells);
    for (unsigned i = 0; i < count; i++)
        map_explain(map, (char)('A' + i),
                    places[i].state == GROUP_AT_BARRIER   ? "waits at the barrier"
                    : places[i].state == GROUP_AT_WARP_OP ? "waits for other lanes"
                                                          : "keeps looping",
                    places[i].site);
    map_explain(map, '?', "is somewhere else", NO_SITE);
    map_explain(map, 'x', "has exited", NO_SITE);
    return map;
}

// Threads that miss a meeting run on, so the faults since the block last met properly follow from it. The
// exception is a race on a value that steers threads: that is why they missed it.
static void blame_consequences(Block *block, Finding *finding)
{
    Launch *launch = block->launch;
    for (size_t i = launch->findings_at_start; !finding->root && findings_at(i) != finding; i++)
        if (findings_at(i)->steers)
            finding_fold(finding, findings_at(i));
    for (size_t i = block->findings_at_barrier; i < findings_count(); i++)
        finding_fold(findings_at(i), finding);
    if (!launch->sync_fault)
        findings_blame(launch->sync_fault = finding);
}

static Finding *open_sync_fault(const char *kind, const Step *one, const Step *other)
{
    Finding *finding = finding_open(kind, SEVERITY_ERROR, step_site(one), other ? step_site(other) : NO_SITE);
    Launch *launch = step_launch(one);
    if (finding) {
        finding_set_hazard(finding);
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
    Finding *finding = open_sync_fault("divergent-barrier", one, other);
    if (!finding)
        return;
    ThreadName first = thread_name(one->warp, one->lanes), second = thread_name(other->warp, other->lanes);
    SiteId site = step_site(one), other_site = step_site(other);
    SiteId call = parting_site(site, other_site), other_call = parting_site(other_site, site);
    bool by_calls = site_user_line(call) != site_user_line(site);
    finding_say(finding, "message", "The block's threads wait at different barriers: %s at one, %s at %s.",
                first.text, second.text, by_calls ? "the same line through another call" : "another");
    finding_say(
        finding, "cause",
        "Every live thread of a block must reach the same __syncthreads(), so whatever decides whether it is "
        "reached must be the same for all of them.");
    finding_label(finding, call, "%s waits %s", first.text, by_calls ? "in this call" : "here");
    finding_label(finding, other_call, "%s waits %s", second.text, by_calls ? "in this call" : "here");
    if (by_calls)
        finding_label(finding, site, "the barrier that both calls lead to");
    json_object_set_new(finding->json, "map", block_map(block));
}

void report_early_exit(Block *block, const Step *waiting)
{
    SiteId site = step_site(waiting);
    Finding *finding = site_user_line(site) && !block->launch->sync_fault
                           ? finding_open("divergent-barrier", SEVERITY_NOTE, site, NO_SITE)
                           : NULL;
    if (!finding)
        return;
    finding_say(finding, "message",
                "Some threads of the block have exited when the rest reach this barrier.");
    finding_say(
        finding, "cause",
        "GPUs since sm_70 do not wait for exited threads, but the Programming Guide still forbids a barrier "
        "that only some threads reach.");
    finding_label(finding, site, "%u of the block's threads never get here", block->exits_noted);
    json_object_set_new(finding->json, "map", block_map(block));
}

static json_t *lane_map(const Step *step, LaneMask mask, LaneMask absent, SiteId absent_site)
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
    json_t *map = map_new("Lanes of the warp", WARP_SIZE, cells);
    map_explain(map, 'm', "calls, and is in the mask", step_site(step));
    map_explain(map, '!', "calls, but is not in the mask", step_site(step));
    map_explain(map, 'A', "is in the mask, but waits elsewhere", absent_site);
    map_explain(map, 'o', "is in the mask too", NO_SITE);
    map_explain(map, 'x', "has exited", NO_SITE);
    return map;
}

void note_absent_source(const Step *step, LaneMask mask, unsigned source)
{
    json_t **picture = undefined_picture(step_site(step));
    if (*picture)
        return;
    *picture = lane_map(step, mask, 0, NO_SITE);
    char *title = sim_format("Lanes of the warp; the shuffle fetches from lane %u", source);
    json_object_set_new(*picture, "title", json_string(title));
    free(title);
    map_explain(*picture, '.', "is not in the mask", NO_SITE);
}

void report_outside_own_mask(const Step *step, LaneMask mask)
{
    Finding *finding = open_sync_fault("warp-mask", step, NULL);
    if (!finding)
        return;
    LaneMask outside = step->lanes & ~mask;
    finding_say(finding, "message",
                "Lane %d (%s) calls a warp operation with mask 0x%08x, which leaves it out.",
                __builtin_ctz(outside), thread_name(step->warp, outside).text, mask);
    finding_say(finding, "cause", "Every lane that makes the call must be in the mask that it passes.");
    finding_label(finding, step_site(step), "lanes 0x%08x call with mask 0x%08x", step->lanes, mask);
    json_object_set_new(finding->json, "map", lane_map(step, mask, 0, NO_SITE));
}

void report_odd_width(const Step *step, int width)
{
    // PTX defines every segment mask; only CUDA C++'s functions restrict it.
    if (site_owner(step_site(step)) == OWNER_USER)
        return;
    Finding *finding = open_sync_fault("warp-mask", step, NULL);
    if (!finding)
        return;
    finding_say(finding, "message", "A shuffle has a width of %d.", width);
    finding_say(finding, "cause", "The width must be a power of two, or the result is undefined.");
    finding_label(finding, step_site(step), "shuffles with width %d", width);
}

void report_missing_lanes(const Step *waiting, LaneMask mask, const Step *absent)
{
    Finding *finding = open_sync_fault("warp-mask", waiting, absent);
    if (!finding)
        return;
    int lane = __builtin_ctz(absent->lanes);
    bool same_call = absent->in->op == OP_WARP && absent->in->mode == waiting->in->mode;
    finding_say(finding, "message", "A warp operation's mask 0x%08x names lane %d (%s), which %s.", mask,
                lane, thread_name(absent->warp, absent->lanes).text,
                same_call ? "passes a different mask" : "never makes the call");
    finding_say(finding, "cause",
                "Every live lane that a mask names must make the same call with the same mask.");
    finding_label(finding, step_site(waiting), "lane %d waits here for all of 0x%08x",
                  __builtin_ctz(waiting->lanes), mask);
    finding_label(finding, step_site(absent), "lane %d waits here %s", lane,
                  same_call ? "with another mask" : "instead");
    json_object_set_new(finding->json, "map", lane_map(waiting, mask, absent->lanes, step_site(absent)));
}
