#include "cli/help.h"

static ExitStatus run(Invocation *invocation)
{
    const char *name = invocation->operands[0];
    const NamedCommand *named = name ? table_find(name) : &table_workbook;
    if (!named)
        return cli_error("there is no command '%s'; `warpbook --help` lists them", name);
    help_print(named);
    return STATUS_PASS;
}

const Command command_help = {
    .summary = "show a command's options and examples",
    .usage = "[COMMAND]",
    .examples = {{"warpbook help run", "the same as `warpbook run --help`"}},
    .max_operands = 1,
    .run = run,
};
