#include "judge/sandbox/sandbox.h"

#include "judge/sandbox/bubblewrap.h"
#include "judge/sandbox/path_rules.h"
#include "judge/sandbox/syscall_filter.h"

#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <sys/wait.h>

enum {
    TASK_CAP = 256, // processes and threads together
    SHARED_TASK_CAP = 4096,
    CANNOT_ENTER = 126,
};

struct Sandbox {
    SandboxKind kind;
    Words *hidden;
    gboolean caps_tmp;
    Guests *guests; // NULL unless we are root
};

typedef struct {
    SandboxChild public;
    Sandbox *sandbox;
    uid_t guest; // 0 unless we are root
    char **writes;
    GBytes *filter;
    int path_rules; // -1 for none
} ConfinedChild;

static char **public_environment(const char *const *envp)
{
    g_auto(GStrv) own = envp ? NULL : g_get_environ();
    g_autoptr(Words) kept = words_new();
    for (const char *const *entry = envp ? envp : (const char *const *)own; *entry; entry++)
        if (g_regex_match_simple("^(PATH|TMPDIR|LD_LIBRARY_PATH|LANG|LC_\\w+|WARPBOOK_\\w+|CUDA_\\w+|"
                                 "NV(CC|IDIA)?_\\w+|[A-Z]+SAN_OPTIONS)=",
                                 *entry, G_REGEX_RAW, 0))
            words_add(kept, *entry, NULL);
    words_add(kept, "HOME=/tmp", NULL);
    return g_strdupv((char **)words_list(kept));
}

// Before Linux 5.14 the cap counts all of a user's tasks, not those of one user namespace.
static int task_cap(const ConfinedChild *child)
{
    struct utsname kernel;
    gboolean per_namespace = child->sandbox->kind == SANDBOX_BUBBLEWRAP && uname(&kernel) == 0 &&
                             strverscmp(kernel.release, "5.14") >= 0;
    return child->guest || per_namespace ? TASK_CAP : SHARED_TASK_CAP;
}

static int make_path_rules(const SandboxAccess *access)
{
    g_autoptr(Words) reads = words_new();
    words_extend(reads, system_paths);
    words_extend(reads, access->reads);
    words_add(reads, "/proc", "/sys", NULL);
    g_autoptr(Words) writes = words_new();
    words_extend(writes, access->writes);
    if (access->gpu)
        words_add(writes, "/dev", "/proc", NULL);
    else
        words_add(writes, "/dev/null", "/dev/zero", "/dev/urandom", NULL);
    return path_rules_new(reads, writes);
}

// The system's folder for temporary files is shared, so a child uses one that it has declared.
static char **with_own_tmp(char **envp, const SandboxAccess *access)
{
    const char *given = g_environ_getenv(envp, "TMPDIR");
    for (const char *const *folder = access->writes; given && folder && *folder; folder++)
        if (path_is_within(given, *folder))
            return envp;
    return g_environ_setenv(envp, "TMPDIR", access->writes && *access->writes ? *access->writes : "/tmp",
                            TRUE);
}

SandboxChild *sandbox_child_new(Sandbox *sandbox, const SandboxAccess *access, const char *const *argv,
                                const char *const *envp, GError **error)
{
    ConfinedChild *child = g_new(ConfinedChild, 1);
    *child = (ConfinedChild){.sandbox = sandbox, .path_rules = -1};
    if (!sandbox) {
        child->public.argv = g_strdupv((char **)argv);
        child->public.envp = envp ? g_strdupv((char **)envp) : g_get_environ();
        return &child->public;
    }
    if (!(child->filter = syscall_filter_new(access->spawns, access->gpu, error))) {
        g_free(child);
        return NULL;
    }
    if (sandbox->guests) {
        child->guest = guests_borrow(sandbox->guests);
        child->writes = g_strdupv((char **)access->writes);
        guests_open(sandbox->guests, access->reads, (uid_t)-1);
        guests_open(sandbox->guests, access->writes, child->guest);
    }
    g_autoptr(Words) wrapped = words_new();
    Bubblewrap bubblewrap = {sandbox->hidden, sandbox->caps_tmp, sandbox->guests, child->guest,
                             task_cap(child)};
    if (sandbox->kind == SANDBOX_BUBBLEWRAP)
        bubblewrap_add_command(&bubblewrap, access, wrapped);
    else
        child->path_rules = make_path_rules(access);
    words_extend(wrapped, argv);
    child->public.argv = g_strdupv((char **)words_list(wrapped));
    child->public.envp = with_own_tmp(public_environment(envp), access);
    return &child->public;
}

static gboolean enter_bubblewrap(const ConfinedChild *child)
{
    // bubblewrap must outlive a SIGTERM to the group, or the program is killed before it has reported.
    signal(SIGTERM, SIG_IGN);
    int ends[2];
    ssize_t size = (ssize_t)g_bytes_get_size(child->filter);
    return pipe2(ends, O_CLOEXEC) == 0 &&
           write(ends[1], g_bytes_get_data(child->filter, NULL), (size_t)size) == size &&
           dup2(ends[0], BUBBLEWRAP_FILTER_FD) == BUBBLEWRAP_FILTER_FD &&
           fcntl(BUBBLEWRAP_FILTER_FD, F_SETFD, 0) == 0;
}

