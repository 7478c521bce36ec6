#include "book/answers.h"

#include "book/document.h"
#include "book/error.h"
#include "book/files.h"

#include <string.h>

enum { ANSWER_LIMIT = 64 };

static void answer_free(gpointer pointer)
{
    Answer *answer = pointer;
    g_free(answer->name);
    g_strfreev(answer->sources);
    g_strfreev(answer->causes);
    g_free(answer->why);
    g_free(answer);
}

static const Answer *find_answer(const GPtrArray *answers, const char *name)
{
    if (g_str_equal(name, "solution"))
        name = "model";
    for (guint i = 0; i < answers->len; i++) {
        const Answer *answer = answers->pdata[i];
        if (g_str_equal(answer->name, name))
            return answer;
    }
    return NULL;
}

// The end of the match that starts at `start`, or NULL.
static const char *match_end(const char *start, const char *find, const Node *through)
{
    const char *last = node_text(through, "");
    const char *found = strstr(start + strlen(find), last);
    if (!found)
        node_fail(through, "does not occur after the text that 'find' matches");
    return found ? found + strlen(last) : NULL;
}

static char *apply_edit(const char *source, const Node *edit)
{
    node_is_map(edit, KEYS("file", "find", "through", "replace", "all"));
    const Node *find_node = node_required(edit, "find");
    const char *find = node_text(find_node, "");
    const char *replacement = node_text(node_required(edit, "replace"), "");
    bool all = node_boolean(node_optional(edit, "all"), false);

    const char *start = *find ? strstr(source, find) : NULL;
    if (!start)
        node_fail(find_node, "matches nothing");
    else if (!all && strstr(start + 1, find))
        node_fail(find_node, "matches more than once; quote more of the text, or add 'all: true'");

    GString *edited = g_string_new(NULL);
    for (; start && !edit->document->mistake; start = strstr(source, find)) {
        const char *end = match_end(start, find, node_optional(edit, "through"));
        if (!end)
            break;
        g_string_append_len(edited, source, start - source);
        g_string_append(edited, replacement);
        source = end;
        if (edited->len > FILE_SIZE_LIMIT)
            node_fail(edit, "makes the file larger than the limit of %d MiB", FILE_SIZE_LIMIT >> 20);
    }
    return g_string_free(g_string_append(edited, source), false);
}

static char **base_sources(const Node *from, const GPtrArray *answers, char **starter)
{
    const char *name = node_line(from, "starter");
    if (g_str_equal(name, "starter"))
        return starter;
    const Answer *base = find_answer(answers, name);
    if (!base)
        node_fail(from, "expected starter, solution or the name of an earlier answer; found '%s'", name);
    return base ? base->sources : starter;
}

static Answer *read_answer(const Node *node, bool wrong, const GPtrArray *answers, const Exercise *exercise,
                           char **starter)
{
    node_is_map(node, wrong ? KEYS("name", "why", "from", "edits", "fails_with", "cause")
                            : KEYS("name", "why", "from", "edits"));
    Answer *answer = g_new0(Answer, 1);
    const Node *name = node_required(node, "name");
    answer->name = g_strdup(node_line(name, ""));
    if (g_str_equal(answer->name, "starter") || find_answer(answers, answer->name))
        node_fail(name, "the name '%s' is taken", answer->name);
    answer->why = g_strdup(node_text(node_optional(node, "why"), NULL));
    answer->causes = node_causes(node_optional(node, "cause"));
    if (wrong)
        answer->fails_with = node_kinds(node_required(node, "fails_with"));

    answer->sources = g_strdupv(base_sources(node_optional(node, "from"), answers, starter));
    const Node *edits = node_required(node, "edits");
    for (size_t i = 0; i < node_length(edits) && !node->document->mistake; i++) {
        int file =
            node_choice(node_optional(node_item(edits, i), "file"), (const char *const *)exercise->files);
        g_autofree char *before = answer->sources[file];
        answer->sources[file] = apply_edit(before, node_item(edits, i));
    }
    answer->source = answer->sources[0];
    return answer;
}

static void read_answers(GPtrArray *answers, const Node *list, bool wrong, const Exercise *exercise,
                         char **starter)
{
    if (node_length(list) > ANSWER_LIMIT)
        node_fail(list, "more entries than the limit of %d", ANSWER_LIMIT);
    for (size_t i = 0; i < node_length(list) && !list->document->mistake; i++)
        g_ptr_array_add(answers, read_answer(node_item(list, i), wrong, answers, exercise, starter));
}

char **answers_read_files(const Exercise *exercise, const char *folder, GError **error)
{
    g_auto(GStrv) texts = g_new0(char *, g_strv_length(exercise->files) + 1);
    for (size_t i = 0; exercise->files[i]; i++) {
        g_autofree char *path = g_build_filename(folder, exercise->files[i], NULL);
        if (!(texts[i] = files_read_text(path, error)))
            return NULL;
    }
    return g_steal_pointer(&texts);
}

static bool add_edited_answers(GPtrArray *answers, const Exercise *exercise, GError **error)
{
    g_autofree char *path = g_build_filename(exercise->solution_directory, "answers.yaml", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_auto(GStrv) starter = answers_read_files(exercise, exercise->directory, error);
    g_autoptr(Document) document = starter ? document_load(path, error) : NULL;
    if (!document)
        return false;
    node_is_map(document->root, KEYS("format", "right", "wrong"));
    read_answers(answers, node_optional(document->root, "right"), false, exercise, starter);
    read_answers(answers, node_optional(document->root, "wrong"), true, exercise, starter);
    return document_ok(document, error);
}

GPtrArray *answers_load(const Exercise *exercise, GError **error)
{
    if (!exercise->solution_path) {
        book_fail(error, "%s has no model answer: there is no %s/%s", exercise->id,
                  exercise->solution_directory, exercise->file);
        return NULL;
    }
    g_autoptr(GPtrArray) answers = g_ptr_array_new_with_free_func(answer_free);
    Answer *model = g_new0(Answer, 1);
    g_ptr_array_add(answers, model);
    model->name = g_strdup("model");
    model->causes = node_causes(NULL);
    model->sources = answers_read_files(exercise, exercise->solution_directory, error);
    model->source = model->sources ? model->sources[0] : NULL;
    return model->source && add_edited_answers(answers, exercise, error) ? g_steal_pointer(&answers) : NULL;
}
