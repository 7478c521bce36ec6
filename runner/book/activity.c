// What the learner does in a workspace: passes, hints, guesses, reviews, resets and the place where they left
// off.
#include "book/workspace.h"

#include "book/error.h"
#include "book/files.h"
#include "book/progress.h"
#include "book/starters.h"

#define CURRENT_FILE STATE_FOLDER "/current"

// Each change starts from the file as it is under the lock, so two processes lose nothing of each other's.
static Store *begin_change(Workspace *workspace, GError **error)
{
    g_autoptr(Store) store = store_lock(workspace->root, error);
    if (!store || !progress_read(workspace->progress, store, workspace->notices, error))
        return NULL;
    return g_steal_pointer(&store);
}

void workspace_refresh(Workspace *workspace)
{
    progress_read(workspace->progress, NULL, NULL, NULL);
}

bool workspace_is_done(const Workspace *workspace, const Exercise *exercise)
{
    const char *passed = progress_get(workspace->progress, exercise->id, FACT_PASSED);
    if (!passed)
        return false;
    size_t size = 0;
    g_autofree char *answer = workspace_read_answer(workspace, exercise, &size, NULL);
    g_autofree char *present = answer ? progress_fingerprint(answer, size) : NULL;
    return g_strcmp0(present, passed) == 0;
}

bool workspace_record(Workspace *workspace, const Exercise *exercise, const char *source, size_t size,
                      bool passed, GError **error)
{
    g_autoptr(Store) store = begin_change(workspace, error);
    if (!store)
        return false;
    g_autofree char *judged = progress_fingerprint(source, size);
    // A failed experiment leaves the earlier pass, so undoing it makes the exercise done again.
    if (passed || g_strcmp0(judged, progress_get(workspace->progress, exercise->id, FACT_PASSED)) == 0)
        progress_set(workspace->progress, exercise->id, FACT_PASSED, passed ? judged : NULL);
    return progress_write(workspace->progress, store, error);
}

const Exercise *workspace_next_pending(const Workspace *workspace, const Exercise *after)
{
    GPtrArray *exercises = workspace->exercises;
    guint first = 0;
    if (g_ptr_array_find(exercises, after, &first))
        first++;
    for (guint step = 0; step < exercises->len; step++) {
        const Exercise *exercise = exercises->pdata[(first + step) % exercises->len];
        if (!workspace_is_done(workspace, exercise))
            return exercise;
    }
    return NULL;
}

static const Exercise *left_off_at(const Workspace *workspace)
{
    g_autofree char *path = g_build_filename(workspace->root, CURRENT_FILE, NULL);
    g_autofree char *id = files_read_text(path, NULL);
    return id ? workspace_find(workspace, g_strstrip(id), NULL) : NULL;
}

const Exercise *workspace_current(const Workspace *workspace)
{
    const Exercise *exercise = left_off_at(workspace);
    if (!exercise)
        exercise = workspace_next_pending(workspace, NULL);
    return exercise ? exercise : workspace->exercises->pdata[0];
}

bool workspace_set_current(Workspace *workspace, const Exercise *exercise, GError **error)
{
    if (left_off_at(workspace) == exercise)
        return true;
    g_autoptr(Store) store = store_lock(workspace->root, error);
    g_autofree char *line = g_strconcat(exercise->id, "\n", NULL);
    return store && store_write_text(store, CURRENT_FILE, line, STORE_REPLACE, error);
}

bool workspace_offers_hints(const Workspace *workspace, const Exercise *exercise, GError **error)
{
    if (workspace->assignment && !workspace->assignment->hints)
        return book_fail(error, "hints are not available in this assignment");
    return exercise->hint_count > 0 || book_fail(error, "this pack has no hints for %s", exercise->id);
}

bool workspace_offers_solution(const Workspace *workspace, const Exercise *exercise, GError **error)
{
    if (workspace && workspace->assignment && !workspace->assignment->solutions)
        return book_fail(error, "solutions are not available in this assignment");
    return exercise->solution_path ||
           book_fail(error, "this pack comes with no solution to %s", exercise->id);
}

size_t workspace_hints_shown(const Workspace *workspace, const Exercise *exercise)
{
    if (!workspace_offers_hints(workspace, exercise, NULL))
        return 0;
    return MIN(progress_hints(workspace->progress, exercise->id), exercise->hint_count);
}

