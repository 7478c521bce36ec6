// What a student is told: as a text file, or as Gradescope's results.json.
#include "class/outputs.h"

#include "class/results.h"
#include "report/report.h"

void feedback_add_parts(Text *text, const Mark *mark, bool for_staff)
{
    enum { SCORE_WIDTH = 18 };
    for (guint i = 0; mark->parts && i < mark->parts->len; i++) {
        const MarkPart *part = &g_array_index(mark->parts, MarkPart, i);
        g_autofree char *score = mark_part_score(part);
        text_addf(text, STYLE_STRONG, "%*s  ", SCORE_WIDTH, *score ? score : "failed");
        const char *reason = for_staff && part->detail ? part->detail : part->reason;
        text_paragraphf(text, STYLE_PLAIN, "%s%s%s", part->name, reason ? ": " : "", reason ? reason : "");
    }
    text_gap(text);
}

static void explain_mark(Text *text, const MarksFolder *output, const Gradebook *gradebook,
                         const GradedExercise *exercise, const Mark *mark)
{
    if (mark->status == MARK_UNGRADED)
        text_paragraph(text, STYLE_PLAIN,
                       "This could not be graded automatically, and is flagged for the course's staff. That "
                       "is not a zero.");
    g_autofree char *by_staff = mark->override_reason ? mark_explanation(mark) : NULL;
    if (by_staff)
        text_paragraphf(text, STYLE_PLAIN, "%s\nWhat follows is from the automatic grading.", by_staff);
    else if (mark->status == MARK_PARTIAL && !exercise->part_marks)
        text_paragraph(text, STYLE_PLAIN,
                       "Partial credit: the results were right in some order of the threads, but the program "
                       "still races.");
    if (mark->starter)
        text_paragraph(text, STYLE_PLAIN,
                       "This file is the starter: apart from comments and spacing, nothing was changed.");
    if (mark->note)
        text_paragraph(text, STYLE_PLAIN, mark->note);
    if (mark->parts)
        feedback_add_parts(text, mark, false);
    g_autoptr(Verdict) verdict = marks_folder_get_verdict(output->path, mark->record);
    if (!verdict || verdict_has_hidden_seed(verdict, gradebook)) {
        text_paragraph(text, STYLE_PLAIN, mark->reason ? mark->reason : "");
        return;
    }
    text_gap(text);
    if (mark->parts)
        text_add(text, STYLE_HEADING, "The verdict on the open cases\n");
    report_verdict(text, verdict);
    text_gap(text);
    text_paragraphf(text, STYLE_FAINT, "To judge it again: warpbook run %s --seed %u", verdict->exercise,
                    verdict->seed);
    text_paragraphf(text, STYLE_FAINT, "SHA-256 of the file: %s",
                    verdict->source_hash ? verdict->source_hash : "unknown");
}

static void add_score(Text *text, bool graded, double points, double possible)
{
    if (graded)
        text_addf(text, STYLE_PLAIN, "%s of %s\n", points_of(points).text, points_of(possible).text);
    else
        text_add(text, STYLE_PLAIN, "not graded yet\n");
}

char *feedback_render(const MarksFolder *output, const Gradebook *gradebook, const Student *student)
{
    g_autoptr(Text) text = text_new(FEEDBACK_WIDTH, false);
    g_autofree char *name = text_visible(student->name);
    text_addf(text, STYLE_HEADING, "%s\n%s%s\nTotal: ", gradebook->title, name,
              student->late ? " (handed in late)" : "");
    double total = 0;
    bool complete = student_total(gradebook, student, &total);
    add_score(text, complete, total, gradebook_possible(gradebook));
    for (size_t i = 0; i < gradebook->exercise_count; i++) {
        const GradedExercise *exercise = &gradebook->exercises[i];
        const Mark *mark = &student->marks[i];
        text_gap(text);
        text_repeat(text, STYLE_FAINT, "=", FEEDBACK_WIDTH);
        text_addf(text, STYLE_HEADING, "\n%s (%s): ", exercise->id, exercise->title);
        add_score(text, mark->status != MARK_UNGRADED, mark->points, exercise->points);
        text_gap(text);
        explain_mark(text, output, gradebook, exercise, mark);
    }
    return text_to_string(text, false);
}

static json_t *gradescope_test(const MarksFolder *output, const Gradebook *gradebook, size_t index)
{
    const GradedExercise *exercise = &gradebook->exercises[index];
    const Mark *mark = &gradebook_student(gradebook, 0)->marks[index];
    g_autoptr(Text) text = text_new(FEEDBACK_WIDTH, false);
    explain_mark(text, output, gradebook, exercise, mark);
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
        json_array_append_new(tests, gradescope_test(output, gradebook, i));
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
