#include "book/book.h"

#include "book/document.h"
#include "book/error.h"
#include "book/files.h"
#include "book/paths.h"

#include <string.h>

static void chapter_free(gpointer pointer)
{
    Chapter *chapter = pointer;
    g_free(chapter->id);
    g_free(chapter->title);
    g_free(chapter->lesson_path);
    g_ptr_array_unref(chapter->exercises);
    g_free(chapter);
}

static int compare_names(gconstpointer left, gconstpointer right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

// The folders in exercises/`chapter`, by name, but for those that editors and archivers leave.
static GPtrArray *list_folders(const Book *book, const char *chapter, GError **error)
{
    g_autofree char *parent = g_build_filename(book->root, "exercises", chapter, NULL);
    g_autoptr(GDir) directory = g_dir_open(parent, 0, error);
    if (!directory)
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(directory));) {
        g_autofree char *path = g_build_filename(parent, name, NULL);
        if (name[0] == '.' || name[0] == '_' || !g_file_test(path, G_FILE_TEST_IS_DIR))
            continue;
        if (!exercise_id_is_valid(name)) {
            book_fail(error, "%s: the folder's name must be lower-case letters, digits and hyphens", path);
            return NULL;
        }
        g_ptr_array_add(names, g_strdup(name));
    }
    g_ptr_array_sort(names, compare_names);
    return g_steal_pointer(&names);
}

// Takes the name that `node` gives out of `folders`.
static const char *claim_folder(GPtrArray *folders, const Node *node)
{
    const char *name = node_line(node, "");
    guint index = 0;
    if (g_ptr_array_find_with_equal_func(folders, name, g_str_equal, &index)) {
        g_ptr_array_remove_index(folders, index);
        return name;
    }
    node_fail(node, "'%s' has no folder under exercises/, or is listed twice", name);
    return NULL;
}

static bool is_unique(const Book *book, const Exercise *added, GError **error)
{
    for (guint i = 0; i < book->exercises->len; i++) {
        const Exercise *other = book->exercises->pdata[i];
        if (g_str_equal(other->id, added->id))
            return book_fail(error, "%s: %s has the same id", added->directory, other->directory);
        // Students hand in bare files, from systems that ignore case. A lab's files are told by their folder.
        if (g_ascii_strcasecmp(other->file, added->file) == 0 &&
            !(exercise_is_lab(other) && exercise_is_lab(added)))
            return book_fail(error, "%s: file: the exercise %s uses the name %s too", added->yaml_path,
                             other->id, added->file);
    }
    return true;
}

static bool add_exercise(Book *book, const char *pack, Chapter *chapter, const char *id, GError **error)
{
    Exercise *exercise = exercise_load(pack, chapter->id, id, error);
    if (!exercise)
        return false;
    bool unique = is_unique(book, exercise, error);
    exercise->chapter = chapter;
    g_ptr_array_add(book->exercises, exercise);
    g_ptr_array_add(chapter->exercises, exercise);
    return unique;
}

static Chapter *new_chapter(Book *book, const char *pack, const char *id, const char *title)
{
    Chapter *chapter = g_new(Chapter, 1);
    *chapter = (Chapter){g_strdup(id), g_strdup(title), g_strdup_printf("%s/content/lessons/%s.md", pack, id),
                         g_ptr_array_new()};
    g_ptr_array_add(book->chapters, chapter);
    return chapter;
}

// `entry` is the chapter's in book.yaml, or NULL.
static bool add_chapter(Book *book, const char *id, const Node *entry, GError **error)
{
    g_autoptr(GPtrArray) folders = list_folders(book, id, error);
    if (!folders)
        return false;
    Chapter *chapter = new_chapter(book, book->root, id, node_line(node_optional(entry, "title"), id));
    const Node *listed = node_optional(entry, "exercises");
    for (size_t i = 0; i < node_length(listed); i++) {
        const char *name = claim_folder(folders, node_item(listed, i));
        if (name && !add_exercise(book, book->root, chapter, name, error))
            return false;
    }
    for (guint i = 0; i < folders->len; i++)
        if (!add_exercise(book, book->root, chapter, folders->pdata[i], error))
            return false;
    if (chapter->exercises->len == 0)
        g_ptr_array_remove(book->chapters, chapter);
    return true;
}

