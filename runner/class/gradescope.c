// One student's marks as Gradescope's results.json.
#include "class/outputs.h"
#include "class/results.h"

static json_t *test_json(const Ledger *ledger, const Task *task, const Mark *mark, size_t index)
{
    g_autoptr(Text) text = text_new(FEEDBACK_WIDTH, false);
    feedback_explain(text, ledger, mark);
    g_autofree char *output = text_to_string(text, false);
    g_autofree char *number = g_strdup_printf("%zu", index + 1);
    bool graded = mark->status != MARK_UNGRADED;
    // A test with no score is the nearest that Gradescope has to an empty cell.
    return json_pack("{ss++ ss so* so ss ss s{ss ss sb}}", "name", task->id,
                     graded ? ": " : " (NOT GRADED: for staff to review): ", task->title, "number", number,
                     "score", graded ? points_json(mark->points) : NULL, "max_score",
                     points_json(task->points), "status", mark->status == MARK_PASS ? "passed" : "failed",
                     "output", output, "extra_data", "exercise", task->id, "status",
                     mark_status_names[mark->status], "review", mark->review);
}

json_t *gradescope_results(const Ledger *ledger, const Gradebook *gradebook, const char *visibility)
{
    const Student *student = gradebook_student(gradebook, 0);
    json_t *tests = json_array();
    for (size_t i = 0; i < gradebook->task_count; i++)
        json_array_append_new(tests, test_json(ledger, &gradebook->tasks[i], &student->marks[i], i));
    double total = 0;
    bool complete = student_total(gradebook, student, &total);
    // The default formats are read as HTML, which would swallow a launch's <<<...>>>.
    return json_pack("{so* ss+ ss ss ss ss ss so}", "score", complete ? points_json(total) : NULL, "output",
                     gradebook->title,
                     complete ? ""
                              : "\nPart of this could not be graded automatically, so the score is not "
                                "final. Tell the course's staff.",
                     "output_format", "text", "test_output_format", "text", "test_name_format", "text",
                     "visibility", visibility, "stdout_visibility", "hidden", "tests", tests);
}
