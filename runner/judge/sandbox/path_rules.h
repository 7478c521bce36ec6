// The paths that a confined child may use where there are no namespaces, as Landlock rules.
#pragma once
#include "judge/base/support.h"

// A descriptor for rules that allow only these paths, or -1 where the kernel has no Landlock.
int path_rules_new(const Words *reads, const Words *writes);

// Puts them on the calling process. Safe between fork and exec.
gboolean path_rules_enforce(int rules);
