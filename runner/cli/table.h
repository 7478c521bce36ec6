// All the commands, and the options that they share.
#pragma once
#include "cli/command.h"

typedef struct {
    const char *name;
    const Command *command;
} NamedCommand;

typedef struct {
    char *directory, *pack;
    gboolean help, version;
} GlobalOptions;

extern GlobalOptions global_options;
extern const GOptionEntry global_option_table[];

extern const NamedCommand table_commands[]; // by name; ends with a NULL name
extern const NamedCommand table_workbook;   // its name is NULL

const NamedCommand *table_find(const char *name);
char **table_names(void);

// Of const GOptionEntry: the command's own options, hidden ones left out.
GPtrArray *table_options(const Command *command);

// The option that `word` names, if its value is the next word.
const GOptionEntry *table_option_awaiting_value(const Command *command, const char *word);
