#include "class/overrides.h"

#include "book/document.h"
#include "book/error.h"
#include "book/files.h"
#include "class/sheet/layout.h"

#define REMEMBERED_PATH MARKS_VERDICTS "/overrides-path"

typedef struct {
    const Node *node;
    const char *student; // as the gradebook has it
    size_t exercise;
    const GradedExercise *graded;
} Override;

struct Overrides {
    const MarksFolder *output;
    bool is_given;
    Document *document; // or NULL
    GPtrArray *names, *ids;
    GArray *entries; // of Override
};

static char *path_to_read(const MarksFolder *output, const char *given, GError **error)
{
    if (given)
        return g_canonicalize_filename(given, NULL);
    g_autofree char *note = g_build_filename(output->path, REMEMBERED_PATH, NULL);
    g_autofree char *remembered = files_read(note, NULL, NULL);
    if (remembered && !g_file_test(remembered, G_FILE_TEST_EXISTS))
        book_fail(error,
                  "these marks were graded with the overrides in %s, which is gone. Give its new place with "
                  "--overrides, or remove %s",
                  remembered, note);
    else if (remembered)
        return g_steal_pointer(&remembered);
    else if (marks_folder_has(output, OVERRIDES_FILE))
        return g_build_filename(output->path, OVERRIDES_FILE, NULL);
    return NULL;
}

