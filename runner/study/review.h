// Review: an exercise's verified answers, shown as patches for the learner to approve or reject.
#pragma once
#include "book/workspace.h"
#include "judge/verdict/verdict.h"
#include "study/bug_kind.h"

typedef struct {
    const Exercise *exercise;
    char *name;
    char *source;
    char *why; // may be NULL
} ReviewPatch;

// Of ReviewPatch: a short round on one exercise that is done, or with NULL a longer one on every finished
// chapter. It has right and wrong patches if there are both. The error says why there is none.
GPtrArray *review_plan_round(const Workspace *workspace, const Exercise *exercise, guint32 seed,
                             GError **error);

// Whether a missed patch should come back, now that this many patches have been answered in all.
bool review_is_due(ReviewRecord record, int now);

typedef enum {
    REVIEW_CORRECT,
    REVIEW_WRONG_REASON,
    REVIEW_APPROVED_A_BUG,
    REVIEW_REJECTED_RIGHT_CODE,
    REVIEW_UNCHECKED,
} ReviewGrade;

// `objection` is NULL if the learner approved. The checker's verdict decides, not what the pack claims.
ReviewGrade review_grade(const Verdict *verdict, const BugKind *objection);
