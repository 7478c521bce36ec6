#include "cli/table.h"

#define COMMAND(name) extern const Command command_##name;
#include "commands.def"
#undef COMMAND

const NamedCommand table_commands[] = {
#define COMMAND(name) {#name, &command_##name},
#include "commands.def"
#undef COMMAND
    {NULL, NULL},
};

const NamedCommand table_workbook = {NULL, &command_workbook};

GlobalOptions global_options;

const GOptionEntry global_option_table[] = {
    {"directory", 'C', 0, G_OPTION_ARG_FILENAME, &global_options.directory,
     "the workspace (default: the current directory)", "DIR"},
    {"pack", 0, 0, G_OPTION_ARG_FILENAME, &global_options.pack, "use another set of exercises", "DIR"},
    {"help", 'h', 0, G_OPTION_ARG_NONE, &global_options.help, "show help, with examples", NULL},
    {"version", 0, 0, G_OPTION_ARG_NONE, &global_options.version, "show the version", NULL},
    G_OPTION_ENTRY_NULL,
};

const NamedCommand *table_find(const char *name)
{
    for (const NamedCommand *named = table_commands; named->name; named++)
        if (g_str_equal(named->name, name))
            return named;
    return NULL;
}

char **table_names(void)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const NamedCommand *named = table_commands; named->name; named++)
        g_strv_builder_add(names, named->name);
    return g_strv_builder_end(names);
}

GPtrArray *table_options(const Command *command)
{
    GPtrArray *options = g_ptr_array_new();
    for (int i = 0; i < MAX_OPTION_TABLES && command->options[i]; i++)
        for (const GOptionEntry *option = command->options[i]; option->long_name; option++)
            if (!(option->flags & G_OPTION_FLAG_HIDDEN))
                g_ptr_array_add(options, (gpointer)option);
    return options;
}

static bool takes_next_word(const GOptionEntry *option, const char *word)
{
    if (!option->arg_description || word[0] != '-')
        return false;
    if (g_str_has_prefix(word, "--"))
        return g_str_equal(word + 2, option->long_name);
    return option->short_name && word[1] == option->short_name && !word[2];
}

const GOptionEntry *table_option_awaiting_value(const Command *command, const char *word)
{
    for (const GOptionEntry *option = global_option_table; option->long_name; option++)
        if (takes_next_word(option, word))
            return option;
    g_autoptr(GPtrArray) options = table_options(command);
    for (guint i = 0; i < options->len; i++)
        if (takes_next_word(options->pdata[i], word))
            return options->pdata[i];
    return NULL;
}
