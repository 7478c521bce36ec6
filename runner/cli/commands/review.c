#include "cli/command.h"

#include "study/review.h"
#include "tui/tui.h"

static ExitStatus run(Invocation *invocation)
{
    if (!cli_has_terminal() || !cli_workspace(invocation))
        return STATUS_ERROR;
    const char *id = invocation->operands[0];
    WorkbookStart start = {.review = true, .exercise = id ? cli_workspace_exercise(invocation, id) : NULL};
    if (id && !start.exercise)
        return STATUS_ERROR;
    // Planned here only so that a refusal comes as an error, with no screen opened for it.
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) round = review_plan_round(invocation->workspace, start.exercise, 0, &error);
    if (!round || !tui_run(invocation->workspace, &judge_options, start, &error))
        return cli_error("%s", error->message);
    return STATUS_PASS;
}

const Command command_review = {
    .summary = "approve or reject other people's patches",
    .usage = "[ID]",
    .description =
        "Shows right and wrong fixes for an exercise that you have passed, or without ID for every "
        "chapter that you have finished. You decide first, and then see the checker's verdict. "
        "What you miss comes back in a later round.",
    .examples = {{"warpbook review load-then-scale", "three patches for one exercise"},
                 {"warpbook review", "a mixed drill"}},
    .options = {judge_option_table},
    .operand = OPERAND_EXERCISE,
    .max_operands = 1,
    .run = run,
};
