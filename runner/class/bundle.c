#include "class/bundle.h"

#include "book/error.h"
#include "book/files.h"
#include "book/paths.h"
#include "judge/build/flags.h"
#include "report/text.h"

#include <jansson.h>
#include <link.h>
#include <yaml.h>

#define SHARE "share/warpbook"
#define LIB "lib/warpbook"
#define DOC "share/doc/warpbook"
#define WITHHELD_DEBRIEF "The explanation of this exercise is withheld until the assignment has been graded."

static bool add_from(Package *package, const char *to, const char *from, const char *name, GError **error)
{
    g_autofree char *inner = g_build_filename(to, name, NULL);
    g_autofree char *path = g_build_filename(from, name, NULL);
    return package_add_path(package, inner, path, error);
}

static bool add_if_there(Package *package, const char *to, const char *from, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(from, name, NULL);
    return !g_file_test(path, G_FILE_TEST_EXISTS) || add_from(package, to, from, name, error);
}

// The C library stays the host's, since a learner's program loads the simulator beside it.
static int collect_library(struct dl_phdr_info *library, size_t size G_GNUC_UNUSED, void *paths)
{
    if (library->dlpi_name[0] == '/' &&
        !g_regex_match_simple("/(ld-[^/]*|lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+))\\.so|/gconv/",
                              library->dlpi_name, G_REGEX_RAW, 0))
        g_ptr_array_add(paths, (gpointer)library->dlpi_name);
    return 0;
}

// An unpacked release has its libraries' licences with it. Those of a Debian system are in its packages.
static bool add_licences(Package *package, const GPtrArray *libraries, GError **error)
{
    g_autoptr(GPtrArray) argv = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(argv, g_strdup("dpkg-query"));
    g_ptr_array_add(argv, g_strdup("--search"));
    for (guint i = 0; i < libraries->len; i++)
        g_ptr_array_add(argv, g_strconcat("*", strrchr(libraries->pdata[i], '/'), NULL));
    g_ptr_array_add(argv, NULL);
    g_autofree char *found = NULL;
    g_spawn_sync(NULL, (char **)argv->pdata, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                 NULL, &found, NULL, NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(found ? found : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *owner = g_strndup(*line, strcspn(*line, ":"));
        g_autofree char *path = g_strdup_printf("/usr/share/doc/%s/copyright", owner);
        g_autofree char *name = g_strconcat(DOC "/bundled/", owner, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !package_add_path(package, name, path, error))
            return false;
    }
    return add_if_there(package, "", paths_prefix(), DOC "/bundled", error) &&
           add_if_there(package, "", paths_prefix(), DOC "/LICENSE", error);
}

static bool add_program(Package *package, GError **error)
{
    g_autoptr(GPtrArray) libraries = g_ptr_array_new();
    dl_iterate_phdr(collect_library, libraries);
    for (guint i = 0; i < libraries->len; i++) {
        g_autofree char *name = g_strconcat(LIB, strrchr(libraries->pdata[i], '/'), NULL);
        if (!package_add_path(package, name, libraries->pdata[i], error))
            return false;
    }
    return package_add_path(package, "bin/warpbook", paths_executable(), error) &&
           package_add_path(package, LIB, paths_lib(), error) && add_licences(package, libraries, error) &&
           add_from(package, SHARE, paths_share(), "harness", error) &&
           add_from(package, SHARE, paths_share(), "classroom", error) &&
           add_from(package, SHARE, paths_share(), "scripts/fetch-nvcc", error);
}

static int append_output(void *text, unsigned char *bytes, size_t size)
{
    g_string_append_len(text, (const char *)bytes, (gssize)size);
    return 1;
}

// Copies a node into another document, with its aliases spelt out. The exercise's loader has bounded them.
static int copy_node(yaml_document_t *to, yaml_document_t *from, int index, const char *const *left_out)
{
    const yaml_node_t *node = yaml_document_get_node(from, index);
    if (node->type == YAML_SCALAR_NODE)
        return yaml_document_add_scalar(to, NULL, node->data.scalar.value, (int)node->data.scalar.length,
                                        node->data.scalar.style);
    if (node->type == YAML_SEQUENCE_NODE) {
        int copy = yaml_document_add_sequence(to, NULL, node->data.sequence.style);
        for (const yaml_node_item_t *item = node->data.sequence.items.start;
             item < node->data.sequence.items.top; item++)
            yaml_document_append_sequence_item(to, copy, copy_node(to, from, *item, NULL));
        return copy;
    }
    int copy = yaml_document_add_mapping(to, NULL, YAML_BLOCK_MAPPING_STYLE);
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top;
         pair++) {
        if (left_out &&
            g_strv_contains(left_out, (char *)yaml_document_get_node(from, pair->key)->data.scalar.value))
            continue;
        int key = copy_node(to, from, pair->key, NULL);
        yaml_document_append_mapping_pair(to, copy, key, copy_node(to, from, pair->value, NULL));
    }
    return copy;
}

// The YAML without its comments, and without those keys of its top mapping. NULL if it is not YAML.
static GString *yaml_without(const char *yaml, size_t size, const char *const *keys)
{
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)yaml, size);
    yaml_document_t original;
    bool loaded = yaml_parser_load(&parser, &original);
    yaml_parser_delete(&parser);
    if (!loaded)
        return NULL;
    yaml_document_t copy;
    yaml_document_initialize(&copy, NULL, NULL, NULL, true, true);
    copy_node(&copy, &original, 1, keys);
    yaml_document_delete(&original);

    GString *text = g_string_new(NULL);
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_unicode(&emitter, true);
    yaml_emitter_set_output(&emitter, append_output, text);
    yaml_emitter_dump(&emitter, &copy);
    yaml_emitter_delete(&emitter);
    return text;
}

