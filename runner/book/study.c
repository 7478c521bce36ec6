// What the learner does in a workspace: passes, hints, resets and the place where they left off.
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
    g_autofree char *path = workspace_path(workspace, exercise);
    g_autofree char *present = progress_fingerprint_file(path);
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

bool workspace_reset(Workspace *workspace, const Exercise *exercise, char **backup, GError **error)
{
    *backup = NULL;
    g_autoptr(Store) store = begin_change(workspace, error);
    return store && starters_reset(workspace, store, exercise, backup, error) &&
           progress_write(workspace->progress, store, error);
}
