#include "judge/sandbox/sandbox.h"

#include "judge/sandbox/sandbox_kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <gio/gio.h>
#include <glob.h>
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>

enum {
    FILTER_FD = 64,
    TASK_CAP = 256, // processes and threads together
    SHARED_TASK_CAP = 4096,
    // Root is exempt from the task cap, and the cap counts per user, so root lends each child a user id of
    // its own, from a range that neither Debian nor systemd allocates.
    FIRST_GUEST = 60800,
    GUESTS = 384,
    CANNOT_ENTER = 126,
};
#define TMP_BYTES "134217728"

static const char *const system_paths[] = {
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc/alternatives", "/etc/ld.so.cache",
    NULL,
};

struct Sandbox {
    SandboxKind kind;
    char *scratch;
    GPtrArray *hidden;
    gboolean caps_tmp; // bubblewrap has --size, from 0.7
    gint lent[GUESTS];
};

typedef struct {
    SandboxChild public;
    Sandbox *sandbox;
    uid_t guest; // 0 unless we are root
    char **writes;
    SyscallFilter filter;
    int path_rules; // -1 for none
} Child;

static gboolean is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return g_str_has_prefix(path, folder) && (path[length] == '/' || path[length] == '\0');
}

static void add(GPtrArray *list, ...) G_GNUC_NULL_TERMINATED;
static void add(GPtrArray *list, ...)
{
    va_list words;
    va_start(words, list);
    for (const char *word; (word = va_arg(words, const char *));)
        g_ptr_array_add(list, g_strdup(word));
    va_end(words);
}

static void add_all(GPtrArray *list, const char *const *words)
{
    for (; words && *words; words++)
        add(list, *words, NULL);
}

static char **finish(GPtrArray *list)
{
    g_ptr_array_add(list, NULL);
    return (char **)g_ptr_array_free(list, FALSE);
}

static char **public_environment(const char *const *envp)
{
    g_auto(GStrv) own = envp ? NULL : g_get_environ();
    GPtrArray *kept = g_ptr_array_new();
    for (const char *const *entry = envp ? envp : (const char *const *)own; *entry; entry++)
        if (g_regex_match_simple("^(PATH|TMPDIR|LD_LIBRARY_PATH|LANG|LC_\\w+|WARPBOOK_\\w+|CUDA_\\w+|"
                                 "NV(CC|IDIA)?_\\w+|[A-Z]+SAN_OPTIONS)=",
                                 *entry, G_REGEX_RAW, 0))
            add(kept, *entry, NULL);
    add(kept, "HOME=/tmp", NULL);
    return finish(kept);
}

static uid_t borrow_guest(Sandbox *sandbox)
{
    // Starting from the process id keeps two graders on one machine apart.
    for (unsigned slot = (unsigned)getpid() * 37;; slot++)
        if (g_atomic_int_compare_and_exchange(&sandbox->lent[slot % GUESTS], 0, 1))
            return FIRST_GUEST + slot % GUESTS;
}

// Makes a tree readable to all and, unless `owner` is -1, gives it away. Links are not followed.
static void open_tree(const char *path, uid_t owner)
{
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (FTSENT *entry; tree && (entry = fts_read(tree));) {
        if (entry->fts_info != FTS_D && entry->fts_info != FTS_F)
            continue;
        mode_t mode = entry->fts_statp->st_mode;
        if (owner != (uid_t)-1 && lchown(entry->fts_path, owner, owner) != 0)
            continue; // the child will say that it cannot write there
        chmod(entry->fts_path, mode & S_IXUSR ? 0755 : 0644);
    }
    if (tree)
        fts_close(tree);
}

static void open_to_guest(const Sandbox *sandbox, const char *const *paths, uid_t owner)
{
    for (; sandbox->scratch && paths && *paths; paths++) {
        if (!is_within(*paths, sandbox->scratch))
            continue;
        open_tree(*paths, owner);
        g_autofree char *parent = g_strdup(*paths);
        struct stat status;
        for (*strrchr(parent, '/') = '\0'; is_within(parent, sandbox->scratch); *strrchr(parent, '/') = '\0')
            if (stat(parent, &status) == 0 && !(status.st_mode & S_IXOTH))
                chmod(parent, (status.st_mode & ACCESSPERMS) | S_IXOTH);
    }
}

static gboolean is_visible(const char *path, const char *const *folders)
{
    for (; folders && *folders; folders++)
        if (is_within(path, *folders))
            return TRUE;
    return FALSE;
}

static gboolean is_hidden(const Sandbox *sandbox, const char *path)
{
    for (guint i = 0; i < sandbox->hidden->len; i++)
        if (is_within(path, sandbox->hidden->pdata[i]))
            return TRUE;
    return FALSE;
}

// bubblewrap makes missing parents for their owner alone, which would shut a guest out.
static void add_parents(GPtrArray *argv, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    add(argv, "--dir", parent, NULL);
}

