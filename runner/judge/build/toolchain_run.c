// Runs the toolchain's programs, and tells trouble with the machine from a fault in their input.
#include "judge/build/toolchain.h"

#include <sys/statvfs.h>

enum { LOG_BYTES = 4 << 20, ANSWER_COMPILER_MB = 1536 };

// A compiler that fills the disk removes its output, and may name another error; so little room counts as
// none.
static bool disk_is_full(const char *folder, const char *log)
{
    enum { BUILD_BYTES = 32 << 20 };
    struct statvfs disk;
    return strstr(log, "Disk quota exceeded") || strstr(log, "No space left on device") ||
           (statvfs(folder, &disk) == 0 && disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < BUILD_BYTES);
}

// As by a shutdown, a batch system, or the kernel when memory is short. Our own limits end it in other ways.
static bool was_stopped_from_outside(const Finished *finished)
{
    int code = finished->code;
    if (finished->ending == ENDED_SIGNAL)
        return code == SIGTERM || code == SIGKILL || code == SIGINT || code == SIGHUP;
    return finished->ending == ENDED_EXIT &&
           g_regex_match_simple("\\A\\s*(Compilation terminated\\.\\s*\\z|"
                                "\\S+ fatal error: (Terminated|Killed|Interrupt|Hangup) signal|"
                                "nvcc error +: '\\S+' died due to signal (1|2|9|15)\\b)",
                                finished->streams[STREAM_ERROR]->str, G_REGEX_RAW, 0);
}

static bool run_tool(const Supervisor *supervisor, const Process *process, const char *folder,
                     Finished *finished, GError **error)
{
    if (!supervisor_run(supervisor, process, finished, error))
        return false;
    if (finished_well(finished))
        return true;
    if (disk_is_full(folder, finished->streams[STREAM_ERROR]->str))
        return judge_fail(error, JUDGE_TROUBLE,
                          "the disk that holds %s is full; free some room, or set TMPDIR", folder);
    if (was_stopped_from_outside(finished))
        return judge_fail(error, JUDGE_TROUBLE,
                          "%s was stopped by a signal; the machine may be short of memory", process->argv[0]);
    if (finished->ending == ENDED_WALL_LIMIT)
        return judge_fail(error, JUDGE_TROUBLE, "%s did not finish in time; the machine may be overloaded",
                          process->argv[0]);
    return true;
}

bool toolchain_run(Job *job, const BuildStep *step, Finished *finished, GError **error)
{
    const Toolchain *toolchain = job->judge->toolchain;
    g_autoptr(Words) environment = words_new();
    words_extend(environment, step->environment ? step->environment : words_list(toolchain->environment));
    words_printf(environment, "TMPDIR=%s", step->folder);
    words_add(environment, "LC_ALL=C", NULL);
    g_autoptr(Words) reads = words_new();
    words_extend(reads, words_list(toolchain->roots));
    words_extend(reads, step->reads);

    // A user's own program may be far larger than any exercise.
    gint64 seconds = MAX(step->in_users_directory ? 600 : 60, job->judge->options.limits.seconds);
    Process process = {
        .argv = step->argv,
        .environment = words_list(environment),
        .directory = step->in_users_directory ? step->directory : step->folder,
        .access = {.reads = words_list(reads),
                   .writes = (const char *[]){step->folder, NULL},
                   .spawns = TRUE},
        .cpu_seconds = seconds,
        .wall_seconds = 10 * seconds,
        .memory_mb = step->in_users_directory ? 0 : ANSWER_COMPILER_MB,
        .output_bytes = LOG_BYTES,
    };
    return run_tool(&job->supervisor, &process, step->folder, finished, error);
}

bool toolchain_ask(Job *job, const char *const *argv, const char *folder, Finished *finished, GError **error)
{
    Supervisor unconfined = job->supervisor;
    unconfined.sandbox = NULL;
    Process process = {
        .argv = argv,
        // A relative name keeps the folder's path out of the shell that nvcc uses.
        .environment = (const char *[]){"LC_ALL=C", "TMPDIR=.", NULL},
        .directory = folder,
        .cpu_seconds = 60,
        .wall_seconds = 600,
        .output_bytes = LOG_BYTES,
    };
    return run_tool(&unconfined, &process, folder, finished, error);
}

char *toolchain_first_error(const char *log)
{
    // In order of preference. collect2's "ld returned 1 exit status" is only a summary.
    static const char *const patterns[] = {
        "^(?!#\\$)(.*(?:undefined reference to|cannot find|No such file|: not found).*)",
        "^nvcc (?:fatal|error) *: *(.*)",
        "^(?!#\\$|collect2)(.*\\berror\\b.*)",
        "^(?!#\\$)(.*\\S.*)",
    };
    char *line = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(patterns) && !line; i++)
        line = text_match(patterns[i], log, 1);
    return line ? g_strstrip(line) : g_strdup("");
}
