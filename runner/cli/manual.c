#include "cli/help.h"

#include "book/paths.h"

#include <stdio.h>

static const char closing_sections[] =
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nPassed, or done.\n"
    ".TP\n.B 1\nFailed.\n"
    ".TP\n.B 2\nA usage or set-up error.\n"
    ".TP\n.B 3\nUnchecked: a check could not be made, and none that was made found a fault.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.BR NVCC \", \" PATH \", \" CUDA_HOME\nWhere nvcc is looked for, in that order, before\n"
    ".I /usr/local/cuda\nand the cache.\n"
    ".TP\n.B CUDA_VISIBLE_DEVICES\nThe GPUs that may be used.\n"
    ".TP\n.BR VISUAL \", \" EDITOR\nThe editor that the workbook opens.\n"
    ".TP\n.B NO_COLOR\nTurns colour off.\n"
    ".TP\n.B WARPBOOK_THEME\n.BR dark \" or \" light .\n"
    ".SH FILES\n"
    ".TP\n.I WORKSPACE/.warpbook/\nProgress, and the backups that\n.B reset\nkeeps.\n"
    ".TP\n.I $XDG_CACHE_HOME/warpbook/\nBuilds, and the CUDA compiler if set-up had to fetch one.\n"
    ".TP\n.I PREFIX/share/doc/warpbook/\nThe full manual, in Markdown.\n"
    ".SH SEE ALSO\n.BR nvcc (1)\n";

// As lines of text that roff takes for no request or escape.
static void print_text(const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_replace(escaped, "'", "\\(aq", 0);
    g_string_replace(escaped, "`", "\\(ga", 0);
    g_string_replace(escaped, "\n.", "\n\\&.", 0);
    g_string_replace(escaped, "\n\n", "\n.PP\n", 0);
    printf("\\&%s\n", escaped->str);
}

static void print_entry(const char *label, const char *text)
{
    puts(".TP\n.B");
    print_text(label);
    print_text(text);
}

static void print_option(const GOptionEntry *option)
{
    g_autofree char *label = help_option_label(option);
    print_entry(label, option->description);
}

static void print_command(const Command *command)
{
    g_autofree char *summary =
        g_strdup_printf("%c%s.", g_ascii_toupper(*command->summary), command->summary + 1);
    print_text(summary);
    if (command->description)
        print_text(command->description);
    g_autoptr(GPtrArray) options = table_options(command);
    for (guint i = 0; i < options->len; i++)
        print_option(options->pdata[i]);
    puts(".PP\nExamples:\n.RS");
    for (int i = 0; i < MAX_EXAMPLES && command->examples[i].command; i++)
        print_entry(command->examples[i].command, command->examples[i].purpose);
    puts(".RE");
}

static void print_usage(const NamedCommand *named)
{
    g_autofree char *usage = help_usage(named);
    puts(".B");
    print_text(usage);
}

void help_print_manual(void)
{
    printf(".TH WARPBOOK 1 \"\" \"Warpbook %s\" \"User Commands\"\n.nh\n.ad l\n", warpbook_version);
    puts(".SH NAME\nwarpbook \\- a workbook of CUDA concurrency exercises\n.SH SYNOPSIS");
    print_usage(&table_workbook);
    puts(".SH DESCRIPTION");
    print_command(table_workbook.command);
    puts(".SH OPTIONS\nThese go with any command, before or after its name.");
    for (const GOptionEntry *option = global_option_table; option->long_name; option++)
        print_option(option);
    puts(".SH COMMANDS");
    for (const NamedCommand *named = table_commands; named->name; named++) {
        printf(".SS %s\n", named->name);
        print_usage(named);
        puts(".PP");
        print_command(named->command);
    }
    fputs(closing_sections, stdout);
}