// A hidden folder is covered straight after the mount that shows it, so a later mount can lie inside it.
static void add_mount(GPtrArray *argv, const Sandbox *sandbox, const char *option, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    if (!real)
        return;
    add_parents(argv, path);
    add(argv, option, real, path, NULL);
    for (guint i = 0; i < sandbox->hidden->len; i++) {
        const char *hidden = sandbox->hidden->pdata[i];
        if (!is_within(hidden, real) || g_str_equal(hidden, real))
            continue;
        g_autofree char *inside = g_strconcat(path, hidden + strlen(real), NULL);
        if (g_file_test(hidden, G_FILE_TEST_IS_DIR))
            add(argv, "--tmpfs", inside, NULL);
        else
            add(argv, "--ro-bind", "/dev/null", inside, NULL);
    }
}

static void add_declared(GPtrArray *argv, const Sandbox *sandbox, const char *option,
                         const char *const *paths)
{
    for (; paths && *paths; paths++) {
        g_autofree char *real = realpath(*paths, NULL);
        if (!real || g_strv_contains(system_paths, real))
            continue;
        add_mount(argv, sandbox, option, real);
        // A link that shows in the system's folders is already there, and now leads somewhere.
        if (!g_str_equal(real, *paths) && (!is_visible(*paths, system_paths) || is_hidden(sandbox, *paths)))
            add_mount(argv, sandbox, option, *paths);
    }
}

static void add_system(GPtrArray *argv, const Sandbox *sandbox)
{
    for (const char *const *path = system_paths; *path; path++) {
        g_autofree char *target = g_file_read_link(*path, NULL);
        if (target && g_str_has_prefix(target, "usr/"))
            add(argv, "--symlink", target, *path, NULL);
        else
            add_mount(argv, sandbox, "--ro-bind", *path);
    }
}

static void add_devices(GPtrArray *argv, const Sandbox *sandbox, gboolean gpu)
{
    add(argv, "--proc", "/proc", "--dev", "/dev", NULL);
    glob_t cards;
    if (gpu && glob("/dev/{nvidia*,dxg}", GLOB_BRACE, NULL, &cards) == 0) {
        for (size_t i = 0; i < cards.gl_pathc; i++)
            add(argv, "--dev-bind", cards.gl_pathv[i], cards.gl_pathv[i], NULL);
        globfree(&cards);
    }
    if (gpu)
        add(argv, "--ro-bind-try", "/sys", "/sys", NULL);
    for (const char *const *folder = (const char *[]){"/tmp", "/dev/shm", NULL}; *folder; folder++) {
        if (sandbox->caps_tmp)
            add(argv, "--perms", "1777", "--size", TMP_BYTES, NULL);
        add(argv, "--tmpfs", *folder, NULL);
    }
}

// Before Linux 5.14 the cap counts all of a user's tasks, not those of one user namespace.
static int task_cap(const Child *child)
{
    struct utsname kernel;
    gboolean per_namespace = child->sandbox->kind == SANDBOX_BUBBLEWRAP && uname(&kernel) == 0 &&
                             strverscmp(kernel.release, "5.14") >= 0;
    return child->guest || per_namespace ? TASK_CAP : SHARED_TASK_CAP;
}

static void add_bubblewrap(GPtrArray *argv, const Child *child, const SandboxAccess *access)
{
    const Sandbox *sandbox = child->sandbox;
    g_autofree char *filter = g_strdup_printf("%d", FILTER_FD);
    add(argv, "bwrap", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts",
        "--die-with-parent", "--seccomp", filter, NULL);
    add_devices(argv, sandbox, access->gpu);
    add_system(argv, sandbox);
    add_declared(argv, sandbox, "--ro-bind", access->reads);
    add_declared(argv, sandbox, "--bind", access->writes);
    add(argv, "--remount-ro", "/dev", "--remount-ro", "/", NULL);
    if (child->guest) {
        g_autofree char *id = g_strdup_printf("%u", child->guest);
        add(argv, "--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--", "setpriv",
            "--reuid", id, "--regid", id, "--clear-groups", "--inh-caps", "-all", NULL);
    }
    g_autofree char *tasks = g_strdup_printf("--nproc=%d", task_cap(child));
    add(argv, "--", "prlimit", tasks, "--", NULL);
}

static int make_path_rules(const SandboxAccess *access)
{
    g_autoptr(GPtrArray) reads = g_ptr_array_new_with_free_func(g_free);
    add_all(reads, system_paths);
    add_all(reads, access->reads);
    add(reads, "/proc", "/sys", NULL);
    g_autoptr(GPtrArray) writes = g_ptr_array_new_with_free_func(g_free);
    add_all(writes, access->writes);
    if (access->gpu)
        add(writes, "/dev", "/proc", NULL);
    else
        add(writes, "/dev/null", "/dev/zero", "/dev/urandom", NULL);
    return path_rules_new(reads, writes);
}

// The system's folder for temporary files is shared, so a child uses one that it has declared.
static char **with_own_tmp(char **envp, const SandboxAccess *access)
{
    const char *given = g_environ_getenv(envp, "TMPDIR");
    if (given && is_visible(given, access->writes))
        return envp;
    return g_environ_setenv(envp, "TMPDIR", access->writes && *access->writes ? *access->writes : "/tmp",
                            TRUE);
}

