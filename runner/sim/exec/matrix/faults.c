#include "sim/exec/matrix/faults.h"

#include "sim/base/matrix.h"
#include "sim/exec/sync/sync_faults.h"

static const char *name_of(const Step *step)
{
    return step->in->matrix->name;
}

static void map_absent_lanes(Finding *finding, const Step *step, SiteId elsewhere)
{
    const Warp *warp = step->warp;
    char cells[WARP_SIZE + 1] = {0};
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        cells[lane] = (char)(step->lanes >> lane & 1              ? 'm'
                             : warp->live >> lane & 1             ? 'A'
                             : warp->checked->present >> lane & 1 ? 'x'
                                                                  : '-');
    finding_set_map(finding, "Lanes of the warp", WARP_SIZE, cells);
    finding_explain_mark(finding, 'm', "executes it", step_site(step));
    finding_explain_mark(finding, 'A', "waits elsewhere", elsewhere);
    finding_explain_mark(finding, 'x', "has exited", NO_SITE);
    finding_explain_mark(finding, '-', "is not in the block", NO_SITE);
}

void report_partial_warp(const Step *step)
{
    Finding *finding = open_sync_fault(KIND_WARP_MASK, step, NULL);
    if (!finding)
        return;
    Warp *warp = step->warp;
    int count = __builtin_popcount(step->lanes);
    finding_set_message(finding, "Only %d of the 32 lanes of the warp of %s execute%s %s together.", count,
                        thread_name(warp, step->lanes).text, count == 1 ? "s" : "", name_of(step));
    finding_label(finding, step_site(step), "lanes 0x%08x are here", step->lanes);
    SiteId elsewhere = NO_SITE;
    if (warp->group_count) {
        Step other = group_step(warp, &warp->groups[0]);
        finding_label(finding, elsewhere = step_site(&other), "lanes 0x%08x wait here instead", other.lanes);
    }
    finding_set_cause(finding, (Cause){CAUSE_MATRIX_NEEDS_WHOLE_WARP, .call = name_of(step)});
    map_absent_lanes(finding, step, elsewhere);
}

bool require_uniform(const Step *step, unsigned source, const char *what)
{
    const uint64_t *values = step_source(step, source);
    LaneMask others = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        others |= (LaneMask)(values[lane] != values[0]) << lane;
    Finding *finding = others ? open_sync_fault(KIND_WARP_MASK, step, NULL) : NULL;
    if (!finding)
        return !others;
    finding_set_message(finding, "Lanes of one warp pass different values as the %s of %s: %s and %s.", what,
                        name_of(step), thread_name(step->warp, 1).text, thread_name(step->warp, others).text);
    finding_label(finding, step_site(step), "lanes 0 and %d differ in the %s", __builtin_ctz(others), what);
    finding_set_cause(finding, (Cause){CAUSE_MATRIX_ARGUMENTS_DIFFER, .call = name_of(step), .what = what});
    char cells[WARP_SIZE + 1] = {0};
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        cells[lane] = others >> lane & 1 ? '!' : 'm';
    finding_set_map(finding, "Lanes of the warp", WARP_SIZE, cells);
    finding_explain_mark(finding, 'm', "passes the same value as lane 0", NO_SITE);
    finding_explain_mark(finding, '!', "passes another value", NO_SITE);
    return false;
}

static Finding *open_bad_address(const Step *step, Severity severity, CauseId cause)
{
    Finding *finding = finding_open(KIND_OUT_OF_BOUNDS, severity, step_site(step), NO_SITE);
    if (finding) {
        finding->hazard = severity == SEVERITY_ERROR;
        finding_set_cause(finding, (Cause){cause, .call = name_of(step)});
    }
    return finding;
}

void report_tile_pointer(const Step *step, unsigned remainder, Severity severity)
{
    Finding *finding = open_bad_address(step, severity, CAUSE_MATRIX_POINTER_MISALIGNED);
    if (!finding)
        return;
    finding_set_message(finding,
                        "In a kernel, %s passes %s a pointer that is %u bytes past a multiple of 32.",
                        thread_name(step->warp, 1).text, name_of(step), remainder);
    finding_label(finding, step_site(step), "the pointer is not aligned to 32 bytes");
}

