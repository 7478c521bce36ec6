#include "sim/exec/matrix/wgmma.h"

#include "sim/exec/matrix/faults.h"
#include "sim/exec/matrix/matrix.h"
#include "sim/exec/scheduling.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WARPGROUPS = MAX_WARPS_PER_BLOCK / WARPGROUP_WARPS };

static WgmmaWarp *state_of(const Step *step)
{
    Block *block = step->warp->block;
    if (!block->warpgroups)
        block->warpgroups = sim_zeroed(MAX_WARPGROUPS * sizeof(Warpgroup));
    return wgmma_warp(step->warp);
}

static unsigned first_of_group(const Warp *warp)
{
    return warp->index / WARPGROUP_WARPS * WARPGROUP_WARPS;
}

// NULL if the block has no such warp, or it has exited.
static Warp *live_member(const Warp *warp, unsigned member)
{
    unsigned index = first_of_group(warp) + member;
    Block *block = warp->block;
    return index < block->launch->checked->warps_per_block && block->warps[index].live ? &block->warps[index]
                                                                                       : NULL;
}

static uint64_t descriptor_of(const Step *step, MatrixRole role)
{
    return step->in->sources[role] == NO_OPERAND ? 0 : step_source(step, role)[0];
}

// The warp's next operation, which another warp may have issued already.
static Wgmma *join_operation(const Step *step, uint32_t serial)
{
    Warpgroup *group = warpgroup_of(step->warp);
    if (serial - group->first_serial == group->in_flight.count)
        *LIST_ADD(group->in_flight) =
            (Wgmma){*step, .descriptors = {descriptor_of(step, ROLE_A), descriptor_of(step, ROLE_B)}};
    Wgmma *operation = wgmma_at(step->warp, serial);
    if (operation->step.in != step->in || operation->step.frame != step->frame) {
        report_partial_warpgroup(step, operation->step.warp->index, &operation->step);
        return operation;
    }
    for (MatrixRole role = ROLE_A; role <= ROLE_B; role++)
        if (operation->descriptors[role] != descriptor_of(step, role))
            report_descriptors_differ(step, &operation->step, (char)('A' + role));
    return operation;
}

void wgmma_issue(const Step *step)
{
    const MatrixForm *form = step->in->matrix;
    Warp *warp = step->warp;
    WgmmaWarp *own = state_of(step);
    WgmmaPart *part = &join_operation(step, own->issued)->parts[warp->index % WARPGROUP_WARPS];
    *part = (WgmmaPart){check_async_begin(warp->checked), .group = own->open_group};
    require_defined(step, step->in->sources[2], "it decides whether a wgmma adds to its accumulators");
    require_uniform(step, 2, "scale-d argument");
    bool adds = step_source(step, 2)[0] & 1;
    registers_take_operands(step, part, adds);

    MatrixProduct *product = matrix_product();
    if (form->fragments[ROLE_A].registers)
        fragment_read(step, ROLE_A, &product->a);
    else
        descriptor_read(step, ROLE_A, part->reads, &product->a);
    descriptor_read(step, ROLE_B, part->reads, &product->b);
    if (adds)
        fragment_read(step, ROLE_C, &product->sums);
    else
        matrix_clear(&product->sums, (size_t)form->m * form->n);
    matrix_multiply(form, product);
    fragment_write(step, ROLE_D, &product->sums);
    EventSource source = step_event_source(step, step->lanes);
    EMIT(matrix_product, &source);

    registers_mark_in_flight(step, own->issued++);
    warp->wgmma_in_flight = true;
    for (unsigned member = 0; member < WARPGROUP_WARPS; member++)
        if (live_member(warp, member) && warp_wake(live_member(warp, member), GROUP_AT_WARPGROUP))
            device.changes++;
}

void wgmma_fence(const Step *step)
{
    state_of(step)->last_fence = step_site(step);
    registers_note_fence(step);
}

void wgmma_commit(const Step *step)
{
    state_of(step)->open_group++;
}