SandboxChild *sandbox_child_new(Sandbox *sandbox, const SandboxAccess *access, const char *const *argv,
                                const char *const *envp, GError **error)
{
    Child *child = g_new(Child, 1);
    *child = (Child){.sandbox = sandbox, .path_rules = -1};
    if (!sandbox) {
        child->public.argv = g_strdupv((char **)argv);
        child->public.envp = envp ? g_strdupv((char **)envp) : g_get_environ();
        return &child->public;
    }
    if (!syscall_filter_init(&child->filter, access->spawns, access->gpu)) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                    "no sandbox exists for this kind of processor");
        g_free(child);
        return NULL;
    }
    if (geteuid() == 0) {
        child->guest = borrow_guest(sandbox);
        child->writes = g_strdupv((char **)access->writes);
        open_to_guest(sandbox, access->reads, (uid_t)-1);
        open_to_guest(sandbox, access->writes, child->guest);
    }
    GPtrArray *wrapped = g_ptr_array_new();
    if (sandbox->kind == SANDBOX_BUBBLEWRAP)
        add_bubblewrap(wrapped, child, access);
    else
        child->path_rules = make_path_rules(access);
    add_all(wrapped, argv);
    child->public.argv = finish(wrapped);
    child->public.envp = with_own_tmp(public_environment(envp), access);
    return &child->public;
}

static gboolean enter_bubblewrap(const Child *child)
{
    // bubblewrap must outlive a SIGTERM to the group, or the program is killed before it has reported.
    signal(SIGTERM, SIG_IGN);
    int ends[2];
    ssize_t size = (ssize_t)(child->filter.length * sizeof *child->filter.code);
    return pipe2(ends, O_CLOEXEC) == 0 && write(ends[1], child->filter.code, (size_t)size) == size &&
           dup2(ends[0], FILTER_FD) == FILTER_FD && fcntl(FILTER_FD, F_SETFD, 0) == 0;
}

static gboolean enter_isolated(const Child *child)
{
    rlim_t cap = (rlim_t)task_cap(child);
    setrlimit(RLIMIT_NPROC, &(struct rlimit){cap, cap}); // fails only where the cap is lower already
    if (child->guest && (setgroups(0, NULL) != 0 || setgid(child->guest) != 0 || setuid(child->guest) != 0))
        return FALSE;
    return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           (child->path_rules < 0 || path_rules_enforce(child->path_rules)) &&
           syscall_filter_enforce(&child->filter);
}

void sandbox_child_enter(const SandboxChild *child)
{
    const Child *own = (const Child *)child;
    if (!own->sandbox)
        return;
    if (own->sandbox->kind == SANDBOX_BUBBLEWRAP ? enter_bubblewrap(own) : enter_isolated(own))
        return;
    static const char message[] = "sandbox: cannot give up privileges\n";
    _exit(write(STDERR_FILENO, message, sizeof message - 1) < 0 ? EXIT_FAILURE : CANNOT_ENTER);
}

int sandbox_child_status(const SandboxChild *child, int wait_status)
{
    const Child *own = (const Child *)child;
    if (!own->sandbox || own->sandbox->kind != SANDBOX_BUBBLEWRAP || !WIFEXITED(wait_status))
        return wait_status;
    int signal_number = WEXITSTATUS(wait_status) - 128;
    return signal_number > 0 && signal_number <= SIGSYS ? W_EXITCODE(0, signal_number) : wait_status;
}

void sandbox_child_free(SandboxChild *child)
{
    Child *own = (Child *)child;
    if (!own)
        return;
    if (own->guest) {
        open_to_guest(own->sandbox, (const char *const *)own->writes, 0);
        g_atomic_int_set(&own->sandbox->lent[own->guest - FIRST_GUEST], 0);
    }
    if (own->path_rules >= 0)
        close(own->path_rules);
    g_strfreev(own->writes);
    g_strfreev(child->argv);
    g_strfreev(child->envp);
    g_free(own);
}

static void enter_trial(gpointer child)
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
                      enter_trial, child, NULL, &complaint, &status, error))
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
    sandbox->scratch = scratch ? g_canonicalize_filename(scratch, NULL) : NULL;
    sandbox->hidden = g_ptr_array_new_with_free_func(g_free);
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
    if (try_sandbox(sandbox, error))
        return g_steal_pointer(&sandbox);
    if (kind == SANDBOX_BUBBLEWRAP)
        g_prefix_error(error, "bubblewrap needs user namespaces, which an administrator can allow for it: ");
    return NULL;
}

void sandbox_free(Sandbox *sandbox)
{
    if (!sandbox)
        return;
    g_ptr_array_unref(sandbox->hidden);
    g_free(sandbox->scratch);
    g_free(sandbox);
}

void sandbox_hide(Sandbox *sandbox, const char *path)
{
    char *real = realpath(path, NULL);
    if (real)
        g_ptr_array_add(sandbox->hidden, real);
}

const char *sandbox_name(const Sandbox *sandbox)
{
    return sandbox->kind == SANDBOX_BUBBLEWRAP ? "bubblewrap" : "isolated";
}
