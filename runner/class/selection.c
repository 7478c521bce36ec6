#include "class/selection.h"

#include "book/assignment.h"
#include "book/error.h"

static bool choose(GArray *chosen, const Book *book, const Assignment *assignment, const char *id,
                   GError **error)
{
    const Exercise *exercise = book_find(book, id, error);
    if (!exercise)
        return false;
    const AssignedExercise *assigned =
        assignment ? assignment_find(assignment, exercise) : &(AssignedExercise){exercise, 1, 0};
    if (!assigned)
        return book_fail(error, "the exercise '%s' is not part of the assignment", id);
    for (guint i = 0; i < chosen->len; i++)
        if (g_array_index(chosen, AssignedExercise, i).exercise == exercise)
            return true;
    g_array_append_vals(chosen, assigned, 1);
    return true;
}

Gradebook *gradebook_for(const Book *book, const char *assignment_path, char *const *ids, GError **error)
{
    g_autoptr(Assignment) assignment = assignment_path ? assignment_load(assignment_path, book, error) : NULL;
    if (assignment_path && !assignment)
        return NULL;
    g_autoptr(GArray) chosen = g_array_new(false, false, sizeof(AssignedExercise));
    for (char *const *id = ids; id && *id; id++)
        if (!choose(chosen, book, assignment, *id, error))
            return NULL;
    if (!ids && assignment)
        g_array_append_vals(chosen, assignment->exercises, (guint)assignment->exercise_count);
    for (guint i = 0; !ids && !assignment && i < book->exercises->len; i++)
        choose(chosen, book, NULL, ((const Exercise *)book->exercises->pdata[i])->id, NULL);

    Gradebook *gradebook = gradebook_new(assignment ? assignment->title : book->title, chosen->len);
    for (guint i = 0; i < chosen->len; i++) {
        const AssignedExercise *assigned = &g_array_index(chosen, AssignedExercise, i);
        const Exercise *exercise = assigned->exercise;
        gradebook->exercises[i] =
            (GradedExercise){g_strdup(exercise->id), g_strdup(exercise->title), g_strdup(exercise->file),
                             assigned->points, assigned->partial};
    }
    return gradebook;
}
