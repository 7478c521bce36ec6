#include "book/assignment.h"

#include "book/document.h"
#include "book/error.h"

#include <math.h>

enum { POINTS_LIMIT = 1000000 };

const AssignedExercise *assignment_find(const Assignment *assignment, const Exercise *exercise)
{
    for (size_t i = 0; i < assignment->exercise_count; i++)
        if (assignment->exercises[i].exercise == exercise)
            return &assignment->exercises[i];
    return NULL;
}

static void read_part_marks(AssignedExercise *assigned, const Node *entry)
{
    const Node *marks = node_optional(entry, "marks"), *points = node_optional(entry, "points");
    if (!marks)
        return;
    assigned->marks = part_marks_read(marks, assigned->exercise);
    if (points && fabs(assigned->points - assigned->marks->total) > 1e-6)
        node_fail(points, "the parts under 'marks' add up to %g", assigned->marks->total);
    if (assigned->marks->total > POINTS_LIMIT)
        node_fail(marks, "more than the limit of %d points", POINTS_LIMIT);
    node_fail(node_optional(entry, "partial"), "with 'marks', give its 'race_deduction' instead");
    assigned->points = assigned->marks->total;
}

// entry = id | {id, points, partial} | {id, marks}
static void add_entry(Assignment *assignment, const Node *entry, Book *book)
{
    const Node *id = entry;
    if (entry->type != NODE_TEXT && node_is_map(entry, KEYS("id", "points", "partial", "marks")))
        id = node_required(entry, "id");
    g_autoptr(GError) unknown = NULL;
    const Exercise *exercise = book_find_or_adopt(book, node_line(id, ""), &unknown);
    if (!exercise) {
        node_fail(id, "%s", unknown->message);
        return;
    }
    if (assignment_find(assignment, exercise))
        node_fail(id, "'%s' is listed twice", exercise->id);

    const Node *points = node_optional(entry, "points");
    const Node *partial = node_optional(entry, "partial");
    AssignedExercise added = {exercise, node_amount(points, 1), node_amount(partial, 0), NULL};
    read_part_marks(&added, entry);
    if (added.points > POINTS_LIMIT)
        node_fail(points, "more than the limit of %d", POINTS_LIMIT);
    if (added.partial > added.points)
        node_fail(partial, "more than the exercise's %g points", added.points);
    assignment->exercises[assignment->exercise_count++] = added;
}

Assignment *assignment_load(const char *path, Book *book, GError **error)
{
    g_autoptr(Document) document = document_load(path, error);
    if (!document)
        return NULL;
    const Node *root = document->root;
    node_is_map(root, KEYS("format", "title", "hints", "solutions", "exercises"));
    g_autoptr(Assignment) assignment = g_new0(Assignment, 1);
    assignment->path = g_strdup(path);
    assignment->title = g_strdup(node_line(node_optional(root, "title"), "Assignment"));
    assignment->hints = node_boolean(node_optional(root, "hints"), true);
    assignment->solutions = node_boolean(node_optional(root, "solutions"), false);

    const Node *entries = node_required(root, "exercises");
    assignment->exercises = g_new0(AssignedExercise, node_length(entries));
    for (size_t i = 0; i < node_length(entries) && !document->mistake; i++)
        add_entry(assignment, node_item(entries, i), book);
    return document_ok(document, error) ? g_steal_pointer(&assignment) : NULL;
}

Assignment *assignment_of_book(const Book *book)
{
    Assignment *assignment = g_new(Assignment, 1);
    *assignment = (Assignment){.title = g_strdup(book->title),
                               .hints = true,
                               .exercises = g_new(AssignedExercise, book->exercises->len)};
    for (guint i = 0; i < book->exercises->len; i++)
        assignment->exercises[assignment->exercise_count++] =
            (AssignedExercise){book->exercises->pdata[i], .points = 1};
    return assignment;
}

bool assignment_check_marks(const Assignment *assignment, GError **error)
{
    for (size_t i = 0; i < assignment->exercise_count; i++) {
        const AssignedExercise *assigned = &assignment->exercises[i];
        g_autofree char *objection =
            assigned->marks ? part_marks_objection(assigned->marks, assigned->exercise) : NULL;
        if (objection)
            return book_fail(error, "%s:%d: marks: %s", assignment->path, assigned->marks->line, objection);
    }
    return true;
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
    for (size_t i = 0; i < assignment->exercise_count; i++)
        part_marks_free(assignment->exercises[i].marks);
    g_free(assignment->path);
    g_free(assignment->title);
    g_free(assignment->exercises);
    g_free(assignment);
}
