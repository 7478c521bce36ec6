#include "class/review.h"

#include "class/copies.h"

enum { MAX_IGNORED_IN_SUMMARY = 10 };

static void add_row(GArray *rows, ReviewRow row)
{
    g_array_append_val(rows, row);
}

static void add_flagged_marks(GArray *rows, const Gradebook *gradebook, const Student *student)
{
    for (size_t i = 0; i < gradebook->exercise_count; i++) {
        const Mark *mark = &student->marks[i];
        if (mark->review)
            add_row(rows, (ReviewRow){student->name, gradebook->exercises[i].id,
                                      mark_status_names[mark->status], mark_explanation(mark), false});
        char *suspicion = copies_suspicion(gradebook, student, i);
        if (suspicion)
            add_row(rows, (ReviewRow){student->name, gradebook->exercises[i].id, "copy", suspicion, false});
    }
    if (student->late)
        add_row(rows, (ReviewRow){student->name, "", "late",
                                  g_strdup_printf("Handed in %s%slate. No points were taken off.",
                                                  student->late_by ? student->late_by : "",
                                                  student->late_by ? " " : ""),
                                  false});
}

// Whether several students failed that exercise, and nobody earned anything.
static bool all_failed(const Gradebook *gradebook, size_t exercise)
{
    guint failed = 0;
    for (guint i = 0; i < gradebook->students->len; i++) {
        const Mark *mark = &gradebook_student(gradebook, i)->marks[exercise];
        if (mark->status == MARK_PASS || mark->status == MARK_PARTIAL)
            return false;
        failed += mark->status == MARK_FAIL && !mark->review;
    }
    return failed > 1;
}

static bool nothing_was_found(const Gradebook *gradebook)
{
    size_t missing = gradebook_count(gradebook, MARK_MISSING);
    return gradebook->students->len > 1 && missing == gradebook->students->len * gradebook->exercise_count;
}

static void add_class_zeros(GArray *rows, const Gradebook *gradebook)
{
    if (nothing_was_found(gradebook))
        add_row(rows, (ReviewRow){"", "", "all-zero",
                                  g_strdup("No student handed in a file for any exercise. Check that the "
                                           "submissions belong to this assignment."),
                                  true});
    for (size_t i = 0; i < gradebook->exercise_count; i++)
        if (all_failed(gradebook, i))
            add_row(rows, (ReviewRow){"", gradebook->exercises[i].id, "all-zero",
                                      g_strdup("No student earned any points. Check that the class was given "
                                               "this version of the exercise."),
                                      true});
}

static void add_sheet_rows(GArray *rows, const FilledSheet *filled)
{
    for (guint i = 0; i < filled->unplaced->len; i++)
        add_row(rows,
                (ReviewRow){((const Student *)filled->unplaced->pdata[i])->name, "", "unplaced",
                            g_strdup("No row of the sheet is this student's alone; enter the total by hand."),
                            true});
    for (guint i = 0; i < filled->changes->len; i++) {
        const SheetChange *change = &g_array_index(filled->changes, SheetChange, i);
        add_row(rows, (ReviewRow){change->student, "", "changed", g_strdup(change->description), true});
    }
}

static void row_clear(ReviewRow *row)
{
    g_free(row->reason);
}

GArray *review_rows(const Gradebook *gradebook, const FilledSheet *filled)
{
    GArray *rows = g_array_new(false, false, sizeof(ReviewRow));
    g_array_set_clear_func(rows, (GDestroyNotify)row_clear);
    if (gradebook->shard.count == 1)
        add_class_zeros(rows, gradebook);
    for (guint i = 0; i < gradebook->students->len; i++)
        add_flagged_marks(rows, gradebook, gradebook_student(gradebook, i));
    if (filled->bytes)
        add_sheet_rows(rows, filled);
    for (guint i = 0; i < gradebook->ignored->len; i++)
        add_row(rows, (ReviewRow){gradebook->ignored->pdata[i], "", "ignored",
                                  g_strdup("This is not a submission in any known form, or it is an unpacked "
                                           "copy of one."),
                                  i < MAX_IGNORED_IN_SUMMARY});
    return rows;
}
