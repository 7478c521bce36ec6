// Findings about registers that are used while a wgmma owns them. PTX makes their values undefined.
#include "sim/exec/matrix/wgmma.h"

static int64_t line_of(SiteId site)
{
    const SourceLine *line = site_user_line(site);
    return line ? line->line : 0;
}

static bool is_committed(const Warp *warp, uint32_t serial)
{
    return wgmma_part(warp, serial)->group < wgmma_warp(warp)->open_group;
}

static Cause why_in_flight(const Warp *warp, uint32_t serial)
{
    const WgmmaWarp *own = wgmma_warp(warp);
    if (serial >= own->issued_at_wait)
        return (Cause){.id = CAUSE_WGMMA_NOT_WAITED};
    if (wgmma_part(warp, serial)->group == own->open_group_at_wait)
        return (Cause){CAUSE_WGMMA_NOT_COMMITTED, .line = line_of(own->last_wait)};
    return (Cause){CAUSE_WGMMA_WAIT_COUNT, .line = line_of(own->last_wait),
                   .number = site_instruction(own->last_wait)->target};
}

enum { LANE_THREAD, LANE_TENSOR_CORES };

static FindingTimeline *begin_timeline(Finding *finding, const Step *step)
{
    FindingTimeline *timeline = FINDING_NEW(finding, finding->timeline);
    *FINDING_APPEND(finding, timeline->lanes, timeline->lane_count) =
        finding_text(finding, "%s", thread_name(step->warp, step->lanes).text);
    *FINDING_APPEND(finding, timeline->lanes, timeline->lane_count) = "tensor cores";
    return timeline;
}

static TimelineStep *add_step(Finding *finding, int lane, const char *what, SiteId site)
{
    FindingTimeline *timeline = finding->timeline;
    TimelineStep *step = FINDING_APPEND(finding, timeline->steps, timeline->step_count);
    *step = (TimelineStep){lane, what, .site = site ? finding_site(finding, site) : NULL};
    return step;
}

static void add_multiplication(Finding *finding, SiteId site)
{
    int issue = (int)finding->timeline->step_count;
    add_step(finding, LANE_THREAD, "starts a wgmma", site);
    TimelineStep *work = add_step(finding, LANE_TENSOR_CORES, "the wgmma uses its registers", site);
    *FINDING_APPEND(finding, work->after, work->after_count) = issue;
    work->racing = true;
}

void report_register_in_flight(const Step *step, uint32_t serial, RegisterMisuse misuse)
{
    static const char *const deeds[] = {
        [MISUSE_READ] = "reads an accumulator",
        [MISUSE_OTHER_SHAPE] = "gives a wgmma of another shape an accumulator",
        [MISUSE_WRITE_SUM] = "writes an accumulator",
        [MISUSE_WRITE_FACTOR] = "writes the registers of A",
    };
    SiteId issue = step_site(&wgmma_at(step->warp, serial)->step), site = step_site(step);
    Finding *finding = finding_open(KIND_UNINITIALIZED_READ, SEVERITY_ERROR, issue, NO_SITE);
    if (!finding)
        return;
    const WgmmaWarp *own = wgmma_warp(step->warp);
    const char *who = begin_timeline(finding, step)->lanes[LANE_THREAD];
    finding_set_message(finding, "In a kernel, %s %s while a wgmma that uses %s is still in flight.", who,
                        deeds[misuse], misuse == MISUSE_WRITE_FACTOR ? "them" : "it");
    finding_set_cause(finding, why_in_flight(step->warp, serial));
    finding_label(finding, issue, "the wgmma starts here");
    add_multiplication(finding, issue);
    if (serial < own->issued_at_wait) {
        finding_label(finding, own->last_wait, "this wait does not cover it");
        add_step(finding, LANE_THREAD,
                 is_committed(step->warp, serial) ? "waits for older groups" : "waits, with no commit",
                 own->last_wait);
    }
    finding_label(finding, site, "%s %s", who, deeds[misuse]);
    add_step(finding, LANE_THREAD, deeds[misuse], site)->racing = true;
}

void report_missing_fence(const Step *step, MatrixRole role)
{
    SiteId site = step_site(step), fence = wgmma_warp(step->warp)->last_fence;
    Finding *finding = finding_open(KIND_UNINITIALIZED_READ, SEVERITY_ERROR, site, site);
    if (!finding)
        return;
    const char *who = begin_timeline(finding, step)->lanes[LANE_THREAD];
    const char *registers = role == ROLE_A ? "the registers of A" : "the accumulators";
    finding_set_cause(finding, (Cause){.id = CAUSE_WGMMA_FENCE_MISSING});
    finding_label(finding, site, "the wgmma uses %s", registers);
    if (fence) {
        finding_set_message(finding, "In a kernel, %s writes %s of a wgmma after its last wgmma.fence.", who,
                            role == ROLE_A ? "the A registers" : registers);
        finding_label(finding, fence, "the last wgmma.fence before it");
        add_step(finding, LANE_THREAD, "wgmma.fence", fence);
    } else {
        finding_set_message(finding, "In a kernel, %s starts its first wgmma with no wgmma.fence before it.",
                            who);
    }
    add_step(finding, LANE_THREAD, finding_text(finding, "%s %s", fence ? "writes" : "sets up", registers),
             NO_SITE)
        ->racing = true;
    add_multiplication(finding, site);
}
