// Which findings stay hidden until the learner has found them.
#pragma once
#include "book/workspace.h"
#include "judge/verdict/verdict.h"

// It has a bug to find, and comes after the opening chapter.
bool hidden_by_default(const Workspace *workspace, const Exercise *exercise);
// That, unless the workspace is guided or the learner has asked to see this exercise's findings.
bool hidden_now(const Workspace *workspace, const Exercise *exercise);

// A root cause that a learner could find by reading. A compile error or a missed goal is always shown.
bool hidden_is_bug(const Finding *finding);
// The index of the first such finding; -1 if there is none, or no verdict.
int hidden_first_bug(const Verdict *verdict);

// A flag for each finding, for the caller to free; NULL if none is hidden. Consequences are hidden with
// their cause, and notes for as long as any bug is, since both point at lines.
bool *hidden_findings(const Workspace *workspace, const Exercise *exercise, const Verdict *verdict);

// The index of the root cause of the finding at `index`, which may be that finding.
guint hidden_root(const Verdict *verdict, guint index);

// Names a bug by its kind and the code at its two sides, so that it stays found when other lines are edited.
char *hidden_fingerprint(const Verdict *verdict, const Finding *finding);
