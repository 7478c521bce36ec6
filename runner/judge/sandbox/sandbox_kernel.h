// The two restrictions that a process can put on itself: on system calls (seccomp) and on paths (Landlock).
#pragma once

#include <glib.h>
#include <linux/filter.h>

typedef struct {
    struct sock_filter code[80];
    unsigned short length;
} SyscallFilter;

// Returns FALSE on a processor whose system calls we do not know.
gboolean syscall_filter_init(SyscallFilter *filter, gboolean spawns, gboolean gpu);
gboolean syscall_filter_enforce(const SyscallFilter *filter);

// A descriptor for rules that allow only these paths, or -1 where the kernel has no Landlock.
int path_rules_new(const GPtrArray *reads, const GPtrArray *writes);
gboolean path_rules_enforce(int rules);
