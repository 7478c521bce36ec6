#include "book/assignment.h"

#include "book/document.h"

enum { POINTS_LIMIT = 1000000 };

const AssignedExercise *assignment_find(const Assignment *assignment, const Exercise *exercise)
{
    for (size_t i = 0; i < assignment->exercise_count; i++)
        if (assignment->exercises[i].exercise == exercise)
            return &assignment->exercises[i];
    return NULL;
}

// entry = id | {id, points, partial}
static void add_entry(Assignment *assignment, const Node *entry, const Book *book)
{
    const Node *id = entry;
    if (entry->type != NODE_TEXT && node_is_map(entry, KEYS("id", "points", "partial")))
        id = node_required(entry, "id");
    g_autoptr(GError) unknown = NULL;
    const Exercise *exercise = book_find(book, node_line(id, ""), &unknown);
    if (!exercise) {
        node_fail(id, "%s", unknown->message);
        return;
    }
    if (assignment_find(assignment, exercise))
        node_fail(id, "'%s' is listed twice", exercise->id);

    const Node *points = node_optional(entry, "points");
    const Node *partial = node_optional(entry, "partial");
    AssignedExercise added = {exercise, node_amount(points, 1), node_amount(partial, 0)};
    if (added.points > POINTS_LIMIT)
        node_fail(points, "more than the limit of %d", POINTS_LIMIT);
    if (added.partial > added.points)
        node_fail(partial, "more than the exercise's %g points", added.points);
    assignment->exercises[assignment->exercise_count++] = added;
}

Assignment *assignment_load(const char *path, const Book *book, GError **error)
{
    g_autoptr(Document) document = document_load(path, error);
    if (!document)
        return NULL;
    const Node *root = document->root;
    node_is_map(root, KEYS("format", "title", "hints", "solutions", "exercises"));
    g_autoptr(Assignment) assignment = g_new0(Assignment, 1);
    assignment->title = g_strdup(node_line(node_optional(root, "title"), "Assignment"));
    assignment->hints = node_boolean(node_optional(root, "hints"), true);
    assignment->solutions = node_boolean(node_optional(root, "solutions"), false);

    const Node *entries = node_required(root, "exercises");
    assignment->exercises = g_new0(AssignedExercise, node_length(entries));
    for (size_t i = 0; i < node_length(entries) && !document->mistake; i++)
        add_entry(assignment, node_item(entries, i), book);
    return document_ok(document, error) ? g_steal_pointer(&assignment) : NULL;
}

char *assignment_path_for(const Book *book, const char *given)
{
    if (given)
        return g_strdup(given);
    g_autofree char *bundled = g_build_filename(book->root, "assignment.yaml", NULL);
    return g_file_test(bundled, G_FILE_TEST_EXISTS) ? g_steal_pointer(&bundled) : NULL;
}

void assignment_free(Assignment *assignment)
{
    if (!assignment)
        return;
    g_free(assignment->title);
    g_free(assignment->exercises);
    g_free(assignment);
}
