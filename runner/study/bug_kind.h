// The kinds of bug that a learner chooses from, in a guess or a review.
#pragma once
#include "finding/finding.h"

#include <stddef.h>

typedef struct {
    char key;
    KindSet findings; // the kinds of finding that it rightly describes
    const char *name;
    const char *description;
    const char *not_seen; // completes "The checker saw no ..."
    bool review_only;     // such a finding is never hidden, so nobody has to guess it
} BugKind;

// Those that are for reviews only come last.
extern const BugKind BUG_KINDS[];
size_t bug_kind_count(bool for_review);

// A wrong result that follows from another bug is a symptom, which no choice describes.
bool bug_kind_describes(const BugKind *choice, const Finding *finding);
