#include "judge/sandbox/process.h"

#include "judge/base/support.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

enum {
    CHANNEL_BYTES = 256 << 20, // the report, the results
    FILE_BYTES = 1 << 30,
    GRACE_SECONDS = 3, // for the simulator to write its report
    POLL_MILLISECONDS = 20,
    // The cap is enforced by watching, which pauses if this program is suspended. So allocations also fail at
    // this multiple of it, which leaves room for memory that is reserved but never used.
    RESERVATION_FACTOR = 4,
};

#define INTERRUPTION "it was interrupted before all checks were made"

// A file cannot be executed while open for writing, and a child forked at that moment holds it open.
static GRWLock forking;

typedef struct {
    const Process *process;
    const Supervisor *supervisor;
    SandboxChild *confined;
    GPid pid;
    int pipes[STREAM_COUNT]; // -1 once closed
    Feed feed;
    int feed_far_end; // held, so that a write to a child that has gone raises no SIGPIPE
    gint64 deadline;
    bool stopping;
    MemoryCap *cap; // NULL if it is not counted
    MemoryUse memory;
    gint64 measured_at;
    bool crowded_out; // it was killed to make room, and must run again
} RunningProcess;

static void set_limit(int resource, rlim_t soft, rlim_t hard)
{
    struct rlimit now;
    if (getrlimit(resource, &now) == 0)
        setrlimit(resource, &(struct rlimit){MIN(soft, now.rlim_max), MIN(hard, now.rlim_max)});
}

// A session of its own would do the same, but the scheduler would then take no notice of our nice value.
static void leave_group_and_terminal(void)
{
    setpgid(0, 0);
    int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (terminal >= 0 && ioctl(terminal, TIOCNOTTY) != 0)
        _exit(EXIT_FAILURE);
}

static void prepare_child(void *data)
{
    const RunningProcess *child = data;
    const Process *process = child->process;
    leave_group_and_terminal();
    cleanup_register_self(child->supervisor->cleanup);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    set_limit(RLIMIT_CORE, 0, 0);
    set_limit(RLIMIT_FSIZE, FILE_BYTES, FILE_BYTES);
    set_limit(RLIMIT_CPU, (rlim_t)process->cpu_seconds, (rlim_t)process->cpu_seconds + GRACE_SECONDS);
    gint64 megabytes = process->memory_mb;
    if (!megabytes && child->cap)
        megabytes = RESERVATION_FACTOR * memory_cap_megabytes(child->cap);
    if (megabytes)
        set_limit(RLIMIT_DATA, (rlim_t)megabytes << 20, (rlim_t)megabytes << 20);
    sandbox_child_enter(child->confined);
}

static GStrv child_environment(const Process *process)
{
    GStrv environment = g_get_environ();
    for (const char *const *entry = process->environment; entry && *entry; entry++) {
        g_auto(GStrv) parts = g_strsplit(*entry, "=", 2);
        environment = g_environ_setenv(environment, parts[0], parts[1], TRUE);
    }
    return environment;
}

static void close_fd(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

// Our end does not block.
static bool open_pipe(int *ours, int *theirs, bool we_read)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *ours = ends[!we_read];
    *theirs = ends[we_read];
    return fcntl(*ours, F_SETFL, O_NONBLOCK) == 0;
}

static bool fork_child(RunningProcess *child, const int *theirs, GError **error)
{
    static const int channels[] = {REPORT_FD, RESULTS_FD, PROGRESS_FD};
    g_autoptr(GError) failure = NULL;
    for (int tries = 0; tries < 20; tries++) {
        g_clear_error(&failure);
        g_rw_lock_reader_lock(&forking);
        bool started = g_spawn_async_with_pipes_and_fds(
            child->process->directory, (const char *const *)child->confined->argv,
            (const char *const *)child->confined->envp,
            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH_FROM_ENVP, prepare_child, child,
            child->feed_far_end, theirs[STREAM_OUT], theirs[STREAM_ERROR], theirs + STREAM_REPORT, channels,
            G_N_ELEMENTS(channels), &child->pid, NULL, NULL, NULL, &failure);
        g_rw_lock_reader_unlock(&forking);
        if (started)
            return true;
        if (!g_error_matches(failure, G_SPAWN_ERROR, G_SPAWN_ERROR_TXTBUSY))
            break;
        g_usleep(10000);
    }
    bool forbidden = g_error_matches(failure, G_SPAWN_ERROR, G_SPAWN_ERROR_ACCES);
    return judge_fail(error, JUDGE_TROUBLE, "%s%s", failure->message,
                      forbidden ? ". If programs may not run from that folder, set TMPDIR to another" : "");
}

