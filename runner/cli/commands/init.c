#include "cli/command.h"

#include "book/paths.h"

#include <stdio.h>

static char *assignment_path;
static gboolean guided;

static const GOptionEntry options[] = {
    {"assignment", 0, 0, G_OPTION_ARG_FILENAME, &assignment_path, "hold just this assignment's exercises",
     "FILE"},
    {"guided", 0, 0, G_OPTION_ARG_NONE, &guided, "show every finding at once, without asking for a guess",
     NULL},
    G_OPTION_ENTRY_NULL,
};

// A bundle is seldom on PATH, and another copy that is may not have its exercises.
static char *own_name(void)
{
    g_autofree char *found = g_find_program_in_path("warpbook");
    g_autofree char *real = found ? realpath(found, NULL) : NULL;
    return cli_quote(g_strcmp0(real, paths_executable()) == 0 ? "warpbook" : paths_executable());
}

static ExitStatus run(Invocation *invocation)
{
    const char *given = invocation->operands[0];
    if (!*given)
        return cli_error("the workspace needs a name");
    g_autofree char *directory = invocation->directory && !g_path_is_absolute(given)
                                     ? g_build_filename(invocation->directory, given, NULL)
                                     : g_strdup(given);
    g_autoptr(GError) error = NULL;
    invocation->workspace = workspace_create(directory, invocation->pack, assignment_path, &error);
    if (!invocation->workspace || (guided && !workspace_set_guided(invocation->workspace, true, &error)))
        return cli_error("%s", error->message);

    guint count = invocation->workspace->exercises->len;
    g_autofree char *shown = cli_quote(directory);
    g_autofree char *program = own_name();
    printf("The workspace holds %u exercise%s. To begin:\n\n  cd %s\n  %s\n", count, count == 1 ? "" : "s",
           shown, program);
    return STATUS_PASS;
}

const Command command_init = {
    .summary = "make a workspace",
    .usage = "DIR [--assignment FILE] [--guided]",
    .description =
        "A workspace holds your copies of the starters, and your progress. It remembers its pack and "
        "its assignment, and you may move it or keep it in git. Running init on it again "
        "overwrites none of your work.",
    .examples = {{"warpbook init cuda-course", "all the exercises"},
                 {"warpbook init lab3 --assignment lab3.yaml", "those that an instructor has set"},
                 {"warpbook init extra --pack ~/my-pack", "those of another pack"}},
    .options = {options},
    .operand = OPERAND_DIRECTORY,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
