// What commands share: opening the book or the workspace, and talking to the user.
#include "cli/command.h"

#include "report/text.h"

static void say(const char *message)
{
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    for (int i = 0; lines[i]; i++) {
        g_autofree char *shown = text_visible(lines[i]);
        fprintf(stderr, "%s%s\n", i ? "" : "warpbook: ", shown);
    }
}

ExitStatus cli_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    say(message);
    return STATUS_ERROR;
}

bool cli_in_workspace(const Invocation *invocation)
{
    g_autofree char *root = workspace_locate(invocation->directory);
    return root != NULL;
}

const Book *cli_book(Invocation *invocation)
{
    if (invocation->workspace)
        return invocation->workspace->book;
    g_autoptr(GError) error = NULL;
    g_autofree char *root = invocation->pack ? NULL : workspace_locate(invocation->directory);
    if (!invocation->book)
        invocation->book = workspace_load_book(root, invocation->pack, &error);
    if (error)
        cli_error("%s", error->message);
    return invocation->book;
}

Workspace *cli_workspace(Invocation *invocation)
{
    g_autoptr(GError) error = NULL;
    if (!invocation->workspace)
        invocation->workspace = workspace_open(invocation->directory, invocation->pack, &error);
    if (error)
        cli_error("%s", error->message);
    return invocation->workspace;
}

const Exercise *cli_exercise(Invocation *invocation, const char *id)
{
    g_autoptr(GError) error = NULL;
    const Book *book = cli_book(invocation);
    const Exercise *exercise = book ? book_find(book, id, &error) : NULL;
    if (error)
        cli_error("%s", error->message);
    return exercise;
}

const Exercise *cli_workspace_exercise(Invocation *invocation, const char *id)
{
    g_autoptr(GError) error = NULL;
    const Workspace *workspace = cli_workspace(invocation);
    const Exercise *exercise = workspace ? workspace_find(workspace, id, &error) : NULL;
    if (error)
        cli_error("%s", error->message);
    return exercise;
}

void cli_close(Invocation *invocation)
{
    fflush(stdout);
    for (guint i = 0; invocation->workspace && i < invocation->workspace->notices->len; i++)
        say(invocation->workspace->notices->pdata[i]);
    g_clear_pointer(&invocation->workspace, workspace_free);
    g_clear_pointer(&invocation->book, book_free);
}

char *cli_quote(const char *path)
{
    bool plain = g_regex_match_simple("^[\\w./][\\w./-]*$", path, G_REGEX_RAW, 0);
    g_autofree char *quoted = plain ? g_strdup(path) : g_shell_quote(path);
    return text_visible(quoted);
}

bool cli_confirm(const char *question)
{
    fprintf(stderr, "%s [y/N] ", question);
    char answer[64];
    if (fgets(answer, sizeof answer, stdin))
        return g_ascii_strcasecmp(g_strstrip(answer), "y") == 0 || g_ascii_strcasecmp(answer, "yes") == 0;
    fputc('\n', stderr);
    return false;
}
