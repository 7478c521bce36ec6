#include "book/scaffold.h"

#include "book/error.h"
#include "book/files.h"
#include "book/paths.h"

#include <stdio.h>

typedef struct {
    const char *side;     // the pack's folder that it goes under
    const char *template; // in content/templates/FORM
    const char *name;     // NULL for ID.cu
} Part;

static const Part parts[] = {
    {"solutions", "solution.cu", NULL},
    {"solutions", "answers.yaml", "answers.yaml"},
    {"exercises", "starter.cu", NULL},
    {"exercises", "driver.cu", "driver.cu"},
    {"exercises", "exercise.yaml", "exercise.yaml"},
};

// By the folders alone, so that an author can add to a pack whose other exercises are half written.
static bool is_unused(const char *pack, const char *side, const char *id, GError **error)
{
    g_autofree char *top = g_build_filename(pack, side, NULL);
    g_autoptr(GDir) chapters = g_dir_open(top, 0, NULL);
    for (const char *chapter; chapters && (chapter = g_dir_read_name(chapters));) {
        g_autofree char *path = g_build_filename(top, chapter, id, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return book_fail(error, "%s exists already", path);
    }
    return true;
}

static bool copy_part(const Part *part, ExerciseForm form, const char *path, GError **error)
{
    g_autofree char *template = g_build_filename(paths_share(), "content", "templates",
                                                 exercise_form_name(form), part->template, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *text = files_read_text(template, error);
    return text && (g_mkdir_with_parents(folder, 0777) == 0 || files_fail(error, "make", folder)) &&
           g_file_set_contents(path, text, -1, error);
}

static void remove_parts(const GPtrArray *paths)
{
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *folder = g_path_get_dirname(paths->pdata[i]);
        remove(paths->pdata[i]);
        remove(folder); // once it is empty
    }
}

static bool is_name(const char *name, GError **error)
{
    return exercise_id_is_valid(name) ||
           book_fail(error, "'%s' will not do: use up to 64 lower-case letters, digits and hyphens", name);
}

Exercise *scaffold_exercise(const char *pack, const char *chapter, const char *id, ExerciseForm form,
                            GError **error)
{
    if (!is_name(id, error) || !is_name(chapter, error) || !is_unused(pack, "exercises", id, error) ||
        !is_unused(pack, "solutions", id, error))
        return NULL;
    if (g_str_equal(id, "driver")) {
        book_fail(error, "'driver' will not do: its starter would have the driver's name");
        return NULL;
    }
    g_autofree char *file = g_strconcat(id, ".cu", NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const Part *part = parts; part < parts + G_N_ELEMENTS(parts); part++) {
        char *path = g_build_filename(pack, part->side, chapter, id, part->name ? part->name : file, NULL);
        g_ptr_array_add(paths, path);
        if (!copy_part(part, form, path, error)) {
            remove_parts(paths);
            return NULL;
        }
    }
    g_autofree char *root = g_canonicalize_filename(pack, NULL);
    return exercise_load(root, chapter, id, error);
}
