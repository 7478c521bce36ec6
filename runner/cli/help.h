// Three views of the table of commands, all on stdout.
#pragma once
#include "cli/table.h"

void help_print(const NamedCommand *named);
void help_print_manual(void); // in roff

// `words` is the command line after "warpbook", up to the word being completed, which may be empty.
void help_complete(char **words);

// The caller frees these.
char *help_usage(const NamedCommand *named);
char *help_option_label(const GOptionEntry *option);
