#include "book/lab.h"

#include <string.h>

enum { OWN_FILE_LIMIT = 32, PROVIDED_FILE_LIMIT = 2000, DEPTH_LIMIT = 16 };

static bool is_file(const Exercise *exercise, const char *name, GFileTest test)
{
    g_autofree char *path = g_build_filename(exercise->directory, name, NULL);
    return g_file_test(path, test);
}

// Without "./" or a final slash; "" is the exercise's folder.
static char *inner_path(const Node *node)
{
    const char *given = node_line(node, "");
    g_autofree char *slashed = g_strdelimit(g_strdup(given), "\\", '/');
    g_auto(GStrv) parts = g_strsplit(slashed, "/", -1);
    if (g_path_is_absolute(slashed) || g_strv_contains((const char *const *)parts, ".."))
        node_fail(node, "'%s' is outside the exercise's folder", given);
    g_autofree char *rooted = g_build_filename("/", slashed, NULL);
    g_autofree char *plain = g_canonicalize_filename(rooted, "/");
    return g_strdup(plain + strspn(plain, "/"));
}

char *lab_read_path(const Exercise *exercise, const Node *node)
{
    char *name = node ? inner_path(node) : NULL;
    if (name && !is_file(exercise, name, G_FILE_TEST_IS_REGULAR))
        node_fail(node, "there is no file %s/%s", exercise->directory, name);
    return name;
}

static void check_own_file(const Exercise *exercise, const Node *node, size_t index)
{
    const char *name = exercise->files[index];
    g_autofree char *base = g_path_get_basename(name);
    if (exercise->form != FORM_PROJECT && index == 0 && !exercise_file_is_valid(name))
        node_fail(node, "expected a name of letters, digits, '-' and '_' that ends in .cu");
    else if (exercise->form != FORM_PROJECT && strchr(name, '/'))
        node_fail(node, "only an exercise with 'form: project' can have sources in folders");
    else if (file_role(name) == FILE_DATA)
        node_fail(node, "a learner's file must be a source or a header, such as a .cu, .cpp or .h file");
    // Course systems flatten folders and ignore case.
    for (size_t i = 0; i < index; i++) {
        g_autofree char *other = g_path_get_basename(exercise->files[i]);
        if (g_ascii_strcasecmp(base, other) == 0)
            node_fail(node, "another of the learner's files is named %s too", other);
    }
}

void lab_read_own_files(Exercise *exercise, const Node *root)
{
    const Node *file = node_optional(root, "file"), *list = node_optional(root, "files");
    size_t count = MIN(node_length(list), OWN_FILE_LIMIT);
    if (file && list)
        node_fail(list, "give 'file' or 'files', not both");
    if (node_length(list) > OWN_FILE_LIMIT)
        node_fail(list, "more entries than the limit of %d", OWN_FILE_LIMIT);

    exercise->files = g_new0(char *, MAX(count, 1) + 1);
    for (size_t i = 0; i < MAX(count, 1); i++) {
        const Node *node = count ? node_item(list, i) : file;
        exercise->files[i] = node ? inner_path(node) : g_strconcat(exercise->id, ".cu", NULL);
        check_own_file(exercise, node, i);
        g_free(lab_read_path(exercise, node));
        if (!node && !is_file(exercise, exercise->files[i], G_FILE_TEST_IS_REGULAR))
            node_fail(root, "there is no %s beside this file, and no 'file' names another",
                      exercise->files[i]);
    }
    exercise->file = exercise->files[0];
}

static bool has(GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

// Adds that file, or the files in that folder but for what editors and version control leave.
static void add_files(const Exercise *exercise, const Node *node, const char *name, int depth,
                      GPtrArray *names)
{
    g_autofree char *path = g_build_filename(exercise->directory, name, NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    if (depth > DEPTH_LIMIT || names->len >= PROVIDED_FILE_LIMIT)
        node_fail(node, "more than the limit of %d files, or of %d folders deep", PROVIDED_FILE_LIMIT,
                  DEPTH_LIMIT);
    else if (!folder && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        node_fail(node, "there is no file or folder %s", path);
    else if (!folder && !has(names, name))
        g_ptr_array_add(names, g_strdup(name));
    for (const char *entry; folder && !node->document->mistake && (entry = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(name, entry, NULL);
        if (entry[0] != '.' && !g_str_has_suffix(entry, "~"))
            add_files(exercise, node, inner, depth + 1, names);
    }
}

static GPtrArray *listed_files(const Exercise *exercise, const Node *list)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < node_length(list); i++) {
        g_autofree char *name = inner_path(node_item(list, i));
        add_files(exercise, node_item(list, i), name, 0, names);
    }
    return names;
}

static void add_case_files(const Case *c, GPtrArray *names)
{
    const char *files[] = {c->input_file, c->expected_file};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (files[i] && !has(names, files[i]))
            g_ptr_array_add(names, g_strdup(files[i]));
}

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// Leaves out those in `others`, and the files that have another part in the exercise.
static char **finish_list(const Exercise *exercise, GPtrArray *names, GPtrArray *others)
{
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    g_ptr_array_sort(names, by_name);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(exercise->directory, name, NULL);
        if (!has(others, name) && !g_strv_contains((const char *const *)exercise->files, name) &&
            !g_str_equal(path, exercise->yaml_path) && g_strcmp0(path, exercise->driver_path) != 0)
            g_strv_builder_add(kept, name);
    }
    return g_strv_builder_end(kept);
}

static void check_code_is_flat(const Exercise *exercise, const Node *list)
{
    for (char **name = exercise->provided; *name && exercise->form != FORM_PROJECT; name++)
        if (file_role(*name) != FILE_DATA && strchr(*name, '/'))
            node_fail(list, "%s: only an exercise with 'form: project' can have sources in folders", *name);
}

void lab_read_provided_files(Exercise *exercise, const Node *root)
{
    const Node *list = node_optional(root, "provided");
    g_autoptr(GPtrArray) provided = listed_files(exercise, list);
    g_autoptr(GPtrArray) hidden = listed_files(exercise, node_optional(root, "hidden_files"));
    g_autoptr(GPtrArray) of_open_cases = g_ptr_array_new_with_free_func(g_free);
    if (!list && exercise->form == FORM_PROJECT)
        add_files(exercise, root, "", 0, provided);
    for (size_t i = 0; i < exercise->case_count + exercise->hidden_case_count; i++)
        add_case_files(&exercise->cases[i], exercise->cases[i].is_hidden ? hidden : of_open_cases);
    for (size_t i = 0; i < exercise->case_count; i++)
        add_case_files(&exercise->cases[i], provided);

    exercise->hidden_files = finish_list(exercise, hidden, of_open_cases);
    g_autoptr(GPtrArray) withheld = g_ptr_array_new();
    for (char **name = exercise->hidden_files; *name; name++)
        g_ptr_array_add(withheld, *name);
    exercise->provided = finish_list(exercise, provided, withheld);
    check_code_is_flat(exercise, list);
}
