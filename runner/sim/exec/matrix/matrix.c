#include "sim/exec/matrix/matrix.h"

bool exec_matrix(const Step *step)
{
    stop_unsupported(step_site(step), "tensor cores");
}

void matrix_complete(Warp *warp, LaneGroup group)
{
    Step step = group_step(warp, &group);
    exec_matrix(&step);
}

void matrix_check_registers(const Step *step)
{
    exec_matrix(step);
}

bool matrix_report_deadlock(Launch *launch)
{
    (void)launch;
    return false;
}

void matrix_block_finish(Block *block)
{
    (void)block;
}
