// Says who waits where in a launch that cannot go on.
#include "sim/exec/cluster/cluster.h"
#include "sim/exec/matrix/matrix.h"
#include "sim/exec/sync/deadlock_cause.h"
#include "sim/exec/sync/sync_faults.h"

#include <stdlib.h>

enum { PLACES_SHOWN = 4 };

typedef struct {
    Step first;
    const SourceLine *line;
    bool spins;
    uint64_t threads;
    int named_barrier; // its number; -1 at __syncthreads() and elsewhere
} WaitingLine;

typedef LIST(WaitingLine) WaitingLines;

static void count_group(WaitingLines *places, Warp *warp, const LaneGroup *group)
{
    Step step = group_step(warp, group);
    bool spins = group_spins(group);
    // Lanes yield just after the access that they repeat.
    if (group->state == GROUP_YIELDED && group->pc)
        step.in--;
    const SourceLine *line = site_user_line(step_site(&step));
    int barrier = group->state == GROUP_AT_BARRIER && (group->awaits || !is_syncthreads(step.in))
                      ? (int)group->awaits
                      : -1;
    WaitingLine *place = places->items;
    while (place < places->items + places->count &&
           (place->spins != spins || place->named_barrier != barrier ||
            (place->line ? place->line->line : 0) != (line ? line->line : 0)))
        place++;
    if (place == places->items + places->count)
        *(place = LIST_ADD(*places)) = (WaitingLine){step, line, spins, 0, barrier};
    place->threads += __builtin_popcount(group->lanes);
}

static int spinners_first(const void *left, const void *right)
{
    const WaitingLine *a = left, *b = right;
    if (a->spins != b->spins)
        return b->spins - a->spins;
    return (int)(a->line ? a->line->line : 0) - (int)(b->line ? b->line->line : 0);
}

static void label_place(Finding *finding, const WaitingLine *place)
{
    const char *how = place->spins ? "spin" : "wait";
    ThreadName name = thread_name(place->first.warp, place->first.lanes);
    const char *where =
        place->named_barrier < 0 ? "" : finding_text(finding, ", at barrier %d", place->named_barrier);
    if (place->threads == 1)
        finding_label(finding, step_site(&place->first), "%s %ss here%s", name.text, how, where);
    else
        finding_label(finding, step_site(&place->first), "%s and %llu more %s here%s", name.text,
                      (unsigned long long)place->threads - 1, how, where);
}

static void explain(Finding *finding, const WaitingLine *place)
{
    const Step *first = &place->first;
    if (explain_register_wait(finding, first->warp->block) ||
        explain_mbarrier_wait(finding, step_launch(first)))
        return;
    if (place->spins)
        explain_spin(finding, first);
    else if (!explain_cluster_wait(finding, first))
        explain_barrier_wait(finding, first);
}

void launch_report_deadlock(Launch *launch)
{
    if (matrix_report_deadlock(launch))
        return;
    WaitingLines places = {0};
    for (size_t b = 0; b < launch->resident.count; b++)
        for (uint32_t w = 0; w < launch->checked->warps_per_block; w++) {
            Warp *warp = &launch->resident.items[b]->warps[w];
            for (unsigned g = 0; g < warp->group_count; g++)
                count_group(&places, warp, &warp->groups[g]);
        }
    if (!places.count)
        return;
    qsort(places.items, places.count, sizeof(WaitingLine), spinners_first);
    findings_blame(launch->sync_fault);
    Finding *finding = finding_open(KIND_DEADLOCK, SEVERITY_ERROR, step_site(&places.items[0].first),
                                    places.count > 1 ? step_site(&places.items[1].first) : NO_SITE);
    findings_blame(NULL);
    if (finding) {
        finding_set_message(finding, "Kernel %s hangs: none of its threads can ever go on.",
                            launch->request.kernel->name);
        for (size_t i = 0; i < places.count && i < PLACES_SHOWN; i++)
            label_place(finding, &places.items[i]);
        explain(finding, &places.items[0]);
        finding_map_block(finding, places.items[0].first.warp->block);
        finding->hazard = true;
    }
    free(places.items);
}
