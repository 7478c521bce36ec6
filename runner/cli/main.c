#include "cli/command.h"
#include "cli/help.h"
#include "cli/table.h"

#include "book/error.h"
#include "book/paths.h"
#include "judge/project/stand_in.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

// Where the command's name is, or 0. Only options that take their value as the next word can hide it.
static int find_command_word(char **words)
{
    for (int i = 1; words[i] && !g_str_equal(words[i], "--"); i++) {
        if (words[i][0] != '-')
            return i;
        if (table_option_awaiting_value(&command_workbook, words[i]) && words[i + 1])
            i++;
    }
    return 0;
}

static ExitStatus unknown_command(const char *name)
{
    g_auto(GStrv) names = table_names();
    const char *closest = closest_name(name, (const char *const *)names);
    if (closest)
        return cli_error("there is no command '%s'; did you mean '%s'?", name, closest);
    return cli_error("there is no command '%s'; `warpbook --help` lists them", name);
}

// Adds the words before "--", less the command's name, and returns those after it.
// GLib's parser does not take -j4 for -j 4, so that is split here.
static char **gather_words(GStrvBuilder *builder, const Command *command, char **argv, int position)
{
    bool is_value = false;
    int i = 0;
    for (; argv[i] && !g_str_equal(argv[i], "--"); i++) {
        if (position && i == position)
            continue;
        g_autofree char *head = g_strndup(argv[i], 2);
        if (!is_value && table_option_awaiting_value(command, head) && argv[i][2])
            g_strv_builder_add_many(builder, head, argv[i] + 2, NULL);
        else
            g_strv_builder_add(builder, argv[i]);
        is_value = !is_value && table_option_awaiting_value(command, argv[i]);
    }
    return argv + i + (argv[i] != NULL);
}

static bool parse_options(const Command *command, char ***words, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, false);
    g_option_context_add_main_entries(context, global_option_table, NULL);
    for (int i = 0; i < MAX_OPTION_TABLES && command->options[i]; i++)
        g_option_context_add_main_entries(context, command->options[i], NULL);
    return g_option_context_parse_strv(context, words, error);
}

static ExitStatus misuse(const NamedCommand *named, const char *problem)
{
    g_autofree char *usage = help_usage(named);
    return cli_error("%s\nusage: %s", problem, usage);
}

static ExitStatus run(const NamedCommand *named, char **operands, char **program_arguments)
{
    const Command *command = named->command;
    Invocation invocation = {
        .directory = global_options.directory,
        .pack = global_options.pack,
        .operands = operands,
        .operand_count = (int)g_strv_length(operands),
        .program_arguments = program_arguments,
    };
    if (invocation.operand_count < command->min_operands)
        return misuse(named, "too few arguments");
    if (command->max_operands != ANY_NUMBER && invocation.operand_count > command->max_operands)
        return misuse(named, "too many arguments");
    if (invocation.directory && !g_file_test(invocation.directory, G_FILE_TEST_IS_DIR))
        return cli_error("-C %s: there is no such folder", invocation.directory);

    ExitStatus status = command->run(&invocation);
    cli_close(&invocation);
    return status;
}

static ExitStatus dispatch(char **argv)
{
    int position = find_command_word(argv);
    const NamedCommand *named = position ? table_find(argv[position]) : &table_workbook;
    if (!named)
        return unknown_command(argv[position]);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    char **rest = gather_words(builder, named->command, argv, position);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autoptr(GError) error = NULL;
    if (!parse_options(named->command, &words, &error))
        return misuse(named, error->message);
    if (global_options.help) {
        help_print(named);
        return STATUS_PASS;
    }
    if (global_options.version) {
        printf("warpbook %s\n", warpbook_version);
        return STATUS_PASS;
    }

    g_strv_builder_addv(builder, (const char **)words + 1);
    for (; *rest && !named->command->takes_program_arguments; rest++)
        g_strv_builder_add(builder, *rest);
    g_auto(GStrv) operands = g_strv_builder_end(builder);
    return run(named, operands, rest);
}

// Two words that only the build and the shell use, and so are not commands.
static bool serve_tools(char **argv)
{
    if (g_strcmp0(argv[1], "--print-manual") == 0)
        help_print_manual();
    else if (g_strcmp0(argv[1], "--complete") == 0)
        help_complete(argv + 2);
    else
        return false;
    return true;
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    if (g_strcmp0(argv[1], "--stand-in") == 0)
        return stand_in_main(argv + 2);
    // The user's character set, but numbers and messages that are the same everywhere.
    setlocale(LC_CTYPE, "");
    ExitStatus status = serve_tools(argv) ? STATUS_PASS : dispatch(argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        return cli_error("cannot write the output: %s", g_strerror(errno));
    return status;
}
