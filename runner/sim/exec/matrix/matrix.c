// A tensor-core instruction runs when all 32 lanes of the warp have reached it by the same calls.
#include "sim/exec/matrix/matrix.h"

#include "sim/exec/instructions.h"
#include "sim/exec/matrix/faults.h"
#include "sim/exec/matrix/fragments.h"
#include "sim/exec/matrix/tiles.h"
#include "sim/exec/matrix/wgmma.h"
#include "sim/exec/scheduling.h"

static void multiply(const Step *step)
{
    MatrixProduct *product = matrix_product();
    fragment_read(step, ROLE_A, &product->a);
    fragment_read(step, ROLE_B, &product->b);
    fragment_read(step, ROLE_C, &product->sums);
    matrix_multiply(step->in->matrix, product);
    fragment_write(step, ROLE_D, &product->sums);
    EventSource source = step_event_source(step, step->lanes);
    EMIT(matrix_product, &source);
}

// False if the warp must wait for others first.
static bool execute(const Step *step)
{
    switch ((MatrixMode)step->in->mode) {
    case MATRIX_MULTIPLY:
        return multiply(step), true;
    case MATRIX_LOAD_TILE:
    case MATRIX_STORE_TILE:
        return exec_move_tile(step), true;
    case MATRIX_LOAD_ROWS:
    case MATRIX_STORE_ROWS:
        return exec_move_rows(step), true;
    case MATRIX_TRANSPOSE:
        return exec_transpose(step), true;
    case MATRIX_ASYNC_MULTIPLY:
        return wgmma_issue(step), true;
    case MATRIX_ASYNC_FENCE:
        return wgmma_fence(step), true;
    case MATRIX_ASYNC_COMMIT:
        return wgmma_commit(step), true;
    case MATRIX_ASYNC_WAIT:
        break;
    }
    return wgmma_wait(step);
}

// Lanes that lack the rest of their warp go on with zeros, so that the run can find other faults.
static void skip(const Step *step)
{
    report_partial_warp(step);
    for (unsigned r = 0; r < step->in->matrix->result_count; r++)
        EACH_LANE (lane, step->lanes)
            register_write(step->warp, step->frame, step->in->matrix->results[r], lane, (Value){0});
}

bool exec_matrix(const Step *step)
{
    LaneGroup group = {step->frame, step->in - step->frame->function->code, step->lanes, GROUP_AT_WARPGROUP,
                       0};
    if (UNLIKELY(step->lanes != UINT32_MAX)) {
        group.state = GROUP_AT_WARP_OP;
        group.awaits = UINT32_MAX;
        warp_put(step->warp, group);
        warp_ops_complete(step->warp);
        return false;
    }
    if (execute(step))
        return true;
    warp_put(step->warp, group);
    return false;
}

void matrix_complete(Warp *warp, LaneGroup group)
{
    LaneGroup *own = warp->groups;
    while (own->lanes != group.lanes)
        own++;
    *own = warp->groups[--warp->group_count];
    Step step = group_step(warp, &group);
    if (group.lanes != UINT32_MAX)
        skip(&step);
    else if (!exec_matrix(&step))
        return;
    warp_put(warp, (LaneGroup){group.frame, group.pc + 1, group.lanes, GROUP_READY, 0});
}
