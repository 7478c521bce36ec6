#include "judge/sandbox/syscall_filter.h"

#include <errno.h>
#include <gio/gio.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#define REFUSE SCMP_ACT_ERRNO(EPERM)
#define KILL SCMP_ACT_KILL_PROCESS

typedef enum {
    ALWAYS,
    WITHOUT_GPU,
    SINGLE_PROCESS, // the GPU's driver may start a helper, so there the cap on tasks has to do
} Applies;

typedef struct {
    Applies applies;
    int call;
    uint32_t action;
    struct scmp_arg_cmp condition; // none if its operator is 0
} Rule;

static const Rule rules[] = {
    {ALWAYS, SCMP_SYS(unshare), REFUSE, {0}},
    {ALWAYS, SCMP_SYS(setns), REFUSE, {0}},
    {ALWAYS, SCMP_SYS(mount), REFUSE, {0}},
    {ALWAYS, SCMP_SYS(bpf), REFUSE, {0}},
    {ALWAYS, SCMP_SYS(keyctl), REFUSE, {0}},
    {ALWAYS, SCMP_SYS(add_key), REFUSE, {0}},
    {ALWAYS, SCMP_SYS(io_uring_setup), REFUSE, {0}},
    {ALWAYS, SCMP_SYS(msgget), REFUSE, {0}},
    {ALWAYS, SCMP_SYS(socket), REFUSE, {0, SCMP_CMP_NE, AF_UNIX, 0}},

    // Memory that no resource limit counts, ways into other processes, and ways out of the process group.
    {WITHOUT_GPU, SCMP_SYS(memfd_create), REFUSE, {0}},
    {WITHOUT_GPU, SCMP_SYS(shmget), REFUSE, {0}},
    {WITHOUT_GPU, SCMP_SYS(ptrace), REFUSE, {0}},
    {WITHOUT_GPU, SCMP_SYS(process_vm_writev), REFUSE, {0}},
    {WITHOUT_GPU, SCMP_SYS(socket), REFUSE, {0, SCMP_CMP_EQ, AF_UNIX, 0}},
    {WITHOUT_GPU, SCMP_SYS(setsid), REFUSE, {0}},
    {WITHOUT_GPU, SCMP_SYS(setpgid), REFUSE, {0}},

    // The limit on a process's data counts neither of these kinds of mapping.
    {SINGLE_PROCESS, SCMP_SYS(mmap), SCMP_ACT_ERRNO(ENOMEM), {3, SCMP_CMP_MASKED_EQ, MAP_SHARED, MAP_SHARED}},
    {SINGLE_PROCESS,
     SCMP_SYS(mmap),
     SCMP_ACT_ERRNO(ENOMEM),
     {3, SCMP_CMP_MASKED_EQ, MAP_GROWSDOWN, MAP_GROWSDOWN}},

    {SINGLE_PROCESS, SCMP_SYS(fork), KILL, {0}},
    {SINGLE_PROCESS, SCMP_SYS(vfork), KILL, {0}},
    {SINGLE_PROCESS, SCMP_SYS(clone), KILL, {0, SCMP_CMP_MASKED_EQ, CLONE_THREAD, 0}},
    // A filter cannot read clone3's flags; on ENOSYS the C library uses clone.
    {SINGLE_PROCESS, SCMP_SYS(clone3), SCMP_ACT_ERRNO(ENOSYS), {0}},
};

// 0, or a negative error number.
static int write_filter(int file, gboolean spawns, gboolean gpu)
{
    const gboolean applies[] = {[ALWAYS] = TRUE, [WITHOUT_GPU] = !gpu, [SINGLE_PROCESS] = !gpu && !spawns};
    scmp_filter_ctx context = seccomp_init(SCMP_ACT_ALLOW);
    int status = context ? seccomp_attr_set(context, SCMP_FLTATR_ACT_BADARCH, KILL) : -ENOMEM;
    for (const Rule *rule = rules; status == 0 && rule < rules + G_N_ELEMENTS(rules); rule++)
        if (applies[rule->applies])
            status = seccomp_rule_add_array(context, rule->action, rule->call, rule->condition.op != 0,
                                            &rule->condition);
    if (status == 0)
        status = seccomp_export_bpf(context, file);
    seccomp_release(context);
    return status;
}

GBytes *syscall_filter_new(gboolean spawns, gboolean gpu, GError **error)
{
    // libseccomp keeps what it learns about the kernel in unguarded globals.
    static GMutex lock;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    int file = memfd_create("seccomp", MFD_CLOEXEC);
    int status = file < 0 ? -errno : write_filter(file, spawns, gpu);
    g_autoptr(GMappedFile) mapped = status == 0 ? g_mapped_file_new_from_fd(file, FALSE, error) : NULL;
    if (status != 0)
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "cannot make a seccomp filter: %s",
                    g_strerror(-status));
    if (file >= 0)
        close(file);
    return mapped ? g_mapped_file_get_bytes(mapped) : NULL;
}

gboolean syscall_filter_enforce(GBytes *filter)
{
    struct sock_fprog program = {(unsigned short)(g_bytes_get_size(filter) / sizeof(struct sock_filter)),
                                 (struct sock_filter *)g_bytes_get_data(filter, NULL)};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}
