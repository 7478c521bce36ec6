// A file commands/NAME.c that defines `const Command command_NAME` is a command. Its help, its part of the
// man page and its completions all come from that one value.
#pragma once
#include "book/workspace.h"

typedef enum {
    STATUS_PASS = 0,
    STATUS_FAIL = 1,
    STATUS_ERROR = 2, // usage or set-up
    STATUS_UNCHECKED = 3,
} ExitStatus;

// What the shell offers for a command's operands.
typedef enum {
    OPERAND_NONE,
    OPERAND_EXERCISE,
    OPERAND_KIND,
    OPERAND_FILE,
    OPERAND_DIRECTORY,
    OPERAND_NEW_NAME,
} OperandKind;

enum { ANY_NUMBER = -1, MAX_EXAMPLES = 6, MAX_OPTION_TABLES = 4 };

typedef struct {
    const char *command; // whole, from "warpbook" on
    const char *purpose;
} Example;

typedef struct {
    const char *directory; // -C, or NULL; other paths stay relative to the current directory
    const char *pack;      // --pack, or NULL
    char **operands;       // ends with NULL
    int operand_count;
    char **program_arguments; // what followed "--", if the command takes that; ends with NULL

    // Opened on demand by the cli_ functions, and freed by main.
    Book *book;
    Workspace *workspace;
} Invocation;

typedef struct {
    const char *summary;     // one line, lower case, no full stop
    const char *usage;       // what follows the command's name: "ID [--file F]"
    const char *description; // paragraphs with a blank line between them, not wrapped; may be NULL
    Example examples[MAX_EXAMPLES];
    // Each ends with G_OPTION_ENTRY_NULL. An arg_description of FILE, DIR, ID or a|b|c gets completed.
    const GOptionEntry *options[MAX_OPTION_TABLES];
    OperandKind operand;
    int min_operands, max_operands;
    bool takes_program_arguments;
    ExitStatus (*run)(Invocation *invocation);
} Command;

// Prints "warpbook: message" on stderr, with control characters made visible. Returns STATUS_ERROR.
ExitStatus cli_error(const char *format, ...) G_GNUC_PRINTF(1, 2);

// The next four print the reason and return NULL when they fail.

// The pack named by --pack, else that of the workspace we are in, else the built-in one.
const Book *cli_book(Invocation *invocation);
Workspace *cli_workspace(Invocation *invocation);
// Any exercise of cli_book().
const Exercise *cli_exercise(Invocation *invocation, const char *id);
// One that the workspace holds; invocation->workspace is then open.
const Exercise *cli_workspace_exercise(Invocation *invocation, const char *id);

bool cli_in_workspace(const Invocation *invocation);

// Shows what the workspace still has to say, and frees what was opened.
void cli_close(Invocation *invocation);

// A path as one word of a command that the user can paste. The caller frees it.
char *cli_quote(const char *path);

// Asks on stderr and reads stdin. No answer is a no.
bool cli_confirm(const char *question);

// Says so if there is none to show the workbook on.
bool cli_has_terminal(void);

// Opens the curses workbook: what `warpbook` does when it is given no command.
extern const Command command_workbook;
