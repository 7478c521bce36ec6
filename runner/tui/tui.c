// The main loop: keys, signals and the judge's news in, one drawing of the screen out.
#include "tui/tui.h"

#include "tui/requests.h"
#include "tui/reviewing.h"
#include "tui/screen.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <unistd.h>

enum { LIST_REFRESH_SECONDS = 2 };

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGWINCH, SIGTSTP, SIGCONT};

// A signal may land on any thread, so its handler only passes it to the main loop.
static int signal_pipe[2];
static pid_t signal_owner;

static void note_signal(int number)
{
    // Until its exec, a child has this handler and the pipe too, and gets the signals of the whole job.
    if (getpid() != signal_owner)
        return;
    int saved = errno;
    unsigned char byte = (unsigned char)number;
    G_GNUC_UNUSED ssize_t written = write(signal_pipe[1], &byte, 1);
    errno = saved;
}

static void set_handler(int number, void (*handler)(int))
{
    signal_owner = getpid();
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(number, &action, NULL);
}

// Stops `process`, which is 0 for the whole job.
static void suspend(pid_t process)
{
    terminal_leave();
    set_handler(SIGTSTP, SIG_DFL);
    kill(process, SIGTSTP);
    set_handler(SIGTSTP, note_signal);
    terminal_return();
}

static gboolean on_signal(int fd, GIOCondition condition G_GNUC_UNUSED, void *data)
{
    Session *session = data;
    unsigned char number = 0;
    if (read(fd, &number, 1) != 1)
        return G_SOURCE_CONTINUE;
    if (number == SIGTSTP) {
        suspend(getpid());
    } else if (number == SIGCONT) {
        terminal_return();
        session_resume(session);
    } else if (number != SIGWINCH) {
        session->quitting = true;
    }
    session->stale = true;
    return G_SOURCE_CONTINUE;
}

static void draw(Session *session)
{
    if (!session->stale || session->quitting)
        return;
    session->stale = false;
    g_autoptr(Text) screen = screen_compose(session, terminal_size());
    terminal_draw(screen);
}

static gboolean on_input(int fd G_GNUC_UNUSED, GIOCondition condition, void *data)
{
    Session *session = data;
    session->quitting |= (condition & (G_IO_HUP | G_IO_ERR | G_IO_NVAL)) != 0;
    InputEvent input;
    while (!session->quitting && terminal_read(&input)) {
        if (input.key == CONTROL('Z')) {
            suspend(0);
            session->stale = true;
        } else {
            requests_handle(session, &input);
        }
        draw(session);
    }
    return G_SOURCE_CONTINUE;
}

// Another window may be passing exercises, or the editor undoing them.
static gboolean refresh_list(void *data)
{
    Session *session = data;
    if (session->view == VIEW_LIST)
        session_count_done(session);
    return G_SOURCE_CONTINUE;
}

static void run(Session *session)
{
    guint sources[] = {
        g_unix_fd_add(signal_pipe[0], G_IO_IN, on_signal, session),
        g_unix_fd_add(STDIN_FILENO, G_IO_IN | G_IO_HUP | G_IO_ERR, on_input, session),
        g_timeout_add_seconds(LIST_REFRESH_SECONDS, refresh_list, session),
    };
    while (!session->quitting) {
        draw(session);
        g_main_context_iteration(NULL, TRUE);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        g_source_remove(sources[i]);
}

bool tui_run(Workspace *workspace, const JudgeOptions *options, WorkbookStart start, GError **error)
{
    if (!g_unix_open_pipe(signal_pipe, FD_CLOEXEC, error) ||
        !g_unix_set_fd_nonblocking(signal_pipe[1], TRUE, error))
        return false;
    // Set before curses starts, which leaves alone the signals that have a handler.
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++)
        set_handler(SIGNALS[i], note_signal);
    if (!terminal_open(error))
        return false;
    Session *session = session_new(workspace, options);
    if (start.review)
        reviewing_open(session, start.exercise);
    run(session);
    terminal_close();
    session_free(session);
    return true;
}
