#include "judge/sandbox/bubblewrap.h"

#include <glob.h>

#define TMP_BYTES "134217728"

const char *const system_paths[] = {
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc/alternatives", "/etc/ld.so.cache",
    NULL,
};

static gboolean is_within_any(const char *path, const char *const *folders)
{
    for (; *folders; folders++)
        if (path_is_within(path, *folders))
            return TRUE;
    return FALSE;
}

// bubblewrap makes missing parents for their owner alone, which would shut a guest out.
static void add_parents(Words *argv, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    words_add(argv, "--dir", parent, NULL);
}

// A hidden folder is covered straight after the mount that shows it, so a later mount can lie inside it.
static void add_mount(Words *argv, const Bubblewrap *bubblewrap, const char *option, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    if (!real)
        return;
    gboolean guest_reads = bubblewrap->guests && g_str_equal(option, "--ro-bind");
    add_parents(argv, path);
    words_add(argv, option, guest_reads ? guests_readable(bubblewrap->guests, real) : real, path, NULL);
    for (const char *const *hidden = words_list(bubblewrap->hidden); *hidden; hidden++) {
        if (!path_is_within(*hidden, real) || g_str_equal(*hidden, real))
            continue;
        g_autofree char *inside = g_strconcat(path, *hidden + strlen(real), NULL);
        if (g_file_test(*hidden, G_FILE_TEST_IS_DIR))
            words_add(argv, "--tmpfs", inside, NULL);
        else
            words_add(argv, "--ro-bind", "/dev/null", inside, NULL);
    }
}

static void add_declared(Words *argv, const Bubblewrap *bubblewrap, const char *option,
                         const char *const *paths)
{
    for (; paths && *paths; paths++) {
        g_autofree char *real = realpath(*paths, NULL);
        if (!real || g_strv_contains(system_paths, real))
            continue;
        add_mount(argv, bubblewrap, option, real);
        // A link inside the system's folders is visible already, and its target has just been mounted.
        if (!g_str_equal(real, *paths) &&
            (!is_within_any(*paths, system_paths) || is_within_any(*paths, words_list(bubblewrap->hidden))))
            add_mount(argv, bubblewrap, option, *paths);
    }
}

static void add_system(Words *argv, const Bubblewrap *bubblewrap)
{
    for (const char *const *path = system_paths; *path; path++) {
        g_autofree char *target = g_file_read_link(*path, NULL);
        if (target && g_str_has_prefix(target, "usr/"))
            words_add(argv, "--symlink", target, *path, NULL);
        else
            add_mount(argv, bubblewrap, "--ro-bind", *path);
    }
}

static void add_devices(Words *argv, const Bubblewrap *bubblewrap, gboolean gpu)
{
    words_add(argv, "--proc", "/proc", "--dev", "/dev", NULL);
    glob_t cards;
    if (gpu && glob("/dev/{nvidia*,dxg}", GLOB_BRACE, NULL, &cards) == 0) {
        for (size_t i = 0; i < cards.gl_pathc; i++)
            words_add(argv, "--dev-bind", cards.gl_pathv[i], cards.gl_pathv[i], NULL);
        globfree(&cards);
    }
    if (gpu)
        words_add(argv, "--ro-bind-try", "/sys", "/sys", NULL);
    for (const char *const *folder = (const char *[]){"/tmp", "/dev/shm", NULL}; *folder; folder++) {
        if (bubblewrap->caps_tmp)
            words_add(argv, "--perms", "1777", "--size", TMP_BYTES, NULL);
        words_add(argv, "--tmpfs", *folder, NULL);
    }
}

void bubblewrap_add_command(const Bubblewrap *bubblewrap, const SandboxAccess *access, Words *argv)
{
    g_autofree char *filter = g_strdup_printf("%d", BUBBLEWRAP_FILTER_FD);
    words_add(argv, "bwrap", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts",
              "--die-with-parent", "--seccomp", filter, NULL);
    add_devices(argv, bubblewrap, access->gpu);
    add_system(argv, bubblewrap);
    add_declared(argv, bubblewrap, "--ro-bind", access->reads);
    add_declared(argv, bubblewrap, "--bind", access->writes);
    words_add(argv, "--remount-ro", "/dev", "--remount-ro", "/", NULL);
    if (bubblewrap->guest) {
        g_autofree char *id = g_strdup_printf("%u", bubblewrap->guest);
        words_add(argv, "--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--",
                  "setpriv", "--reuid", id, "--regid", id, "--clear-groups", "--inh-caps", "-all", NULL);
    }
    g_autofree char *tasks = g_strdup_printf("--nproc=%d", bubblewrap->task_cap);
    words_add(argv, "--", "prlimit", tasks, "--", NULL);
}

static gboolean setting_is(const char *path, const char *value)
{
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && g_str_equal(g_strstrip(text), value);
}

char *bubblewrap_remedy(const char *program)
{
    if (setting_is("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1"))
        return g_strdup_printf(
            "AppArmor restricts user namespaces here, as it does by default from Ubuntu 24.04 on. To allow "
            "them for bubblewrap, an administrator runs:\n"
            "echo 'abi <abi/4.0>, profile bwrap %s flags=(unconfined) { userns, }' | "
            "sudo tee /etc/apparmor.d/bwrap\n"
            "sudo apparmor_parser --replace /etc/apparmor.d/bwrap",
            program);
    const char *setting = NULL;
    if (setting_is("/proc/sys/kernel/unprivileged_userns_clone", "0"))
        setting = "kernel.unprivileged_userns_clone=1";
    else if (setting_is("/proc/sys/user/max_user_namespaces", "0"))
        setting = "user.max_user_namespaces=15000";
    if (setting)
        return g_strdup_printf(
            "User namespaces are switched off here. To allow them, an administrator runs:\n"
            "sudo sysctl %s",
            setting);
    return g_strdup("bubblewrap needs user namespaces, which an administrator can allow for it.");
}