static bool add_listed_chapters(Book *book, GPtrArray *folders, GError **error)
{
    g_autofree char *path = g_build_filename(book->root, "content", "book.yaml", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(Document) document = document_load(path, error);
    if (!document)
        return false;
    node_is_map(document->root, KEYS("format", "title", "chapters"));
    book->title = g_strdup(node_line(node_optional(document->root, "title"), NULL));
    const Node *chapters = node_optional(document->root, "chapters");
    for (size_t i = 0; i < node_length(chapters); i++) {
        const Node *entry = node_item(chapters, i);
        node_is_map(entry, KEYS("id", "title", "exercises"));
        const char *id = claim_folder(folders, node_required(entry, "id"));
        if (id && !add_chapter(book, id, entry, error))
            return false;
    }
    return document_ok(document, error);
}

static bool add_chapters(Book *book, GError **error)
{
    g_autofree char *exercises = g_build_filename(book->root, "exercises", NULL);
    if (!g_file_test(exercises, G_FILE_TEST_IS_DIR))
        return book_fail(error, "%s is not a pack: it has no exercises folder", book->root);
    g_autoptr(GPtrArray) folders = list_folders(book, "", error);
    if (!folders || !add_listed_chapters(book, folders, error))
        return false;
    for (guint i = 0; i < folders->len; i++)
        if (!add_chapter(book, folders->pdata[i], NULL, error))
            return false;
    return book->exercises->len > 0 || book_fail(error, "%s holds no CHAPTER/ID/exercise.yaml", exercises);
}

Book *book_load(const char *pack, GError **error)
{
    g_autoptr(Book) book = g_new0(Book, 1);
    book->root = g_canonicalize_filename(pack ? pack : paths_share(), NULL);
    book->built_in = g_str_equal(book->root, paths_share());
    book->chapters = g_ptr_array_new_with_free_func(chapter_free);
    book->exercises = g_ptr_array_new_with_free_func((GDestroyNotify)exercise_free);
    if (!add_chapters(book, error))
        return NULL;
    if (!book->title)
        book->title = g_filename_display_basename(book->root);
    return g_steal_pointer(&book);
}

void book_free(Book *book)
{
    if (!book)
        return;
    g_free(book->root);
    g_free(book->title);
    g_ptr_array_unref(book->chapters);
    g_ptr_array_unref(book->exercises);
    g_free(book);
}

const Exercise *book_find(const Book *book, const char *id, GError **error)
{
    g_autofree const char **ids = g_new0(const char *, book->exercises->len + 1);
    for (guint i = 0; i < book->exercises->len; i++) {
        const Exercise *exercise = book->exercises->pdata[i];
        if (g_str_equal(exercise->id, id))
            return exercise;
        ids[i] = exercise->id;
    }
    const char *closest = closest_name(id, ids);
    if (closest)
        book_fail(error, "there is no exercise '%s'; did you mean '%s'?", id, closest);
    else
        book_fail(error, "there is no exercise '%s'; `warpbook list` shows them", id);
    return NULL;
}

static const Exercise *adopt(Book *book, const Exercise *original, GError **error)
{
    Chapter *chapter = NULL;
    for (guint i = 0; i < book->chapters->len; i++)
        if (g_str_equal(((Chapter *)book->chapters->pdata[i])->id, original->chapter->id))
            chapter = book->chapters->pdata[i];
    if (!chapter)
        chapter = new_chapter(book, paths_share(), original->chapter->id, original->chapter->title);
    return add_exercise(book, paths_share(), chapter, original->id, error)
               ? book_find(book, original->id, error)
               : NULL;
}

const Exercise *book_find_or_adopt(Book *book, const char *id, GError **error)
{
    if (!book->built_in && !book_find(book, id, NULL)) {
        g_autoptr(Book) built_in = book_load(NULL, NULL);
        const Exercise *original = built_in ? book_find(built_in, id, NULL) : NULL;
        if (original)
            return adopt(book, original, error);
    }
    return book_find(book, id, error);
}

static char *read_markdown(const char *path)
{
    g_autofree char *text = files_read_text(path, NULL);
    return text ? g_utf8_make_valid(text, -1) : NULL;
}

char *book_lesson(const Chapter *chapter)
{
    return read_markdown(chapter->lesson_path);
}

static char *explanation_in(const char *pack, FindingKind kind)
{
    g_autofree char *path = g_strdup_printf("%s/content/findings/%s.md", pack, kind_name(kind));
    return read_markdown(path);
}

char *book_explanation(const Book *book, FindingKind kind)
{
    char *own = explanation_in(book->root, kind);
    return own ? own : explanation_in(paths_share(), kind);
}