// What a bundle's exercises come with.
typedef struct {
    bool hints, hidden_cases;
} Contents;

// A debrief explains the fix, as the last hint does, so the two are withheld together.
static bool add_description(Package *package, const char *folder, const Exercise *exercise, Contents contents,
                            GError **error)
{
    size_t size = 0;
    g_autofree char *original = files_read(exercise->yaml_path, &size, error);
    if (!original)
        return false;
    g_autoptr(Words) left_out = words_new();
    words_add(left_out, "driver", "provided", NULL);
    if (!contents.hints)
        words_add(left_out, "hints", "debrief", NULL);
    if (!contents.hidden_cases)
        words_add(left_out, "hidden_cases", "hidden_files", NULL);
    g_autoptr(GString) yaml = yaml_without(original, size, words_list(left_out));
    if (!yaml)
        return book_fail(error, "cannot rewrite %s", exercise->yaml_path);
    if (!contents.hints)
        g_string_append(yaml, "debrief: " WITHHELD_DEBRIEF "\n");
    // The author's list may name a folder that holds only hidden files.
    json_auto_t *provided = json_texts((const char *const *)exercise->provided);
    g_autofree char *list = json_dumps(provided, 0);
    if (exercise_is_lab(exercise))
        g_string_append_printf(yaml, "provided: %s\n", list);
    g_autofree char *name = g_build_filename(folder, "exercise.yaml", NULL);
    package_add_text(package, name, yaml->str);
    return true;
}

static void warn_of_outside_paths(const Exercise *exercise)
{
    g_auto(Flags) flags = {0};
    flags_sort(&flags, (const char *const *)exercise->nvcc_flags);
    for (const char *const *path = words_list(flags.paths); *path; path++) {
        g_autofree char *shown = text_visible(*path);
        g_printerr("warpbook: warning: %s is not in this bundle, but the nvcc_flags of '%s' name it. It must "
                   "exist wherever the bundle is used.\n",
                   shown, exercise->id);
    }
}

static bool add_driver(Package *package, const char *folder, const Exercise *exercise, GError **error)
{
    g_autofree char *beside_driver = g_path_get_dirname(exercise->driver_path);
    g_autoptr(GDir) listing = g_dir_open(beside_driver, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (file_role(name) == FILE_HEADER &&
            !g_strv_contains((const char *const *)exercise->hidden_files, name) &&
            !add_from(package, folder, beside_driver, name, error))
            return false;
    g_autofree char *driver = g_build_filename(folder, "driver.cu", NULL);
    return package_add_path(package, driver, exercise->driver_path, error);
}

// Only the files that it names, the driver and its headers: an author's other files may well be answers.
static bool add_exercise(Package *package, const Exercise *exercise, Contents contents, GError **error)
{
    warn_of_outside_paths(exercise);
    g_autofree char *folder = g_build_filename(SHARE, "exercises", exercise->chapter->id, exercise->id, NULL);
    if (exercise->driver_path && !add_driver(package, folder, exercise, error))
        return false;
    char **lists[] = {exercise->files, exercise->provided,
                      contents.hidden_cases ? exercise->hidden_files : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (char **file = lists[i]; file && *file; file++)
            if (!add_from(package, folder, exercise->directory, *file, error))
                return false;
    return add_description(package, folder, exercise, contents, error);
}

// Appends the chapter's entry to `chapters`, if any of it is assigned.
static bool add_chapter(Package *package, const Chapter *chapter, const Assignment *assignment,
                        BundlePurpose purpose, json_t *chapters, GError **error)
{
    json_auto_t *ids = json_array();
    for (guint i = 0; i < chapter->exercises->len; i++) {
        const Exercise *exercise = chapter->exercises->pdata[i];
        if (!assignment_find(assignment, exercise))
            continue;
        if (!add_exercise(package, exercise, (Contents){assignment->hints, purpose == BUNDLE_FOR_GRADING},
                          error))
            return false;
        json_array_append_new(ids, json_string(exercise->id));
    }
    if (json_array_size(ids) == 0)
        return true;
    json_array_append_new(
        chapters, json_pack("{ss ss sO}", "id", chapter->id, "title", chapter->title, "exercises", ids));
    g_autofree char *lesson = g_strdup_printf(SHARE "/content/lessons/%s.md", chapter->id);
    return !g_file_test(chapter->lesson_path, G_FILE_TEST_EXISTS) ||
           package_add_path(package, lesson, chapter->lesson_path, error);
}

static bool add_book(Package *package, const Book *book, const Assignment *assignment, BundlePurpose purpose,
                     GError **error)
{
    json_auto_t *chapters = json_array();
    for (guint i = 0; i < book->chapters->len; i++)
        if (!add_chapter(package, book->chapters->pdata[i], assignment, purpose, chapters, error))
            return false;
    json_auto_t *contents = json_pack("{si ss sO}", "format", 1, "title", book->title, "chapters", chapters);
    g_autofree char *yaml = json_dumps(contents, JSON_INDENT(2)); // JSON is YAML
    package_add_text(package, SHARE "/content/book.yaml", yaml);
    return add_if_there(package, SHARE, paths_share(), "content/causes", error) &&
           add_if_there(package, SHARE, paths_share(), "content/findings", error) &&
           add_if_there(package, SHARE, book->root, "content/findings", error);
}

bool bundle_add(Package *package, const Book *book, const Assignment *assignment, BundlePurpose purpose,
                GError **error)
{
    return (!assignment->path ||
            package_add_path(package, SHARE "/assignment.yaml", assignment->path, error)) &&
           add_program(package, error) && add_book(package, book, assignment, purpose, error);
}