static bool start(RunningProcess *child, GError **error)
{
    int theirs[STREAM_COUNT] = {-1, -1, -1, -1, -1};
    bool opened = !child->feed.input || open_pipe(&child->feed.pipe, &child->feed_far_end, false);
    for (int i = 0; opened && i < STREAM_COUNT; i++)
        opened = open_pipe(&child->pipes[i], &theirs[i], true);
    bool started = opened ? fork_child(child, theirs, error)
                          : judge_fail(error, JUDGE_TROUBLE, "cannot open a pipe: %s", g_strerror(errno));
    for (int i = 0; i < STREAM_COUNT; i++)
        close_fd(&theirs[i]);
    return started;
}

static void stop(RunningProcess *child, Finished *finished, Ending why)
{
    if (child->stopping)
        return;
    child->stopping = true;
    finished->ending = why;
    kill(-child->pid, SIGTERM);
    child->deadline = g_get_monotonic_time() + GRACE_SECONDS * G_TIME_SPAN_SECOND;
}

static size_t room_in(const RunningProcess *child, const Finished *finished, OutputStream stream)
{
    if (stream >= STREAM_REPORT)
        return CHANNEL_BYTES - finished->streams[stream]->len;
    return (size_t)child->process->output_bytes - finished->streams[STREAM_OUT]->len -
           finished->streams[STREAM_ERROR]->len;
}

// Whether more may be waiting.
static bool drain(RunningProcess *child, Finished *finished, OutputStream stream)
{
    char chunk[65536];
    ssize_t size = child->pipes[stream] < 0 ? 0 : read(child->pipes[stream], chunk, sizeof chunk);
    if (size == 0)
        close_fd(&child->pipes[stream]);
    if (size <= 0)
        return false;
    size_t room = room_in(child, finished, stream);
    g_string_append_len(finished->streams[stream], chunk, (gssize)MIN((size_t)size, room));
    if (stream < STREAM_REPORT && child->process->on_output)
        child->process->on_output(chunk, MIN((size_t)size, room), child->process->output_data);
    if ((size_t)size > room)
        stop(child, finished, ENDED_OUTPUT_LIMIT);
    return (size_t)size <= room;
}

