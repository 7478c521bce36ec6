#include "cli/command.h"

#include "book/scaffold.h"

#include <stdio.h>

static char *chapter, *form_name;

static const GOptionEntry options[] = {
    {"chapter", 0, 0, G_OPTION_ARG_FILENAME, &chapter, "the chapter it goes in (default: extra)", "NAME"},
    {"form", 0, 0, G_OPTION_ARG_FILENAME, &form_name,
     "whether the learner owns just device code (the default) or host code too", "kernel|program"},
    G_OPTION_ENTRY_NULL,
};

static void print_path(const char *role, const char *path)
{
    g_autofree char *shown = cli_quote(path);
    printf("  %-12s %s\n", role, shown);
}

static ExitStatus run(Invocation *invocation)
{
    const char *id = invocation->operands[0];
    if (!invocation->pack || !*invocation->pack)
        return cli_error("name the pack to add it to, with --pack DIR; a new folder will do");
    ExerciseForm form = g_strcmp0(form_name, "program") == 0 ? FORM_PROGRAM : FORM_KERNEL;
    if (form_name && !g_str_equal(form_name, exercise_form_name(form)))
        return cli_error("--form is kernel or program, not '%s'", form_name);

    g_autoptr(GError) error = NULL;
    Exercise *exercise = scaffold_exercise(invocation->pack, chapter ? chapter : "extra", id, form, &error);
    if (!exercise)
        return cli_error("%s", error->message);
    puts("Here is a small, working exercise to make your own:\n");
    print_path("description", exercise->yaml_path);
    print_path("starter", exercise->starter_path);
    print_path("driver", exercise->driver_path);
    print_path("answers", exercise->solution_directory);
    g_autofree char *pack = cli_quote(invocation->pack);
    printf("\nAfter each change: warpbook verify %s --pack %s\n", id, pack);
    exercise_free(exercise);
    return STATUS_PASS;
}

const Command command_new = {
    .summary = "start an exercise of your own",
    .usage = "ID --pack DIR [--chapter NAME] [--form kernel|program]",
    .description = "It writes a description, a starter, a driver, a model answer and other right and wrong "
                   "answers, which `verify` accepts as they stand. The pack is made if it does not exist.",
    .examples = {{"warpbook new lost-update --pack my-pack", "a kernel exercise"},
                 {"warpbook new early-read --pack my-pack --chapter streams --form program",
                  "one with host code, in a chapter of its own"}},
    .options = {options},
    .operand = OPERAND_NEW_NAME,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
