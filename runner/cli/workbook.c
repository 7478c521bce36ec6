#include "cli/command.h"

#include "tui/tui.h"

#include <unistd.h>

bool cli_has_terminal(void)
{
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO))
        return true;
    cli_error("the workbook needs a terminal. Without one, `warpbook list` shows the exercises and "
              "`warpbook run ID` judges one; `warpbook --help` has the rest");
    return false;
}

static ExitStatus run(Invocation *invocation)
{
    if (!cli_has_terminal() || !cli_workspace(invocation))
        return STATUS_ERROR;
    g_autoptr(GError) error = NULL;
    if (!tui_run(invocation->workspace, &judge_options, (WorkbookStart){0}, &error))
        return cli_error("%s", error->message);
    return STATUS_PASS;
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
    .options = {judge_option_table},
    .run = run,
};
