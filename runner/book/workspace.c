// Making and opening a workspace. What the learner does in one is in activity.c.
#include "book/workspace.h"

#include "book/editor.h"
#include "book/error.h"
#include "book/files.h"
#include "book/progress.h"
#include "book/starters.h"

#include <jansson.h>
#include <string.h>

#define SETTINGS_FILE STATE_FOLDER "/workspace.json"
#define ASSIGNMENT_FILE STATE_FOLDER "/assignment.yaml"

enum { FORMAT = 1 };

static const char git_ignores[] = "# Of this machine only. The rest is worth committing.\n"
                                  "/backups/\n/current\n/draft\n/editor/\n/lock\n/progress.damaged.*\n";

static bool is_root(const char *directory)
{
    g_autofree char *state = g_build_filename(directory, STATE_FOLDER, NULL);
    return g_file_test(state, G_FILE_TEST_IS_DIR);
}

char *workspace_locate(const char *directory)
{
    g_autofree char *candidate = g_canonicalize_filename(directory ? directory : ".", NULL);
    while (!is_root(candidate)) {
        g_autofree char *child = candidate;
        candidate = g_path_get_dirname(child);
        if (g_str_equal(candidate, child))
            return NULL;
    }
    return g_steal_pointer(&candidate);
}

// `*pack` stays NULL for the built-in one.
static bool read_settings(const char *root, char **pack, GError **error)
{
    g_autofree char *path = g_build_filename(root, SETTINGS_FILE, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *text = files_read_text(path, error);
    if (!text)
        return false;
    json_auto_t *settings = json_loads(text, 0, NULL);
    int format = 0;
    const char *stored = NULL;
    bool sound = json_unpack(settings, "{si s?s}", "format", &format, "pack", &stored) == 0;
    if (format > FORMAT)
        return book_fail(error, "%s was written by a newer Warpbook; upgrade this one", path);
    if (!sound)
        return book_fail(error,
                         "%s is damaged. Delete it, and run `warpbook init` on the workspace again "
                         "(with --pack, if you used that); your work is kept",
                         path);
    *pack = stored ? g_canonicalize_filename(stored, root) : NULL;
    return true;
}

static bool write_settings(const Workspace *workspace, Store *store, GError **error)
{
    json_auto_t *settings = json_pack("{si}", "format", FORMAT);
    // A pack within the workspace moves with it.
    g_autofree char *within = g_strconcat(workspace->root, "/", NULL);
    const char *pack = workspace->book->root;
    if (g_str_has_prefix(pack, within))
        pack += strlen(within);
    if (!workspace->book->built_in && json_object_set_new(settings, "pack", json_string(pack)) != 0)
        return book_fail(error, "the pack's path must be UTF-8: %s", pack);
    g_autofree char *json = json_dumps(settings, JSON_INDENT(2));
    g_autofree char *text = g_strconcat(json, "\n", NULL);
    return store_write_text(store, SETTINGS_FILE, text, STORE_REPLACE, error);
}

Book *workspace_load_book(const char *root, const char *pack, GError **error)
{
    g_autofree char *stored = NULL;
    if (root && !read_settings(root, &stored, error))
        return NULL;
    if (!pack && stored && !g_file_test(stored, G_FILE_TEST_IS_DIR)) {
        book_fail(error,
                  "this workspace's pack is no longer at %s; `warpbook init --pack DIR %s` names its "
                  "new place, and keeps your work",
                  stored, root);
        return NULL;
    }
    Book *book = book_load(pack ? pack : stored, error);
    // Its assignment may add built-in exercises. A mistake in that is reported when the workspace is opened.
    g_autofree char *kept =
        book && root && !book->built_in ? g_build_filename(root, ASSIGNMENT_FILE, NULL) : NULL;
    assignment_free(kept ? assignment_load(kept, book, NULL) : NULL);
    return book;
}

// Nothing is written until the pack and the assignment have both been read.
static Workspace *load_book(const char *root, const char *pack, GError **error)
{
    g_autoptr(Workspace) workspace = g_new0(Workspace, 1);
    workspace->root = g_canonicalize_filename(root, NULL);
    workspace->exercises = g_ptr_array_new();
    workspace->notices = g_ptr_array_new_with_free_func(g_free);
    workspace->progress = progress_new(workspace->root);
    workspace->book = workspace_load_book(workspace->root, pack, error);
    return workspace->book ? g_steal_pointer(&workspace) : NULL;
}

static bool choose_exercises(Workspace *workspace, const char *assignment_path, GError **error)
{
    g_autofree char *kept = g_build_filename(workspace->root, ASSIGNMENT_FILE, NULL);
    if (assignment_path || g_file_test(kept, G_FILE_TEST_EXISTS)) {
        workspace->assignment =
            assignment_load(assignment_path ? assignment_path : kept, workspace->book, error);
        if (!workspace->assignment)
            return false;
    }
    for (guint i = 0; i < workspace->book->exercises->len; i++) {
        Exercise *exercise = workspace->book->exercises->pdata[i];
        if (!workspace->assignment || assignment_find(workspace->assignment, exercise))
            g_ptr_array_add(workspace->exercises, exercise);
    }
    return true;
}

static bool bring_up_to_date(Workspace *workspace, Store *store, GError **error)
{
    return starters_update(workspace, store, error) && progress_write(workspace->progress, store, error) &&
           store_write_text(store, STATE_FOLDER "/.gitignore", git_ignores, STORE_IF_ABSENT, error) &&
           editor_write_settings(store, error);
}

static bool keep_assignment(Store *store, const char *path, GError **error)
{
    size_t size = 0;
    g_autofree char *text = files_read(path, &size, error);
    return text && store_write(store, ASSIGNMENT_FILE, text, size, STORE_REPLACE, error);
}

static bool lies_within(const char *path, const char *pack, const char *folder)
{
    g_autofree char *inner = g_strconcat(path, "/", NULL);
    g_autofree char *outer = g_build_filename(pack, folder, NULL);
    g_autofree char *real = realpath(outer, NULL);
    g_autofree char *given = g_strconcat(outer, "/", NULL);
    g_autofree char *resolved = g_strconcat(real ? real : outer, "/", NULL);
    return g_str_has_prefix(inner, given) || g_str_has_prefix(inner, resolved);
}

static bool make_state_folder(const Workspace *workspace, GError **error)
{
    const char *pack = workspace->book->root;
    if (lies_within(workspace->root, pack, "exercises") || lies_within(workspace->root, pack, "solutions"))
        return book_fail(error, "%s is among the pack's own files; choose another folder", workspace->root);
    g_autofree char *state = g_build_filename(workspace->root, STATE_FOLDER, NULL);
    return g_mkdir_with_parents(state, 0777) == 0 || files_fail(error, "make the workspace", workspace->root);
}

Workspace *workspace_create(const char *directory, const char *pack, const char *assignment_path,
                            GError **error)
{
    g_autoptr(Workspace) workspace = load_book(directory, pack, error);
    if (!workspace)
        return NULL;
    g_autofree char *assignment = assignment_path_for(workspace->book, assignment_path);
    if (!choose_exercises(workspace, assignment, error) || !make_state_folder(workspace, error))
        return NULL;
    g_autoptr(Store) store = store_lock(workspace->root, error);
    bool made = store && progress_read(workspace->progress, store, workspace->notices, error) &&
                write_settings(workspace, store, error) &&
                (!assignment || keep_assignment(store, assignment, error)) &&
                bring_up_to_date(workspace, store, error);
    return made ? g_steal_pointer(&workspace) : NULL;
}

Workspace *workspace_open(const char *directory, const char *pack, GError **error)
{
    g_autofree char *root = workspace_locate(directory);
    if (!root) {
        book_fail(error,
                  "%s is not a workspace; make one with `warpbook init DIR`, then go there or add -C DIR",
                  directory ? directory : "this folder");
        return NULL;
    }
    g_autoptr(Workspace) workspace = load_book(root, pack, error);
    if (!workspace || !choose_exercises(workspace, NULL, error))
        return NULL;
    // One that cannot be written is still good for reading and judging.
    g_autoptr(GError) unwritable = NULL;
    g_autoptr(Store) store = store_lock(root, &unwritable);
    if (!progress_read(workspace->progress, store, workspace->notices, error))
        return NULL;
    if (!store || !bring_up_to_date(workspace, store, &unwritable))
        g_ptr_array_add(workspace->notices,
                        g_strdup_printf("Progress may not be saved: %s.", unwritable->message));
    return g_steal_pointer(&workspace);
}

void workspace_free(Workspace *workspace)
{
    if (!workspace)
        return;
    g_free(workspace->root);
    assignment_free(workspace->assignment);
    book_free(workspace->book);
    g_ptr_array_unref(workspace->exercises);
    g_ptr_array_unref(workspace->notices);
    progress_free(workspace->progress);
    g_free(workspace);
}

const Exercise *workspace_find(const Workspace *workspace, const char *id, GError **error)
{
    const Exercise *exercise = book_find(workspace->book, id, error);
    if (!exercise || g_ptr_array_find(workspace->exercises, exercise, NULL))
        return exercise;
    book_fail(error, "'%s' is not part of this workspace's assignment; `warpbook list` shows what is", id);
    return NULL;
}

char *workspace_folder(const Exercise *exercise)
{
    return g_build_filename(exercise->chapter->id, exercise_is_lab(exercise) ? exercise->id : NULL, NULL);
}

char *workspace_file(const Workspace *workspace G_GNUC_UNUSED, const Exercise *exercise)
{
    g_autofree char *folder = workspace_folder(exercise);
    return g_build_filename(folder, exercise->file, NULL);
}

char *workspace_path(const Workspace *workspace, const Exercise *exercise)
{
    g_autofree char *file = workspace_file(workspace, exercise);
    return g_build_filename(workspace->root, file, NULL);
}

char *workspace_read_answer(const Workspace *workspace, const Exercise *exercise, size_t *size,
                            GError **error)
{
    g_autofree char *folder = workspace_folder(exercise);
    g_autoptr(GString) all = g_string_new(NULL);
    for (char **file = exercise->files; *file; file++) {
        g_autofree char *path = g_build_filename(workspace->root, folder, *file, NULL);
        g_autofree char *bytes = files_read(path, size, error);
        if (!bytes)
            return NULL;
        g_string_append_len(all, bytes, (gssize)*size);
    }
    *size = all->len;
    return g_string_free(g_steal_pointer(&all), false);
}
