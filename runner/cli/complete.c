// The shell's side is scripts/completion.bash. The first line printed is "words", followed by the
// candidates, or "files" or "directories", which the shell finds itself.
#include "cli/help.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const NamedCommand *named;
    const char *directory, *pack;
    const char *word; // being completed
} Line;

static void offer(const Line *line, const char *candidate)
{
    if (g_str_has_prefix(candidate, line->word))
        puts(candidate);
}

static void offer_all(const Line *line, const char *const *candidates)
{
    puts("words");
    for (; *candidates; candidates++)
        offer(line, *candidates);
}

static void offer_exercises(const Line *line)
{
    g_autofree char *root = workspace_locate(line->directory);
    g_autoptr(Book) book = workspace_load_book(root, line->pack, NULL);
    puts("words");
    for (guint i = 0; book && i < book->exercises->len; i++)
        offer(line, ((const Exercise *)book->exercises->pdata[i])->id);
}

static void offer_option(const Line *line, const GOptionEntry *option)
{
    g_autofree char *name = g_strconcat("--", option->long_name, NULL);
    offer(line, name);
}

static void offer_options(const Line *line)
{
    puts("words");
    g_autoptr(GPtrArray) options = table_options(line->named->command);
    for (guint i = 0; i < options->len; i++)
        offer_option(line, options->pdata[i]);
    for (const GOptionEntry *option = global_option_table; option->long_name; option++)
        offer_option(line, option);
}

static void offer_values(const Line *line, const char *description)
{
    g_auto(GStrv) choices = g_strsplit(strchr(description, '|') ? description : "", "|", -1);
    if (g_str_equal(description, "DIR"))
        puts("directories");
    else if (g_str_equal(description, "FILE") || g_str_equal(description, "F"))
        puts("files");
    else if (g_str_equal(description, "ID"))
        offer_exercises(line);
    else
        offer_all(line, (const char *const *)choices);
}

static void offer_operands(const Line *line)
{
    g_auto(GStrv) commands = table_names();
    OperandKind operand = line->named->command->operand;
    if (!line->named->name)
        offer_all(line, (const char *const *)commands);
    else if (operand == OPERAND_EXERCISE)
        offer_exercises(line);
    else if (operand == OPERAND_KIND)
        offer_all(line, kind_names);
    else if (operand == OPERAND_FILE)
        puts("files");
    else if (operand == OPERAND_DIRECTORY)
        puts("directories");
    else
        puts("words");
}

void help_complete(char **words)
{
    Line line = {.named = &table_workbook, .word = ""};
    const GOptionEntry *open = NULL; // an option whose value comes next
    for (; words[0] && words[1]; words++) {
        if (g_str_equal(*words, "="))
            continue; // bash splits --gpu=off into three words
        if (open && g_str_equal(open->long_name, "directory"))
            line.directory = *words;
        else if (open && g_str_equal(open->long_name, "pack"))
            line.pack = *words;
        else if (!open && !line.named->name && table_find(*words))
            line.named = table_find(*words);
        open = open ? NULL : table_option_awaiting_value(line.named->command, *words);
    }
    if (*words && !g_str_equal(*words, "="))
        line.word = *words;

    if (open)
        offer_values(&line, open->arg_description);
    else if (line.word[0] == '-')
        offer_options(&line);
    else
        offer_operands(&line);
}