Overrides *overrides_load(const MarksFolder *output, const char *given, GError **error)
{
    g_autoptr(Overrides) overrides = g_new(Overrides, 1);
    *overrides = (Overrides){output,
                             given != NULL,
                             NULL,
                             g_ptr_array_new(),
                             g_ptr_array_new(),
                             g_array_new(false, false, sizeof(Override))};
    g_autoptr(GError) failure = NULL;
    g_autofree char *path = path_to_read(output, given, &failure);
    if (path)
        overrides->document = document_load(path, &failure);
    if (!failure)
        return g_steal_pointer(&overrides);
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

void overrides_free(Overrides *overrides)
{
    g_clear_pointer(&overrides->document, document_free);
    g_ptr_array_unref(overrides->names);
    g_ptr_array_unref(overrides->ids);
    g_array_unref(overrides->entries);
    g_free(overrides);
}

const char *overrides_path(const Overrides *overrides)
{
    return overrides->document ? overrides->document->path : NULL;
}

void overrides_add_student(Overrides *overrides, const char *name, const char *id)
{
    g_ptr_array_add(overrides->names, (char *)name);
    g_ptr_array_add(overrides->ids, (char *)id);
}

// By the exact name; or else by the number or another spelling of the name, if only one student has that.
static const char *find_student(const Overrides *overrides, const Node *node)
{
    const char *wanted = node_line(node, ""), *found = NULL;
    g_autofree char *wanted_key = sheet_key(wanted);
    int matches = 0;
    for (guint i = 0; i < overrides->names->len; i++) {
        const char *name = overrides->names->pdata[i];
        g_autofree char *key = sheet_key(name);
        if (g_str_equal(name, wanted))
            return name;
        if ((*key && g_str_equal(key, wanted_key)) || g_strcmp0(overrides->ids->pdata[i], wanted) == 0)
            found = name, matches++;
    }
    if (matches == 1)
        return found;
    g_autofree const char **names = g_new0(const char *, overrides->names->len + 1);
    for (guint i = 0; i < overrides->names->len; i++)
        names[i] = overrides->names->pdata[i];
    const char *closest = found ? found : closest_name(wanted, names);
    node_fail(node, "%s submission is from '%s'; %s%s%s", found ? "more than one" : "no", wanted,
              closest ? "did you mean '" : "write the name as grades.csv has it", closest ? closest : "",
              closest ? "'?" : "");
    return NULL;
}

// False for an exercise that this run leaves out, too.
static bool find_exercise(Override *entry, const Gradebook *gradebook, const char *const *others)
{
    bool is_obvious = gradebook->exercise_count == 1 && !*others;
    const Node *node = (is_obvious ? node_optional : node_required)(entry->node, "exercise");
    const char *id = node_line(node, is_obvious ? gradebook->exercises->id : "");
    for (entry->exercise = 0; entry->exercise < gradebook->exercise_count; entry->exercise++) {
        entry->graded = &gradebook->exercises[entry->exercise];
        if (g_str_equal(entry->graded->id, id))
            return true;
    }
    if (!g_strv_contains(others, id))
        node_fail(node, "'%s' is not part of the assignment", id);
    return false;
}

static void check_decisions(const Override *entry)
{
    const Node *node = entry->node, *points = node_optional(node, "points");
    const Node *file = node_optional(node, "file"), *files = node_optional(node, "files");
    if (!points && !file && !files)
        node_fail(node, "give 'points' with a 'reason', or a 'file'");
    if (node_amount(points, 0) > entry->graded->points)
        node_fail(points, "more than the exercise's %g points", entry->graded->points);
    node_text(points ? node_required(node, "reason") : node_optional(node, "reason"), NULL);
    node_line(file, NULL);
    if (file && files)
        node_fail(files, "give 'file' or 'files', not both");
    for (guint i = 0;
         node_is_map(files, (const char *const *)entry->graded->files) && i < files->children->len; i++)
        node_line(node_item(files, i), NULL);
}

static const Override *find_entry(const Overrides *overrides, const char *student, size_t exercise)
{
    for (guint i = 0; i < overrides->entries->len; i++) {
        const Override *entry = &g_array_index(overrides->entries, Override, i);
        if (entry->exercise == exercise && g_str_equal(entry->student, student))
            return entry;
    }
    return NULL;
}

static void add_entry(Overrides *overrides, const Node *node, const Gradebook *gradebook,
                      const char *const *others)
{
    if (!node_is_map(node, KEYS("student", "exercise", "points", "reason", "file", "files")))
        return;
    Override entry = {node, .student = find_student(overrides, node_required(node, "student"))};
    if (!entry.student || !find_exercise(&entry, gradebook, others))
        return;
    check_decisions(&entry);
    const Override *earlier = find_entry(overrides, entry.student, entry.exercise);
    if (earlier)
        node_fail(node, "line %d is for the same student and exercise", earlier->node->line);
    g_array_append_val(overrides->entries, entry);
}

bool overrides_resolve(Overrides *overrides, const Gradebook *gradebook, const char *const *other_exercises,
                       GError **error)
{
    const Document *document = overrides->document;
    if (!document)
        return true;
    node_is_map(document->root, KEYS("format", "overrides"));
    const Node *list = node_optional(document->root, "overrides");
    for (size_t i = 0; i < node_length(list) && !document->mistake; i++)
        add_entry(overrides, node_item(list, i), gradebook, other_exercises);
    return document_ok(document, error) &&
           (!overrides->is_given || marks_folder_write_bytes(overrides->output, REMEMBERED_PATH,
                                                             document->path, strlen(document->path), error));
}

static const char *file_of(const Override *entry, const char *name)
{
    const Node *file = g_str_equal(name, entry->graded->files[0]) ? node_optional(entry->node, "file") : NULL;
    return node_line(file ? file : node_optional(node_optional(entry->node, "files"), name), NULL);
}

const char *overrides_file(const Overrides *overrides, const char *student, size_t exercise, const char *name)
{
    const Override *entry = find_entry(overrides, student, exercise);
    return entry ? file_of(entry, name) : NULL;
}

static void set_mark(Mark *mark, const Override *entry)
{
    if (!mark->override_reason) {
        mark->judged_status = mark->status;
        mark->judged_points = mark->points;
    }
    g_free(mark->override_reason);
    mark->override_reason = g_strstrip(g_strdup(node_text(node_optional(entry->node, "reason"), "")));
    mark->points = node_amount(node_optional(entry->node, "points"), 0);
    mark->status = mark->points >= entry->graded->points ? MARK_PASS
                   : mark->points > 0                    ? MARK_PARTIAL
                                                         : MARK_FAIL;
    mark->review = false;
}

void overrides_apply(const Overrides *overrides, Gradebook *gradebook)
{
    for (guint i = 0; i < gradebook->students->len; i++) {
        Student *student = gradebook_student(gradebook, i);
        for (size_t j = 0; j < gradebook->exercise_count; j++) {
            const Override *entry = find_entry(overrides, student->name, j);
            if (entry && node_optional(entry->node, "points"))
                set_mark(&student->marks[j], entry);
        }
    }
}

bool overrides_check_files(const Overrides *overrides, const Gradebook *gradebook, GError **error)
{
    for (guint i = 0; i < gradebook->students->len; i++) {
        const Student *student = gradebook_student(gradebook, i);
        for (size_t j = 0; j < gradebook->exercise_count; j++) {
            const Override *entry = find_entry(overrides, student->name, j);
            const char *note = student->marks[j].note ? student->marks[j].note : "";
            for (char **name = entry ? entry->graded->files : NULL; name && *name; name++) {
                g_autofree char *expected =
                    file_of(entry, *name) ? g_strdup_printf(CHOSEN_BY_STAFF, file_of(entry, *name), *name)
                                          : NULL;
                if (expected && !strstr(note, expected))
                    node_fail(entry->node,
                              "merging judges nothing, so give this file to each `grade --shard` too");
            }
        }
    }
    return !overrides->document || document_ok(overrides->document, error);
}
