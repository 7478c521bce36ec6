#include "judge/sandbox/sandbox_kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__x86_64__)
#define OUR_ARCH AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define OUR_ARCH AUDIT_ARCH_AARCH64
#else
#define OUR_ARCH 0
#endif

#define ALLOW SECCOMP_RET_ALLOW
#define KILL SECCOMP_RET_KILL_PROCESS
#define REFUSE (SECCOMP_RET_ERRNO | EPERM)
#define X32_CALLS 0x40000000
#define LOW_DESCRIPTORS 64

static void emit(SyscallFilter *filter, __u16 code, __u32 operand, __u8 skip_if, __u8 skip_else)
{
    g_assert(filter->length < G_N_ELEMENTS(filter->code));
    filter->code[filter->length++] = (struct sock_filter){code, skip_if, skip_else, operand};
}

static void load(SyscallFilter *filter, size_t offset)
{
    emit(filter, BPF_LD | BPF_W | BPF_ABS, (__u32)offset, 0, 0);
}

static void answer(SyscallFilter *filter, __u32 action)
{
    emit(filter, BPF_RET | BPF_K, action, 0, 0);
}

static void on_call(SyscallFilter *filter, __u32 call, __u32 action)
{
    emit(filter, BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1);
    answer(filter, action);
}

static void allow_if_first_argument(SyscallFilter *filter, __u32 call, __u16 test, __u32 value,
                                    __u32 otherwise)
{
    emit(filter, BPF_JMP | BPF_JEQ | BPF_K, call, 0, 4);
    load(filter, offsetof(struct seccomp_data, args[0]));
    emit(filter, BPF_JMP | test | BPF_K, value, 0, 1);
    answer(filter, ALLOW);
    answer(filter, otherwise);
}

// The limit on a process's data counts neither of these kinds of mapping.
static void forbid_uncounted_memory(SyscallFilter *filter)
{
    emit(filter, BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 4);
    load(filter, offsetof(struct seccomp_data, args[3]));
    emit(filter, BPF_JMP | BPF_JSET | BPF_K, MAP_SHARED | MAP_GROWSDOWN, 0, 1);
    answer(filter, SECCOMP_RET_ERRNO | ENOMEM);
    answer(filter, ALLOW);
}

static void forbid_processes(SyscallFilter *filter)
{
#ifdef SYS_fork
    on_call(filter, SYS_fork, KILL);
    on_call(filter, SYS_vfork, KILL);
#endif
    // A filter cannot read clone3's flags; on ENOSYS the C library uses clone.
    on_call(filter, SYS_clone3, SECCOMP_RET_ERRNO | ENOSYS);
    allow_if_first_argument(filter, SYS_clone, BPF_JSET, CLONE_THREAD, KILL);
}

gboolean syscall_filter_init(SyscallFilter *filter, gboolean spawns, gboolean gpu)
{
    static const __u32 refused[] = {SYS_unshare, SYS_setns,   SYS_mount,          SYS_bpf,
                                    SYS_keyctl,  SYS_add_key, SYS_io_uring_setup, SYS_msgget};
    // Memory that no resource limit counts, and ways into other processes.
    static const __u32 refused_without_gpu[] = {SYS_memfd_create,      SYS_shmget, SYS_ptrace, SYS_socket,
                                                SYS_process_vm_writev, SYS_setsid, SYS_setpgid};
    filter->length = 0;
    load(filter, offsetof(struct seccomp_data, arch));
    emit(filter, BPF_JMP | BPF_JEQ | BPF_K, OUR_ARCH, 1, 0);
    answer(filter, KILL);
    load(filter, offsetof(struct seccomp_data, nr));
    emit(filter, BPF_JMP | BPF_JGE | BPF_K, X32_CALLS, 0, 1);
    answer(filter, KILL);
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        on_call(filter, refused[i], REFUSE);
    for (size_t i = 0; !gpu && i < G_N_ELEMENTS(refused_without_gpu); i++)
        on_call(filter, refused_without_gpu[i], REFUSE);
    allow_if_first_argument(filter, SYS_socket, BPF_JEQ, AF_UNIX, REFUSE);
    // The driver may start a helper of its own, so there the cap on tasks has to do.
    if (!spawns && !gpu) {
        forbid_uncounted_memory(filter);
        forbid_processes(filter);
    }
    answer(filter, ALLOW);
    return OUR_ARCH != 0;
}

gboolean syscall_filter_enforce(const SyscallFilter *filter)
{
    struct sock_fprog program = {filter->length, (struct sock_filter *)filter->code};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

#define FILE_RIGHTS                                                                                          \
    (LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE)
#define READ_RIGHTS (LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define ALL_RIGHTS ((LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1)

static void allow_paths(int rules, const GPtrArray *paths, __u64 rights)
{
    for (guint i = 0; i < paths->len; i++) {
        struct landlock_path_beneath_attr rule = {
            .allowed_access =
                g_file_test(paths->pdata[i], G_FILE_TEST_IS_DIR) ? rights : rights & FILE_RIGHTS,
            .parent_fd = open(paths->pdata[i], O_PATH | O_CLOEXEC),
        };
        if (rule.parent_fd < 0)
            continue;
        syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
        close(rule.parent_fd);
    }
}

int path_rules_new(const GPtrArray *reads, const GPtrArray *writes)
{
    struct landlock_ruleset_attr handled = {.handled_access_fs = ALL_RIGHTS};
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (rules < 0)
        return -1;
    allow_paths(rules, reads, READ_RIGHTS);
    allow_paths(rules, writes, ALL_RIGHTS);
    // The caller may lay its own descriptors over the low numbers before the rules are enforced.
    int moved = fcntl(rules, F_DUPFD_CLOEXEC, LOW_DESCRIPTORS);
    close(rules);
    return moved;
}

gboolean path_rules_enforce(int rules)
{
    return syscall(SYS_landlock_restrict_self, rules, 0) == 0;
}
