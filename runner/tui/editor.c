#include "tui/editor.h"

#include "book/error.h"
#include "tui/terminal.h"

#include <signal.h>
#include <sys/wait.h>

enum { NOT_FOUND = 127 };

static const char *editor_command(void)
{
    static const char *const VARIABLES[] = {"VISUAL", "EDITOR"};
    static const char *const USUAL[] = {"editor", "nano", "vi"};
    for (size_t i = 0; i < G_N_ELEMENTS(VARIABLES); i++)
        if (g_getenv(VARIABLES[i]) && *g_getenv(VARIABLES[i]))
            return g_getenv(VARIABLES[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(USUAL); i++) {
        g_autofree char *found = g_find_program_in_path(USUAL[i]);
        if (found)
            return USUAL[i];
    }
    return NULL;
}

// How this editor is told the file, $1, and the line, $2.
static const char *place_arguments(const char *command)
{
    static const char *const WITH_GOTO[] = {"code", "code-insiders", "codium", "cursor", NULL};
    static const char *const WITH_COLON[] = {"hx", "helix", "subl", "zed", NULL};
    static const char *const WITH_LINE[] = {"clion", "kate", NULL};
    g_auto(GStrv) words = NULL;
    g_autofree char *name =
        g_path_get_basename(g_shell_parse_argv(command, NULL, &words, NULL) ? words[0] : "");
    if (g_strv_contains(WITH_GOTO, name))
        return "--goto \"$1:$2\"";
    if (g_strv_contains(WITH_COLON, name))
        return "\"$1:$2\"";
    return g_strv_contains(WITH_LINE, name) ? "--line \"$2\" \"$1\"" : "\"+$2\" \"$1\"";
}

// Unlike SIG_IGN, a handler is not passed on to the editor.
static void overlook(int number G_GNUC_UNUSED)
{
}

// Meanwhile Ctrl-C belongs to the editor, and Ctrl-Z must stop us with it for the shell to get its turn.
static bool run_in_foreground(char **argv, int *status, GError **error)
{
    struct sigaction overlooked = {.sa_handler = overlook}, usual = {.sa_handler = SIG_DFL};
    struct sigaction interrupt, quit, stop;
    sigaction(SIGINT, &overlooked, &interrupt);
    sigaction(SIGQUIT, &overlooked, &quit);
    sigaction(SIGTSTP, &usual, &stop);
    terminal_leave();
    bool ran =
        g_spawn_sync(NULL, argv, NULL, G_SPAWN_CHILD_INHERITS_STDIN, NULL, NULL, NULL, NULL, status, error);
    terminal_return();
    sigaction(SIGINT, &interrupt, NULL);
    sigaction(SIGQUIT, &quit, NULL);
    sigaction(SIGTSTP, &stop, NULL);
    return ran;
}

bool editor_run(const char *path, int line, GError **error)
{
    const char *command = editor_command();
    if (!command)
        return book_fail(error, "no editor was found; set EDITOR, or open the file in another window");
    // By custom the variable holds shell words. The shell outlives a Ctrl-C that the editor survives.
    g_autofree char *script = g_strdup_printf("trap : INT QUIT; %s %s", command, place_arguments(command));
    g_autofree char *number = g_strdup_printf("%d", line);
    int status = 0;
    if (!run_in_foreground((char *[]){"/bin/sh", "-c", script, "sh", (char *)path, number, NULL}, &status,
                           error))
        return false;
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND)
        return book_fail(error, "the editor `%s` was not found; set VISUAL or EDITOR", command);
    return status == 0 || book_fail(error, "the editor `%s` ended with an error", command);
}
