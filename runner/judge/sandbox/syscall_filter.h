// The system calls that a confined child may not make, as a seccomp filter.
#pragma once
#include <glib.h>

// The filter's BPF program, or NULL with an error.
GBytes *syscall_filter_new(gboolean spawns, gboolean gpu, GError **error);

// Puts it on the calling process. Safe between fork and exec.
gboolean syscall_filter_enforce(GBytes *filter);