// It stays unreaped, so that its id still names our group and nobody else's.
static bool has_ended(const RunningProcess *child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

// False if the child must be killed now.
static bool check_memory(RunningProcess *child, Finished *finished)
{
    gint64 now = g_get_monotonic_time();
    if (!child->cap || now - child->measured_at < POLL_MILLISECONDS * G_TIME_SPAN_MILLISECOND)
        return true;
    child->measured_at = now;
    gint64 kilobytes = memory_kilobytes_of(child->pid);
    MemoryState state = memory_cap_update(child->cap, &child->memory, kilobytes);
    child->crowded_out = state == MEMORY_CROWDED;
    if (state == MEMORY_EXCEEDED)
        stop(child, finished, ENDED_MEMORY_LIMIT);
    // A stopped child may grow a little while it writes its report.
    return !child->crowded_out && kilobytes / 1024 <= memory_cap_megabytes(child->cap) * 9 / 8;
}

static bool is_interrupted(const Supervisor *supervisor)
{
    return supervisor->interrupted && *supervisor->interrupted;
}

static void watch(RunningProcess *child, Finished *finished)
{
    child->measured_at = g_get_monotonic_time();
    child->deadline = child->measured_at + child->process->wall_seconds * G_TIME_SPAN_SECOND;
    int end_notice = (int)syscall(SYS_pidfd_open, child->pid, 0); // older kernels have none
    while (!has_ended(child) && !g_cancellable_is_cancelled(child->supervisor->cancellable) &&
           check_memory(child, finished)) {
        if (is_interrupted(child->supervisor))
            stop(child, finished, ENDED_INTERRUPTED);
        if (g_get_monotonic_time() > child->deadline) {
            if (child->stopping)
                break;
            stop(child, finished, ENDED_WALL_LIMIT);
        }
        struct pollfd waits[STREAM_COUNT + 2] = {[STREAM_COUNT] = {end_notice, POLLIN, 0},
                                                 feed_advance(&child->feed)};
        for (int i = 0; i < STREAM_COUNT; i++)
            waits[i] = (struct pollfd){child->pipes[i], POLLIN, 0};
        poll(waits, G_N_ELEMENTS(waits), end_notice < 0 ? 2 : POLL_MILLISECONDS);
        for (int i = 0; i < STREAM_COUNT; i++)
            if (waits[i].revents)
                drain(child, finished, i);
        if (child->process->on_poll)
            child->process->on_poll(finished->streams[STREAM_PROGRESS], child->process->poll_data);
    }
    close_fd(&end_notice);
}

static void reap(RunningProcess *child, Finished *finished)
{
    kill(-child->pid, SIGKILL);
    cleanup_unregister(child->supervisor->cleanup, child->pid);
    for (int i = 0; i < STREAM_COUNT; i++)
        while (drain(child, finished, i))
            continue;
    int status = 0;
    struct rusage usage = {0};
    while (wait4(child->pid, &status, 0, &usage) < 0 && errno == EINTR)
        continue;
    status = sandbox_child_status(child->confined, status);
    finished->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    if (child->stopping)
        return;
    double seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                     (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / G_USEC_PER_SEC;
    bool spent = seconds >= 0.97 * (double)child->process->cpu_seconds && status != 0;
    if (spent || (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU))
        finished->ending = ENDED_CPU_LIMIT;
    else
        finished->ending = WIFSIGNALED(status) ? ENDED_SIGNAL : ENDED_EXIT;
}

static bool sandbox_failed(const Supervisor *supervisor, const Finished *finished, GError **error)
{
    const char *said = finished->streams[STREAM_ERROR]->str;
    if (!supervisor->sandbox || finished->ending != ENDED_EXIT || finished->code == 0 ||
        finished->streams[STREAM_RESULTS]->len > 0 ||
        !g_regex_match_simple("^(bwrap|setpriv|prlimit|sandbox): ", said, G_REGEX_RAW, 0))
        return false;
    return !judge_fail(error, JUDGE_SETUP, "the sandbox did not start: %.*s", (int)strcspn(said, "\n"), said);
}

static bool run_once(RunningProcess *child, Finished *finished, GError **error)
{
    const Process *process = child->process;
    if (g_cancellable_set_error_if_cancelled(child->supervisor->cancellable, error))
        return false;
    if (is_interrupted(child->supervisor))
        return judge_fail(error, JUDGE_TROUBLE, INTERRUPTION);
    g_auto(GStrv) environment = child_environment(process);
    child->confined = sandbox_child_new(child->supervisor->sandbox, &process->access, process->argv,
                                        (const char *const *)environment, error);
    bool started = child->confined && start(child, error);
    if (started) {
        watch(child, finished);
        reap(child, finished);
    }
    for (int i = 0; i < STREAM_COUNT; i++)
        close_fd(&child->pipes[i]);
    close_fd(&child->feed.pipe);
    close_fd(&child->feed_far_end);
    sandbox_child_free(child->confined);
    return started;
}

bool supervisor_run(const Supervisor *supervisor, const Process *process, Finished *finished, GError **error)
{
    MemoryCap *cap = process->access.gpu ? NULL : supervisor->memory;
    bool ran = true;
    for (bool again = false;; again = true) {
        *finished = (Finished){.ending = ENDED_MEMORY_LIMIT};
        for (int i = 0; i < STREAM_COUNT; i++)
            finished->streams[i] = g_string_new(NULL);
        RunningProcess child = {.process = process,
                                .supervisor = supervisor,
                                .pipes = {-1, -1, -1, -1, -1},
                                .feed = {process->input, -1, 0},
                                .feed_far_end = -1,
                                .cap = cap};
        if (cap)
            memory_cap_enter(cap, &child.memory, supervisor->cancellable);
        // If the child that crowded this one out has run out of memory, the verdict is already settled.
        if (!again || !memory_cap_was_exceeded(cap))
            ran = run_once(&child, finished, error);
        if (cap)
            memory_cap_leave(cap, &child.memory);
        if (!child.crowded_out)
            break;
        finished_clear(finished);
    }
    if (ran && finished->ending == ENDED_INTERRUPTED && !process->reports_when_stopped)
        return judge_fail(error, JUDGE_TROUBLE, INTERRUPTION);
    return ran && !g_cancellable_set_error_if_cancelled(supervisor->cancellable, error) &&
           !sandbox_failed(supervisor, finished, error);
}

bool finished_well(const Finished *finished)
{
    return finished->ending == ENDED_EXIT && finished->code == 0;
}

void finished_clear(Finished *finished)
{
    for (int i = 0; i < STREAM_COUNT; i++)
        if (finished->streams[i])
            g_string_free(g_steal_pointer(&finished->streams[i]), TRUE);
}

bool process_write_file(const char *path, GBytes *content, GError **error)
{
    gsize size = 0;
    const char *bytes = g_bytes_get_data(content, &size);
    g_rw_lock_writer_lock(&forking);
    bool written = g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0700, error);
    g_rw_lock_writer_unlock(&forking);
    return written;
}
