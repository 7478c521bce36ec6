#include "cli/command.h"

static ExitStatus run(Invocation *invocation)
{
    if (!cli_workspace(invocation))
        return STATUS_ERROR;
    return cli_error("this build has no curses workbook; use `warpbook list` and `warpbook run ID`");
}

const Command command_workbook = {
    .summary = "a workbook of CUDA concurrency exercises",
    .usage = "",
    .description =
        "Each exercise is a broken CUDA program. Fix it and save: Warpbook compiles it, runs it on "
        "its simulator and on the GPU if there is one, and judges its results and its freedom from "
        "races. With no command, it opens the workbook.",
    .examples = {{"warpbook init cuda-course", "make a workspace"},
                 {"warpbook -C cuda-course", "open the workbook there"},
                 {"warpbook check my-program.cu", "look for races in a program of your own"}},
    .run = run,
};