void report_tile_stride(const Step *step, uint64_t bytes)
{
    Finding *finding = open_bad_address(step, SEVERITY_ERROR, CAUSE_MATRIX_STRIDE_MISALIGNED);
    if (!finding)
        return;
    finding_set_message(finding, "In a kernel, %s passes %s a stride of %u elements, which is %llu bytes.",
                        thread_name(step->warp, 1).text, name_of(step), (uint32_t)step_source(step, 1)[0],
                        (unsigned long long)bytes);
    finding_label(finding, step_site(step), "the stride is not a multiple of 16 bytes");
}

void report_rows_not_shared(const Step *step, LaneMask lanes)
{
    Finding *finding = open_bad_address(step, SEVERITY_ERROR, CAUSE_MATRIX_NOT_IN_SHARED_MEMORY);
    if (!finding)
        return;
    finding_set_message(finding, "In a kernel, %s gives %s an address that is not in shared memory.",
                        thread_name(step->warp, lanes).text, name_of(step));
    finding_label(finding, step_site(step), "the address is not in shared memory");
}

static void map_warpgroup(Finding *finding, const Step *step, unsigned absent, const char *why, SiteId site)
{
    char cells[WARPGROUP_WARPS + 1] = "....";
    cells[step->warp->index % WARPGROUP_WARPS] = 'm';
    cells[absent % WARPGROUP_WARPS] = 'A';
    finding_set_map(finding, "Warps of the warpgroup", WARPGROUP_WARPS, cells);
    finding_explain_mark(finding, 'm', "executes the wgmma", step_site(step));
    finding_explain_mark(finding, 'A', why, site);
}

void report_partial_warpgroup(const Step *step, unsigned absent, const Step *instead)
{
    Finding *finding = open_sync_fault(KIND_WARP_MASK, step, instead);
    if (!finding)
        return;
    bool exists = absent < step_launch(step)->checked->warps_per_block;
    const char *why = !exists                        ? "is not in the block"
                      : !instead                     ? "has exited"
                      : instead->in->op == OP_MATRIX ? "executes another one"
                                                     : "waits at a barrier";
    finding_set_message(finding, "Warp %u (%s) executes a wgmma, but warp %u of the same warpgroup %s.",
                        step->warp->index, thread_name(step->warp, 1).text, absent, why);
    finding_label(finding, step_site(step), "warp %u executes this", step->warp->index);
    if (instead)
        finding_label(finding, step_site(instead), "warp %u is here instead", absent);
    finding_set_cause(finding, (Cause){.id = CAUSE_WGMMA_NEEDS_WHOLE_WARPGROUP});
    map_warpgroup(finding, step, absent, why, instead ? step_site(instead) : NO_SITE);
}

void report_descriptors_differ(const Step *step, const Step *other, char matrix)
{
    Finding *finding = open_sync_fault(KIND_WARP_MASK, step, NULL);
    if (!finding)
        return;
    finding_set_message(finding,
                        "Warps %u and %u of one warpgroup give a wgmma different descriptors for %c.",
                        other->warp->index, step->warp->index, matrix);
    finding_label(finding, step_site(step), "the warps differ in the descriptor of %c", matrix);
    finding_set_cause(finding,
                      (Cause){CAUSE_MATRIX_ARGUMENTS_DIFFER, .call = name_of(step), .what = "descriptor"});
    map_warpgroup(finding, step, other->warp->index, "passes another descriptor", NO_SITE);
}

void report_descriptor_range(const Step *step, char matrix, const Allocation *allocation, int64_t offset)
{
    Finding *finding = open_bad_address(step, SEVERITY_ERROR, CAUSE_WGMMA_DESCRIPTOR_OUT_OF_RANGE);
    if (!finding)
        return;
    if (allocation) {
        finding_set_object(finding, allocation, offset,
                           element_bytes(step->in->matrix->fragments[ROLE_A].type));
        finding_set_message(finding, "A wgmma reads %s as part of %c, outside the %zu bytes that are there.",
                            finding->object->element, matrix, allocation->size);
    } else {
        finding_set_message(finding, "The descriptor of %c in a wgmma points to no shared variable.", matrix);
    }
    finding_label(finding, step_site(step), "the warp of %s reads %c here", thread_name(step->warp, 1).text,
                  matrix);
}
