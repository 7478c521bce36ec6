#include "book/starters.h"

#include "book/files.h"
#include "book/progress.h"

#include <glib/gstdio.h>

#define NOTIFY(workspace, ...) g_ptr_array_add((workspace)->notices, g_strdup_printf(__VA_ARGS__))

// One of the pack's files, and the learner's copy of it.
typedef struct {
    char *record; // its key in the progress: the exercise's id for the first file, else ID/NAME
    char *file;   // of the copy
    char *text;
    size_t size;
    char *fingerprint;
} Starter;

static void starter_clear(Starter *starter)
{
    g_free(starter->record);
    g_free(starter->file);
    g_free(starter->text);
    g_free(starter->fingerprint);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Starter, starter_clear)

static bool starter_read(Starter *starter, const Exercise *exercise, const char *name, GError **error)
{
    g_autofree char *folder = workspace_folder(exercise);
    g_autofree char *path = g_build_filename(exercise->directory, name, NULL);
    starter->record = g_strjoin("/", exercise->id, name == exercise->file ? NULL : name, NULL);
    starter->file = g_build_filename(folder, name, NULL);
    starter->text = files_read(path, &starter->size, error);
    if (starter->text)
        starter->fingerprint = progress_fingerprint(starter->text, starter->size);
    return starter->text != NULL;
}

static char *fingerprint_of_copy(const Workspace *workspace, const Starter *starter)
{
    g_autofree char *path = g_build_filename(workspace->root, starter->file, NULL);
    return progress_fingerprint_file(path);
}

static void remember(Workspace *workspace, const Starter *starter)
{
    progress_set(workspace->progress, starter->record, FACT_FILE, starter->file);
    progress_set(workspace->progress, starter->record, FACT_STARTER, starter->fingerprint);
}

static bool put(Store *store, const Starter *starter, StoreMode mode, GError **error)
{
    return store_write(store, starter->file, starter->text, starter->size, mode, error);
}

// A progress file can come from anywhere, so a name in it must be one that we could have written.
static bool is_name_of_copy(const char *file)
{
    g_auto(GStrv) parts = g_strsplit(file, "/", 2);
    return g_strv_length(parts) == 2 && exercise_id_is_valid(parts[0]) && file_role(parts[1]) != FILE_DATA &&
           !strstr(file, "/.");
}

