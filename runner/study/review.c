#include "study/review.h"

#include "book/answers.h"
#include "book/error.h"
#include "book/progress.h"

enum { EXERCISE_ROUND = 3, DRILL_ROUND = 8, PERCENT_RIGHT = 40 };

// A missed patch is due again after this many other patches, by how often it has been answered rightly since.
static const int INTERVALS[] = {0, 8, 24};

typedef enum { URGENCY_DUE, URGENCY_UNSEEN, URGENCY_SEEN } Urgency;

typedef struct {
    const Exercise *exercise;
    const Answer *answer;
    Urgency urgency;
    int last;
    guint32 draw; // orders those that are otherwise equal
} ReviewCandidate;

static void patch_free(void *pointer)
{
    ReviewPatch *patch = pointer;
    g_free(patch->name);
    g_free(patch->source);
    g_free(patch->why);
    g_free(patch);
}

bool review_is_due(ReviewRecord record, int now)
{
    return record.missed && record.streak < (int)G_N_ELEMENTS(INTERVALS) &&
           now - record.last >= INTERVALS[record.streak];
}

static Urgency urgency_of(ReviewRecord record, int now)
{
    if (review_is_due(record, now))
        return URGENCY_DUE;
    return record.last == 0 ? URGENCY_UNSEEN : URGENCY_SEEN;
}

static int more_urgent_first(const void *left, const void *right)
{
    const ReviewCandidate *a = left, *b = right;
    if (a->urgency != b->urgency)
        return (int)a->urgency - (int)b->urgency;
    return a->last != b->last ? a->last - b->last : (a->draw > b->draw) - (a->draw < b->draw);
}

static void add_candidates(GArray *candidates, const Workspace *workspace, const Exercise *exercise,
                           const GPtrArray *answers, GRand *random)
{
    int now = progress_reviews_answered(workspace->progress);
    for (guint i = 0; i < answers->len; i++) {
        const Answer *answer = answers->pdata[i];
        ReviewRecord record = progress_review(workspace->progress, exercise->id, answer->name);
        ReviewCandidate candidate = {exercise, answer, urgency_of(record, now), record.last,
                                     g_rand_int(random)};
        // The model answer comes first, and the debrief has shown it.
        if (i == 0 && candidate.urgency == URGENCY_UNSEEN)
            candidate.urgency = URGENCY_SEEN;
        g_array_append_val(candidates, candidate);
    }
}

static bool chapter_is_finished(const Workspace *workspace, const Chapter *chapter)
{
    for (guint i = 0; i < workspace->exercises->len; i++) {
        const Exercise *exercise = workspace->exercises->pdata[i];
        if (exercise->chapter == chapter && !workspace_is_done(workspace, exercise))
            return false;
    }
    return true;
}

// Of const Exercise. The error gives the reason if there are none.
static GPtrArray *exercises_to_review(const Workspace *workspace, const Exercise *only, GError **error)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    bool offered = false;
    for (guint i = 0; i < workspace->exercises->len; i++) {
        Exercise *exercise = workspace->exercises->pdata[i];
        if ((only && exercise != only) || !workspace_offers_solution(workspace, exercise, NULL))
            continue;
        offered = true;
        if (exercise_is_lab(exercise))
            continue;
        if (only ? workspace_is_done(workspace, only) : chapter_is_finished(workspace, exercise->chapter))
            g_ptr_array_add(chosen, exercise);
    }
    if (chosen->len > 0)
        return g_steal_pointer(&chosen);
    g_autoptr(GError) refusal = NULL;
    if (!offered &&
        !workspace_offers_solution(workspace, only ? only : workspace->exercises->pdata[0], &refusal))
        book_fail(error, "a review shows solutions, and %s", refusal->message);
    else if (only && exercise_is_lab(only))
        book_fail(error, "a review shows patches to one file, and %s is a lab", only->id);
    else if (only)
        book_fail(error, "a review shows other fixes for %s, so pass it first", only->id);
    else
        book_fail(error, "the drill takes its patches from finished chapters, so finish one first");
    return NULL;
}

// The most urgent right or wrong candidate; if there is none, the most urgent of all.
static guint first_candidate(const GArray *candidates, bool right)
{
    for (guint i = 0; i < candidates->len; i++)
        if ((g_array_index(candidates, ReviewCandidate, i).answer->fails_with == 0) == right)
            return i;
    return 0;
}

static ReviewPatch *patch_of(const ReviewCandidate *candidate)
{
    const Answer *answer = candidate->answer;
    ReviewPatch patch = {candidate->exercise, g_strdup(answer->name), g_strdup(answer->source),
                         g_strdup(answer->why)};
    return g_memdup2(&patch, sizeof patch);
}

// Most answers in a pack are wrong ones, so the side is drawn first: always rejecting must not pay.
static GPtrArray *deal(GArray *candidates, guint size, GRand *random)
{
    GPtrArray *round = g_ptr_array_new_with_free_func(patch_free);
    guint right_count = 0;
    while (round->len < size && candidates->len > 0) {
        bool one_sided = round->len == size - 1 && (right_count == 0 || right_count == round->len);
        bool right = one_sided ? right_count == 0 : g_rand_int_range(random, 0, 100) < PERCENT_RIGHT;
        bool due = g_array_index(candidates, ReviewCandidate, 0).urgency == URGENCY_DUE;
        guint index = due && !one_sided ? 0 : first_candidate(candidates, right);
        const ReviewCandidate *chosen = &g_array_index(candidates, ReviewCandidate, index);
        right_count += chosen->answer->fails_with == 0;
        g_ptr_array_insert(round, g_rand_int_range(random, 0, (gint32)round->len + 1), patch_of(chosen));
        g_array_remove_index(candidates, index);
    }
    return round;
}

GPtrArray *review_plan_round(const Workspace *workspace, const Exercise *exercise, guint32 seed,
                             GError **error)
{
    g_autoptr(GPtrArray) exercises = exercises_to_review(workspace, exercise, error);
    if (!exercises)
        return NULL;
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GPtrArray) loaded = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(ReviewCandidate));
    for (guint i = 0; i < exercises->len; i++) {
        GPtrArray *answers = answers_load(exercises->pdata[i], error);
        if (!answers)
            return NULL;
        g_ptr_array_add(loaded, answers);
        add_candidates(candidates, workspace, exercises->pdata[i], answers, random);
    }
    if (candidates->len == exercises->len) {
        book_fail(error, "this pack has only model answers here, and no other patches to review");
        return NULL;
    }
    g_array_sort(candidates, more_urgent_first);
    return deal(candidates, exercise ? EXERCISE_ROUND : DRILL_ROUND, random);
}

ReviewGrade review_grade(const Verdict *verdict, const BugKind *objection)
{
    if (!verdict || verdict->outcome == OUTCOME_UNCHECKED)
        return REVIEW_UNCHECKED;
    if (verdict->outcome == OUTCOME_PASS)
        return objection ? REVIEW_REJECTED_RIGHT_CODE : REVIEW_CORRECT;
    if (!objection)
        return REVIEW_APPROVED_A_BUG;
    for (guint i = 0; i < verdict->findings.count; i++)
        if (bug_kind_describes(objection, verdict_finding(verdict, i)))
            return REVIEW_CORRECT;
    return REVIEW_WRONG_REASON;
}
