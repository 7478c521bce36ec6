#include "cli/command.h"

#include "report/text.h"

#include <stdio.h>
#include <unistd.h>

static gboolean confirmed;

static const GOptionEntry options[] = {
    {"yes", 'y', 0, G_OPTION_ARG_NONE, &confirmed, "do not ask first", NULL},
    G_OPTION_ENTRY_NULL,
};

static ExitStatus run(Invocation *invocation)
{
    const Exercise *exercise = cli_workspace_exercise(invocation, invocation->operands[0]);
    if (!exercise)
        return STATUS_ERROR;
    g_autofree char *file =
        exercise->files[1] ? workspace_folder(exercise) : workspace_file(invocation->workspace, exercise);
    g_autofree char *question = g_strdup_printf("Put the starter back in %s? A backup is kept.", file);
    if (!confirmed && isatty(STDIN_FILENO) && !cli_confirm(question))
        return cli_error("%s is unchanged", file);

    g_autoptr(GError) error = NULL;
    g_autofree char *backup = NULL;
    bool reset = workspace_reset(invocation->workspace, exercise, &backup, &error);
    g_autofree char *shown = backup ? text_visible(backup) : NULL;
    if (backup)
        printf("%s is the starter again. Your version is in %s\n", file, shown);
    else if (reset)
        printf("%s is the starter; there were no edits to keep.\n", file);
    return reset ? STATUS_PASS : cli_error("%s", error->message);
}

const Command command_reset = {
    .summary = "put an exercise's starter back, keeping a backup",
    .usage = "ID [--yes]",
    .description =
        "At a terminal it asks first. Your version goes to .warpbook/backups in the workspace, where "
        "no later reset overwrites it.",
    .examples = {{"warpbook reset load-then-scale", "start that exercise again"}},
    .options = {options},
    .operand = OPERAND_EXERCISE,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