static gboolean enter_isolated(const ConfinedChild *child)
{
    rlim_t cap = (rlim_t)task_cap(child);
    setrlimit(RLIMIT_NPROC, &(struct rlimit){cap, cap}); // fails only where the cap is lower already
    if (child->guest && (setgroups(0, NULL) != 0 || setgid(child->guest) != 0 || setuid(child->guest) != 0))
        return FALSE;
    return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           (child->path_rules < 0 || path_rules_enforce(child->path_rules)) &&
           syscall_filter_enforce(child->filter);
}

void sandbox_child_enter(const SandboxChild *child)
{
    const ConfinedChild *own = (const ConfinedChild *)child;
    if (!own->sandbox)
        return;
    if (own->sandbox->kind == SANDBOX_BUBBLEWRAP ? enter_bubblewrap(own) : enter_isolated(own))
        return;
    static const char message[] = "sandbox: cannot give up privileges\n";
    _exit(write(STDERR_FILENO, message, sizeof message - 1) < 0 ? EXIT_FAILURE : CANNOT_ENTER);
}

int sandbox_child_status(const SandboxChild *child, int wait_status)
{
    const ConfinedChild *own = (const ConfinedChild *)child;
    if (!own->sandbox || own->sandbox->kind != SANDBOX_BUBBLEWRAP || !WIFEXITED(wait_status))
        return wait_status;
    int signal_number = WEXITSTATUS(wait_status) - 128;
    return signal_number > 0 && signal_number <= SIGSYS ? W_EXITCODE(0, signal_number) : wait_status;
}

void sandbox_child_free(SandboxChild *child)
{
    ConfinedChild *own = (ConfinedChild *)child;
    if (!own)
        return;
    if (own->guest) {
        guests_open(own->sandbox->guests, (const char *const *)own->writes, 0);
        guests_return(own->sandbox->guests, own->guest);
    }
    if (own->path_rules >= 0)
        close(own->path_rules);
    g_bytes_unref(own->filter);
    g_strfreev(own->writes);
    g_strfreev(child->argv);
    g_strfreev(child->envp);
    g_free(own);
}

static void enter_child(gpointer child)
{
    sandbox_child_enter(child);
}

static gboolean try_sandbox(Sandbox *sandbox, GError **error)
{
    g_autoptr(SandboxChild) child =
        sandbox_child_new(sandbox, &(SandboxAccess){0}, (const char *[]){"true", NULL}, NULL, error);
    g_autofree char *complaint = NULL;
    int status = 0;
    if (!child ||
        !g_spawn_sync("/", child->argv, child->envp, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
                      enter_child, child, NULL, &complaint, &status, error))
        return FALSE;
    if (status != 0)
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "%s",
                    *g_strstrip(complaint) ? complaint : "a trial program failed in it");
    return status == 0;
}

Sandbox *sandbox_new(SandboxKind kind, const char *scratch, GError **error)
{
    g_autoptr(Sandbox) sandbox = g_new0(Sandbox, 1);
    sandbox->kind = kind;
    sandbox->guests = geteuid() == 0 ? guests_new(scratch) : NULL;
    sandbox->hidden = words_new();
    g_autofree char *bubblewrap = g_find_program_in_path("bwrap");
    if (kind == SANDBOX_BUBBLEWRAP && !bubblewrap) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                    "bwrap was not found; install the package bubblewrap");
        return NULL;
    }
    sandbox->caps_tmp = TRUE;
    if (try_sandbox(sandbox, NULL))
        return g_steal_pointer(&sandbox);
    sandbox->caps_tmp = FALSE;
    g_autoptr(GError) failure = NULL;
    if (try_sandbox(sandbox, &failure))
        return g_steal_pointer(&sandbox);
    gboolean bubblewrap_failed =
        kind == SANDBOX_BUBBLEWRAP && g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_FAILED);
    g_autofree char *remedy = bubblewrap_failed ? bubblewrap_remedy(bubblewrap) : NULL;
    g_set_error(error, failure->domain, failure->code, "%s%s%s", failure->message, remedy ? "\n" : "",
                remedy ? remedy : "");
    return NULL;
}

void sandbox_free(Sandbox *sandbox)
{
    if (!sandbox)
        return;
    g_ptr_array_unref(sandbox->hidden);
    if (sandbox->guests)
        guests_free(sandbox->guests);
    g_free(sandbox);
}

void sandbox_hide(Sandbox *sandbox, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    words_add(sandbox->hidden, real, NULL);
}

const char *sandbox_name(const Sandbox *sandbox)
{
    return sandbox->kind == SANDBOX_BUBBLEWRAP ? "bubblewrap" : "isolated";
}