// The serial after the last operation that the wait covers.
static uint32_t end_of_wait(const Step *wait)
{
    const WgmmaWarp *own = state_of(wait);
    uint32_t end = own->completed;
    while (end < own->issued && own->open_group - wgmma_part(wait->warp, end)->group > wait->in->target)
        end++;
    return end;
}

static Step issue_of(Warp *warp, uint32_t serial)
{
    Step step = wgmma_at(warp, serial)->step;
    step.warp = warp;
    return step;
}

// False if a warp that is still running has not issued them all.
static bool all_have_issued(Warp *warp, uint32_t end)
{
    const Warpgroup *group = warpgroup_of(warp);
    for (unsigned member = 0; member < WARPGROUP_WARPS; member++) {
        uint32_t issued = group->warps[member].issued;
        if (issued >= end)
            continue;
        if (live_member(warp, member))
            return false;
        Step step = issue_of(warp, end - 1);
        report_partial_warpgroup(&step, first_of_group(warp) + member, NULL);
    }
    return true;
}

static void drop_completed(Warpgroup *group)
{
    uint32_t end = UINT32_MAX;
    for (const WgmmaWarp *warp = group->warps; warp < group->warps + WARPGROUP_WARPS; warp++)
        end = warp->completed < end ? warp->completed : end;
    size_t dropped = end - group->first_serial;
    group->in_flight.count -= dropped;
    memmove(group->in_flight.items, group->in_flight.items + dropped, group->in_flight.count * sizeof(Wgmma));
    group->first_serial = end;
}

bool wgmma_wait(const Step *step)
{
    Warp *warp = step->warp;
    WgmmaWarp *own = state_of(step);
    uint32_t end = end_of_wait(step);
    if (end > own->completed && !all_have_issued(warp, end))
        return false;
    own->last_wait = step_site(step);
    own->issued_at_wait = own->issued;
    own->open_group_at_wait = own->open_group;
    if (end == own->completed)
        return true;
    EventSource source = step_event_source(step, step->lanes);
    for (; own->completed < end; own->completed++)
        for (unsigned member = 0; member < WARPGROUP_WARPS; member++) {
            AsyncId reads = wgmma_at(warp, own->completed)->parts[member].reads;
            if (reads)
                EMIT(async_wait, &source, reads);
        }
    registers_complete(step);
    warp->wgmma_in_flight = own->completed < own->issued;
    drop_completed(warpgroup_of(warp));
    return true;
}

// A warp that spins is stuck for a reason of its own, which the deadlock's report gives.
static bool report_absent_member(Warp *warp)
{
    Step wait = group_step(warp, &warp->groups[0]);
    uint32_t end = end_of_wait(&wait);
    for (unsigned member = 0; member < WARPGROUP_WARPS; member++) {
        Warp *other = live_member(warp, member);
        if (warpgroup_of(warp)->warps[member].issued >= end || (other && !other->has_arrived))
            continue;
        Step step = issue_of(warp, end - 1), instead = other ? group_step(other, &other->groups[0]) : step;
        report_partial_warpgroup(&step, first_of_group(warp) + member, other ? &instead : NULL);
        return true;
    }
    return false;
}

bool matrix_report_deadlock(Launch *launch)
{
    for (size_t b = 0; b < launch->resident.count; b++)
        for (uint32_t w = 0; w < launch->checked->warps_per_block; w++) {
            Warp *warp = &launch->resident.items[b]->warps[w];
            if (warp_has(warp, GROUP_AT_WARPGROUP) && report_absent_member(warp))
                return true;
        }
    return false;
}

void matrix_block_finish(Block *block)
{
    if (!block->warpgroups)
        return;
    for (Warpgroup *group = block->warpgroups; group < block->warpgroups + MAX_WARPGROUPS; group++) {
        free(group->in_flight.items);
        for (unsigned member = 0; member < WARPGROUP_WARPS; member++)
            free(group->warps[member].fenced.items);
    }
    for (uint32_t w = 0; w < block->launch->checked->warps_per_block; w++)
        block->warps[w].wgmma_in_flight = false;
    free(block->warpgroups);
    block->warpgroups = NULL;
}