static bool follow_move(Workspace *workspace, Store *store, const Exercise *exercise, const Starter *starter,
                        GError **error)
{
    const char *file = starter->file, *former = progress_get(workspace->progress, starter->record, FACT_FILE);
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

static bool take_new_starter(Workspace *workspace, Store *store, const Exercise *exercise,
                             const Starter *starter, GError **error)
{
    const char *former = progress_get(workspace->progress, starter->record, FACT_STARTER);
    if (!former || g_str_equal(former, starter->fingerprint))
        return true;
    g_autofree char *present = fingerprint_of_copy(workspace, starter);
    if (g_strcmp0(present, former) == 0)
        return put(store, starter, STORE_REPLACE, error);
    if (g_strcmp0(present, starter->fingerprint) != 0)
        NOTIFY(workspace, "%s has a new starter. Your edits are kept; `warpbook reset %s` takes the new one.",
               starter->record, exercise->id);
    return true;
}

static bool update(Workspace *workspace, Store *store, const Exercise *exercise, const Starter *starter,
                   GError **error)
{
    bool missing = !store_has(store, starter->file);
    if (missing ? !put(store, starter, STORE_IF_ABSENT, error)
                : !take_new_starter(workspace, store, exercise, starter, error))
        return false;
    if (missing && progress_get(workspace->progress, starter->record, FACT_FILE))
        NOTIFY(workspace, "%s was missing, so the starter is back in its place.", starter->file);
    remember(workspace, starter);
    return true;
}

typedef bool StarterAction(Workspace *, Store *, const Exercise *, const Starter *, GError **);

static bool for_each_starter(Workspace *workspace, Store *store, StarterAction *action, GError **error)
{
    for (guint i = 0; i < workspace->exercises->len; i++) {
        const Exercise *exercise = workspace->exercises->pdata[i];
        for (char **name = exercise->files; *name; name++) {
            g_auto(Starter) starter = {0};
            if (!starter_read(&starter, exercise, *name, error) ||
                !action(workspace, store, exercise, &starter, error))
                return false;
        }
    }
    return true;
}

// The file itself becomes the backup, which works whatever its size, encoding or permissions.
static bool replace_keeping_backup(Store *store, const Exercise *exercise, const Starter *starter,
                                   char **backup, GError **error)
{
    g_autofree char *base = g_path_get_basename(starter->file);
    g_autofree char *suffix = exercise_is_lab(exercise) ? g_strconcat(".", base, NULL) : g_strdup(".cu");
    g_autofree char *stem = g_build_filename(STATE_FOLDER, "backups", exercise->id, NULL);
    g_autofree char *name = store_unused_name(store, stem, suffix);
    if (!store_move(store, starter->file, name, error))
        return false;
    if (!put(store, starter, STORE_IF_ABSENT, error)) {
        store_move(store, name, starter->file, NULL);
        return false;
    }
    *backup = g_steal_pointer(&name);
    return true;
}

// The learner's copy is only for reading and for their own builds: judging always takes the pack's.
static bool provide(Workspace *workspace, Store *store, const Exercise *exercise, const char *name,
                    GError **error)
{
    g_autofree char *folder = workspace_folder(exercise);
    g_autofree char *path = g_build_filename(exercise->directory, name, NULL);
    g_auto(Starter) given = {.record = g_strjoin("/", exercise->id, name, NULL),
                             .file = g_build_filename(folder, name, NULL)};
    if (!g_file_get_contents(path, &given.text, &given.size, error))
        return false;
    given.fingerprint = progress_fingerprint(given.text, given.size);
    g_autofree char *copy_path = g_build_filename(workspace->root, given.file, NULL);
    g_autofree char *copy = NULL;
    gsize size = 0;
    g_autofree char *present =
        g_file_get_contents(copy_path, &copy, &size, NULL) ? progress_fingerprint(copy, size) : NULL;
    if (g_strcmp0(present, given.fingerprint) != 0) {
        if (present &&
            g_strcmp0(present, progress_get(workspace->progress, given.record, FACT_STARTER)) != 0) {
            NOTIFY(workspace, "Your changes to %s are not used: it is judged with the instructor's copy.",
                   given.file);
            return true;
        }
        if (!put(store, &given, STORE_REPLACE, error))
            return false;
        if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            g_chmod(copy_path, 0755);
    }
    progress_set(workspace->progress, given.record, FACT_STARTER, given.fingerprint);
    return true;
}

bool starters_update(Workspace *workspace, Store *store, GError **error)
{
    // Moves come first: a new exercise may take the name that an old one gave up.
    if (!for_each_starter(workspace, store, follow_move, error) ||
        !for_each_starter(workspace, store, update, error))
        return false;
    for (guint i = 0; i < workspace->exercises->len; i++) {
        const Exercise *exercise = workspace->exercises->pdata[i];
        for (char **name = exercise->provided; *name; name++)
            if (!provide(workspace, store, exercise, *name, error))
                return false;
    }
    return true;
}

bool workspace_is_edited(const Workspace *workspace, const Exercise *exercise)
{
    for (char **name = exercise->files; *name; name++) {
        g_auto(Starter) starter = {0};
        g_autofree char *present =
            starter_read(&starter, exercise, *name, NULL) ? fingerprint_of_copy(workspace, &starter) : NULL;
        if (present && !g_str_equal(present, starter.fingerprint))
            return true;
    }
    return false;
}

bool starters_reset(Workspace *workspace, Store *store, const Exercise *exercise, char **backup,
                    GError **error)
{
    for (char **name = exercise->files; *name; name++) {
        g_auto(Starter) starter = {0};
        if (!starter_read(&starter, exercise, *name, error))
            return false;
        g_autofree char *present = fingerprint_of_copy(workspace, &starter);
        g_autofree char *kept = NULL;
        bool edited = store_has(store, starter.file) && g_strcmp0(present, starter.fingerprint) != 0;
        if (edited ? !replace_keeping_backup(store, exercise, &starter, &kept, error)
                   : !put(store, &starter, STORE_IF_ABSENT, error))
            return false;
        if (kept && !*backup)
            *backup = g_build_filename(workspace->root,
                                       exercise_is_lab(exercise) ? STATE_FOLDER "/backups" : kept, NULL);
        remember(workspace, &starter);
    }
    return true;
}