bool workspace_reveal_hint(Workspace *workspace, const Exercise *exercise, GError **error)
{
    if (!workspace_offers_hints(workspace, exercise, error))
        return false;
    g_autoptr(Store) store = begin_change(workspace, error);
    // Where it cannot be remembered, it is still shown for as long as the workspace is open.
    size_t shown = workspace_hints_shown(workspace, exercise);
    if (shown < exercise->hint_count)
        progress_set_hints(workspace->progress, exercise->id, shown + 1);
    return store && progress_write(workspace->progress, store, error);
}

bool workspace_is_guided(const Workspace *workspace)
{
    return progress_guided(workspace->progress);
}

// Like a hint, each change below holds for as long as the workspace is open, even if it cannot be saved.
bool workspace_set_guided(Workspace *workspace, bool guided, GError **error)
{
    g_autoptr(Store) store = begin_change(workspace, error);
    progress_set_guided(workspace->progress, guided);
    return store && progress_write(workspace->progress, store, error);
}

bool workspace_reached(const Workspace *workspace, const Exercise *exercise, Milestone milestone)
{
    return progress_reached(workspace->progress, exercise->id, milestone);
}

bool workspace_record_milestone(Workspace *workspace, const Exercise *exercise, Milestone milestone,
                                GError **error)
{
    if (workspace_reached(workspace, exercise, milestone))
        return true;
    g_autoptr(Store) store = begin_change(workspace, error);
    progress_set_reached(workspace->progress, exercise->id, milestone, true);
    return store && progress_write(workspace->progress, store, error);
}

bool workspace_is_unaided(const Workspace *workspace, const Exercise *exercise)
{
    return !workspace_reached(workspace, exercise, MILESTONE_AIDED) &&
           progress_hints(workspace->progress, exercise->id) == 0 &&
           !progress_get(workspace->progress, exercise->id, FACT_PASSED);
}

bool workspace_has_found(const Workspace *workspace, const Exercise *exercise, const char *bug)
{
    return progress_has_found(workspace->progress, exercise->id, bug);
}

bool workspace_record_found(Workspace *workspace, const Exercise *exercise, const char *bug, GError **error)
{
    g_autoptr(Store) store = begin_change(workspace, error);
    progress_add_found(workspace->progress, exercise->id, bug, workspace_is_unaided(workspace, exercise));
    return store && progress_write(workspace->progress, store, error);
}

int workspace_found_unaided(const Workspace *workspace, const Exercise *exercise)
{
    return progress_found_unaided(workspace->progress, exercise->id);
}

char *workspace_achievements(const Workspace *workspace, const Exercise *exercise)
{
    GString *words = g_string_new(NULL);
    int found = workspace_found_unaided(workspace, exercise);
    if (found > 1)
        g_string_append_printf(words, "%d ", found);
    if (found > 0)
        g_string_append(words, "found unaided");
    else if (workspace_reached(workspace, exercise, MILESTONE_FIXED_UNAIDED))
        g_string_append(words, "fixed unaided");
    if (workspace_reached(workspace, exercise, MILESTONE_WON_SCHEDULE))
        g_string_append_printf(words, "%swon as scheduler", words->len ? ", " : "");
    return g_string_free(words, FALSE);
}

bool workspace_record_review(Workspace *workspace, const Exercise *exercise, const char *patch, bool right,
                             GError **error)
{
    g_autoptr(Store) store = begin_change(workspace, error);
    progress_add_review(workspace->progress, exercise->id, patch, right);
    return store && progress_write(workspace->progress, store, error);
}

// A bug that the learner has seen once cannot be found unaided a second time.
static void hide_findings_again(Workspace *workspace, const Exercise *exercise)
{
    Progress *progress = workspace->progress;
    if (progress_found_unaided(progress, exercise->id) > 0)
        progress_set_reached(progress, exercise->id, MILESTONE_AIDED, true);
    progress_set_reached(progress, exercise->id, MILESTONE_GUESSED, false);
    progress_set_reached(progress, exercise->id, MILESTONE_REVEALED, false);
    progress_forget_found(progress, exercise->id);
}

bool workspace_reset(Workspace *workspace, const Exercise *exercise, char **backup, GError **error)
{
    *backup = NULL;
    g_autoptr(Store) store = begin_change(workspace, error);
    if (!store || !starters_reset(workspace, store, exercise, backup, error))
        return false;
    hide_findings_again(workspace, exercise);
    return progress_write(workspace->progress, store, error);
}
