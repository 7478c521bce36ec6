#include "cli/command.h"

#include "report/glyph.h"
#include "report/markdown.h"

static void print_hints(const Exercise *exercise, size_t count)
{
    g_autoptr(Text) text = text_new_for(stdout);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *title = g_strdup_printf("Hint %zu of %zu", i + 1, exercise->hint_count);
        glyph_heading(text, title);
        markdown_render(text, exercise->hints[i]);
        text_gap(text);
    }
    if (count < exercise->hint_count)
        text_paragraphf(text, STYLE_FAINT, "Run `warpbook hint %s` again for the next.", exercise->id);
    else
        text_paragraph(text, STYLE_FAINT, "That was the last hint.");
    text_print(text, stdout);
}

static ExitStatus run(Invocation *invocation)
{
    const Exercise *exercise = cli_workspace_exercise(invocation, invocation->operands[0]);
    if (!exercise)
        return STATUS_ERROR;
    g_autoptr(GError) error = NULL;
    bool remembered = workspace_reveal_hint(invocation->workspace, exercise, &error);
    size_t shown = workspace_hints_shown(invocation->workspace, exercise);
    if (shown > 0)
        print_hints(exercise, shown);
    return remembered ? STATUS_PASS : cli_error("%s", error->message);
}

const Command command_hint = {
    .summary = "show an exercise's next hint",
    .usage = "ID",
    .description = "Each call shows one more: what to notice, then the concept, then the tool. The workspace "
                   "remembers how many you have seen.",
    .examples = {{"warpbook hint load-then-scale", "the hints so far, and one more"}},
    .operand = OPERAND_EXERCISE,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
