// One student's marks as Gradescope's results.json.
#include "class/outputs.h"
#include "class/results.h"

static json_t *test_json(const MarksFolder *output, const Gradebook *gradebook, size_t index)
{
    const GradedExercise *exercise = &gradebook->exercises[index];
    const Mark *mark = &gradebook_student(gradebook, 0)->marks[index];
    g_autoptr(Text) text = text_new(FEEDBACK_WIDTH, false);
    feedback_explain(text, output, gradebook, mark);
    g_autofree char *feedback = text_to_string(text, false);
    g_autofree char *number = g_strdup_printf("%zu", index + 1);
    bool graded = mark->status != MARK_UNGRADED;
    // A test with no score is the nearest that Gradescope has to an empty cell.
    return json_pack("{ss++ ss so* so ss ss s{ss ss sb}}", "name", exercise->id,
                     graded ? ": " : " (NOT GRADED: for staff to review): ", exercise->title, "number",
                     number, "score", graded ? points_json(mark->points) : NULL, "max_score",
                     points_json(exercise->points), "status", mark->status == MARK_PASS ? "passed" : "failed",
                     "output", feedback, "extra_data", "exercise", exercise->id, "status",
                     mark_status_names[mark->status], "review", mark->review);
}

json_t *gradescope_results(const MarksFolder *output, const Gradebook *gradebook, const char *visibility)
{
    const Student *student = gradebook_student(gradebook, 0);
    json_t *tests = json_array();
    for (size_t i = 0; i < gradebook->exercise_count; i++)
        json_array_append_new(tests, test_json(output, gradebook, i));
    double total = 0;
    bool complete = student_total(gradebook, student, &total);
    // Gradescope needs a total unless every test has a score, so an incomplete total is given too.
    // The default formats are read as HTML, which would hide a launch's <<<...>>>.
    return json_pack("{so ss+ ss ss ss ss ss so}", "score", points_json(total), "output", gradebook->title,
                     complete ? ""
                              : "\nPart of this could not be graded automatically, so the score is not "
                                "final. Tell the course's staff.",
                     "output_format", "text", "test_output_format", "text", "test_name_format", "text",
                     "visibility", visibility, "stdout_visibility", "hidden", "tests", tests);
}
