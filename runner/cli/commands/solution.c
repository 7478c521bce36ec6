#include "cli/command.h"

#include "book/answers.h"
#include "report/diff.h"
#include "report/glyph.h"
#include "report/markdown.h"
#include "report/source.h"

#include <unistd.h>

static gboolean confirmed;

static const GOptionEntry options[] = {
    {"yes", 'y', 0, G_OPTION_ARG_NONE, &confirmed, "show it without asking, even before a pass", NULL},
    G_OPTION_ENTRY_NULL,
};

// `own` holds the learner's passing files, or is NULL.
static void print_for_reading(const Exercise *exercise, char **model, char **own)
{
    g_autoptr(Text) text = text_new_for(stdout);
    if (own && *exercise->debrief) {
        glyph_heading(text, "Debrief");
        markdown_render(text, exercise->debrief);
        text_gap(text);
    }
    for (size_t i = 0; model[i]; i++) {
        if (model[1])
            glyph_heading(text, exercise->files[i]);
        if (own)
            diff_render(text, (DiffSide){"your fix", own[i]}, (DiffSide){"the model answer", model[i]});
        else
            source_render(text, model[i]);
    }
    text_print(text, stdout);
}

static void print_sources(const Exercise *exercise, char **model)
{
    for (size_t i = 0; model[i]; i++) {
        if (model[1])
            printf("%s// %s\n", i ? "\n" : "", exercise->files[i]);
        fputs(model[i], stdout);
    }
}

static ExitStatus run(Invocation *invocation)
{
    const char *id = invocation->operands[0];
    const Exercise *exercise =
        cli_in_workspace(invocation) ? cli_workspace_exercise(invocation, id) : cli_exercise(invocation, id);
    if (!exercise)
        return STATUS_ERROR;
    const Workspace *workspace = invocation->workspace;
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) model = workspace_offers_solution(workspace, exercise, &error)
                              ? answers_read_files(exercise, exercise->solution_directory, &error)
                              : NULL;
    if (!model)
        return cli_error("%s", error->message);

    bool done = workspace && workspace_is_done(workspace, exercise);
    if (!done && !confirmed && !cli_confirm("You have not passed this one yet. Show the solution anyway?"))
        return cli_error("before a pass, the solution is shown only if you answer y or add --yes");
    if (workspace && !done)
        workspace_record_milestone(invocation->workspace, exercise, MILESTONE_AIDED, NULL);
    g_autofree char *inner = workspace_folder(exercise);
    g_autofree char *folder = done ? g_build_filename(workspace->root, inner, NULL) : NULL;
    g_auto(GStrv) own = folder ? answers_read_files(exercise, folder, NULL) : NULL;
    if (isatty(STDOUT_FILENO))
        print_for_reading(exercise, model, own);
    else
        print_sources(exercise, model);
    return STATUS_PASS;
}

const Command command_solution = {
    .summary = "show an exercise's model answer",
    .usage = "ID [--yes]",
    .description =
        "After a pass it shows the debrief, and your fix beside the model answer. Before one, it asks "
        "first. Into a pipe or a file it writes just the model answer's source.",
    .examples = {{"warpbook solution load-then-scale", "compare your fix with the model answer"},
                 {"warpbook solution write-back --yes > model.cu", "save the model answer"}},
    .options = {options},
    .operand = OPERAND_EXERCISE,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
