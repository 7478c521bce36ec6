#include "book/starters.h"

#include "book/files.h"
#include "book/progress.h"

#define NOTIFY(workspace, ...) g_ptr_array_add((workspace)->notices, g_strdup_printf(__VA_ARGS__))

typedef struct {
    const Exercise *exercise;
    char *file; // of the learner's copy
    char *text;
    size_t size;
    char *fingerprint;
} Starter;

static void starter_clear(Starter *starter)
{
    g_free(starter->file);
    g_free(starter->text);
    g_free(starter->fingerprint);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Starter, starter_clear)

static bool starter_read(Starter *starter, const Workspace *workspace, const Exercise *exercise,
                         GError **error)
{
    starter->exercise = exercise;
    starter->file = workspace_file(workspace, exercise);
    starter->text = files_read(exercise->starter_path, &starter->size, error);
    if (starter->text)
        starter->fingerprint = progress_fingerprint(starter->text, starter->size);
    return starter->text != NULL;
}

static void remember(Workspace *workspace, const Starter *starter)
{
    progress_set(workspace->progress, starter->exercise->id, FACT_FILE, starter->file);
    progress_set(workspace->progress, starter->exercise->id, FACT_STARTER, starter->fingerprint);
}

static bool put(Store *store, const Starter *starter, StoreMode mode, GError **error)
{
    return store_write(store, starter->file, starter->text, starter->size, mode, error);
}

// A progress file can come from anywhere, so a name in it must be one that we could have written.
static bool is_name_of_copy(const char *file)
{
    g_auto(GStrv) parts = g_strsplit(file, "/", 2);
    return g_strv_length(parts) == 2 && exercise_id_is_valid(parts[0]) && exercise_file_is_valid(parts[1]);
}

static bool follow_move(Workspace *workspace, Store *store, const Exercise *exercise, GError **error)
{
    g_autofree char *file = workspace_file(workspace, exercise);
    const char *former = progress_get(workspace->progress, exercise->id, FACT_FILE);
    if (!former || g_str_equal(former, file) || !is_name_of_copy(former) || !store_has(store, former))
        return true;
    if (store_has(store, file)) {
        NOTIFY(workspace, "%s now uses %s. Your earlier work is still in %s.", exercise->id, file, former);
        return true;
    }
    if (!store_move(store, former, file, error))
        return false;
    NOTIFY(workspace, "The course has been rearranged: %s is now %s.", former, file);
    return true;
}

static bool take_new_starter(Workspace *workspace, Store *store, const Starter *starter, GError **error)
{
    const char *id = starter->exercise->id;
    const char *former = progress_get(workspace->progress, id, FACT_STARTER);
    if (!former || g_str_equal(former, starter->fingerprint))
        return true;
    g_autofree char *path = workspace_path(workspace, starter->exercise);
    g_autofree char *present = progress_fingerprint_file(path);
    if (g_strcmp0(present, former) == 0)
        return put(store, starter, STORE_REPLACE, error);
    if (g_strcmp0(present, starter->fingerprint) != 0)
        NOTIFY(workspace, "%s has a new starter. Your edits are kept; `warpbook reset %s` takes the new one.",
               id, id);
    return true;
}

static bool update(Workspace *workspace, Store *store, const Exercise *exercise, GError **error)
{
    g_auto(Starter) starter = {0};
    if (!starter_read(&starter, workspace, exercise, error))
        return false;
    bool missing = !store_has(store, starter.file);
    if (missing ? !put(store, &starter, STORE_IF_ABSENT, error)
                : !take_new_starter(workspace, store, &starter, error))
        return false;
    if (missing && progress_get(workspace->progress, exercise->id, FACT_FILE))
        NOTIFY(workspace, "%s was missing, so the starter is back in its place.", starter.file);
    remember(workspace, &starter);
    return true;
}

bool starters_update(Workspace *workspace, Store *store, GError **error)
{
    // Moves come first: a new exercise may take the name that an old one gave up.
    for (guint i = 0; i < workspace->exercises->len; i++)
        if (!follow_move(workspace, store, workspace->exercises->pdata[i], error))
            return false;
    for (guint i = 0; i < workspace->exercises->len; i++)
        if (!update(workspace, store, workspace->exercises->pdata[i], error))
            return false;
    return true;
}

// The file itself becomes the backup, which works whatever its size, encoding or permissions.
static bool replace_keeping_backup(Workspace *workspace, Store *store, const Starter *starter, char **backup,
                                   GError **error)
{
    g_autofree char *stem = g_build_filename(STATE_FOLDER, "backups", starter->exercise->id, NULL);
    g_autofree char *name = store_unused_name(store, stem, ".cu");
    if (!store_move(store, starter->file, name, error))
        return false;
    if (!put(store, starter, STORE_IF_ABSENT, error)) {
        store_move(store, name, starter->file, NULL);
        return false;
    }
    *backup = g_build_filename(workspace->root, name, NULL);
    return true;
}

bool starters_reset(Workspace *workspace, Store *store, const Exercise *exercise, char **backup,
                    GError **error)
{
    g_auto(Starter) starter = {0};
    if (!starter_read(&starter, workspace, exercise, error))
        return false;
    g_autofree char *path = workspace_path(workspace, exercise);
    g_autofree char *present = progress_fingerprint_file(path);
    bool edited = store_has(store, starter.file) && g_strcmp0(present, starter.fingerprint) != 0;
    if (edited ? !replace_keeping_backup(workspace, store, &starter, backup, error)
               : !put(store, &starter, STORE_IF_ABSENT, error))
        return false;
    remember(workspace, &starter);
    return true;
}
