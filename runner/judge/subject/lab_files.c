#include "judge/subject/lab_files.h"

char *lab_file_path(const Attempt *attempt, const char *file)
{
    const char *first = attempt->exercise->file;
    if (g_file_test(attempt->file, G_FILE_TEST_IS_DIR) && exercise_is_lab(attempt->exercise))
        return g_build_filename(attempt->file, file, NULL);
    if (g_str_equal(file, first))
        return g_strdup(attempt->file);
    g_autoptr(GString) path = g_string_new(attempt->file);
    g_string_append(path, "/..");
    for (const char *slash = first; (slash = strchr(slash, '/')); slash++)
        g_string_append(path, "/..");
    g_string_append_printf(path, "/%s", file);
    return g_canonicalize_filename(path->str, NULL);
}

char *lab_file_name(const Attempt *attempt, const char *file)
{
    const char *first = attempt->exercise->file;
    if (attempt->name && g_str_has_suffix(attempt->name, first))
        return g_strdup_printf("%.*s%s", (int)(strlen(attempt->name) - strlen(first)), attempt->name, file);
    if (exercise_is_lab(attempt->exercise) || !g_str_equal(file, first))
        return g_strdup(file);
    return attempt->name ? g_strdup(attempt->name) : g_path_get_basename(attempt->file);
}

static void free_file(void *file)
{
    if (file)
        source_file_free(file);
}

static bool add_file(GPtrArray *files, const Attempt *attempt, const char *path, const char *file,
                     GError **error)
{
    g_autofree char *name = lab_file_name(attempt, file);
    SourceFile *read = source_file_read(path, name, true, error);
    if (read)
        g_ptr_array_add(files, read);
    return read != NULL;
}

GPtrArray *lab_files_read_own(const Attempt *attempt, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(free_file);
    for (char **file = attempt->exercise->files; *file; file++) {
        g_autofree char *path = lab_file_path(attempt, *file);
        if (!add_file(files, attempt, path, *file, error))
            return NULL;
    }
    return g_steal_pointer(&files);
}

static bool add_given_code(Subject *subject, GError **error)
{
    const Exercise *exercise = subject->attempt->exercise;
    g_auto(GStrv) given = exercise_given_files(exercise);
    for (char **file = given; *file; file++) {
        g_autofree char *path = g_build_filename(exercise->directory, *file, NULL);
        if (file_role(*file) != FILE_DATA &&
            !add_file(subject->headers, subject->attempt, path, *file, error))
            return false;
    }
    return true;
}

static bool is_included(const GPtrArray *all, const SourceFile *source)
{
    g_autofree char *base = g_path_get_basename(source->name);
    g_autofree char *escaped = g_regex_escape_string(base, -1);
    g_autofree char *pattern = g_strdup_printf("^[ \\t]*#[ \\t]*include[ \\t]*\"(\\./)?%s\"", escaped);
    for (guint i = 0; i < all->len; i++)
        if (g_regex_match_simple(pattern, ((const SourceFile *)all->pdata[i])->code,
                                 G_REGEX_RAW | G_REGEX_MULTILINE, 0))
            return true;
    return false;
}

// A source that another file includes is not compiled on its own. A kernel exercise is one module.
static void choose_units(Subject *subject)
{
    GPtrArray *all = subject->headers;
    for (guint i = 0; i < all->len; i++) {
        SourceFile *file = all->pdata[i];
        bool is_unit = subject->device_only || all->len == 1
                           ? i == 0
                           : file_role(file->name) == FILE_SOURCE && !is_included(all, file);
        if (is_unit)
            g_ptr_array_add(subject->files, file);
    }
    if (subject->files->len == 0)
        g_ptr_array_add(subject->files, all->pdata[0]);
    g_ptr_array_set_free_func(all, NULL);
    for (guint i = 0; i < subject->files->len; i++)
        g_ptr_array_remove(all, subject->files->pdata[i]);
    g_ptr_array_set_free_func(all, free_file);
    g_ptr_array_add(all, NULL);
    for (guint i = 0; i < subject->files->len; i++)
        ((SourceFile *)subject->files->pdata[i])->headers = (SourceFile *const *)all->pdata;
}

bool lab_files_read(Subject *subject, GError **error)
{
    if (subject->attempt->exercise->form == FORM_PROJECT)
        return judge_fail(error, JUDGE_SETUP, "this is not possible in an exercise that has its own build");
    if (!(subject->headers = lab_files_read_own(subject->attempt, error)))
        return false;
    subject->source_hash = source_files_hash(subject->headers);
    if (!add_given_code(subject, error))
        return false;
    for (guint i = 0; i < subject->headers->len; i++) {
        const SourceFile *file = subject->headers->pdata[i];
        g_autofree char *hash =
            g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)file->raw->str, file->raw->len);
        words_add(subject->identity, file->name, hash, NULL);
    }
    choose_units(subject);
    return true;
}
