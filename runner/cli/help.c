#include "cli/help.h"

#include <stdio.h>
#include <string.h>

enum { WIDTH = 79, OPTION_COLUMN = 26, COMMAND_COLUMN = 14, EXAMPLE_COLUMN = 6 };

char *help_usage(const NamedCommand *named)
{
    if (!named->name)
        return g_strdup("warpbook [-C DIR] [--pack DIR] [COMMAND ...]");
    return g_strchomp(g_strjoin(" ", "warpbook", named->name, named->command->usage, NULL));
}

char *help_option_label(const GOptionEntry *option)
{
    GString *label = g_string_new(NULL);
    if (option->short_name)
        g_string_append_printf(label, "-%c, ", option->short_name);
    g_string_append_printf(label, "--%s", option->long_name);
    if (option->arg_description)
        g_string_append_printf(label, "=%s", option->arg_description);
    return g_string_free(label, false);
}

// The cursor is at `indent` already.
static void print_wrapped(const char *text, int indent)
{
    const char *line_start = text;
    for (const char *word = text; *word;) {
        int length = (int)strcspn(word, " \n");
        if (word > line_start && indent + (word - line_start) + length > WIDTH) {
            printf("\n%*s", indent, "");
            line_start = word;
        }
        printf("%s%.*s", word > line_start ? " " : "", length, word);
        word += length;
        if (*word == '\n') {
            putchar('\n');
            line_start = word + 1;
        }
        word += *word != '\0';
    }
    putchar('\n');
}

static void print_entry(const char *label, const char *text, int column)
{
    int used = printf("  %s", label);
    if (used + 2 > column) {
        putchar('\n');
        used = 0;
    }
    printf("%*s", column - used, "");
    print_wrapped(text, column);
}

static void print_option(const GOptionEntry *option)
{
    g_autofree char *label = help_option_label(option);
    print_entry(label, option->description, OPTION_COLUMN);
}

static void print_options(const Command *command)
{
    puts("\nOptions:");
    g_autoptr(GPtrArray) options = table_options(command);
    for (guint i = 0; i < options->len; i++)
        print_option(options->pdata[i]);
    for (const GOptionEntry *option = global_option_table; option->long_name; option++)
        print_option(option);
}

static void print_commands(void)
{
    puts("\nCommands (each has its own --help):");
    for (const NamedCommand *named = table_commands; named->name; named++)
        print_entry(named->name, named->command->summary, COMMAND_COLUMN);
}

void help_print(const NamedCommand *named)
{
    const Command *command = named->command;
    g_autofree char *usage = help_usage(named);
    g_autofree char *summary =
        g_strdup_printf("%c%s.", g_ascii_toupper(*command->summary), command->summary + 1);
    fputs("Usage: ", stdout);
    print_wrapped(usage, (int)strlen("Usage: "));
    putchar('\n');
    print_wrapped(summary, 0);
    if (command->description) {
        putchar('\n');
        print_wrapped(command->description, 0);
    }
    if (!named->name)
        print_commands();
    print_options(command);
    puts("\nExamples:");
    for (int i = 0; i < MAX_EXAMPLES && command->examples[i].command; i++)
        print_entry(command->examples[i].command, command->examples[i].purpose, EXAMPLE_COLUMN);
    if (!named->name)
        puts("\nExit status: 0 pass, 1 fail, 2 usage or set-up error, 3 unchecked.");
}
