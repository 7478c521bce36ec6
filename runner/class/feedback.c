#include "class/outputs.h"

#include "report/report.h"

void feedback_explain(Text *text, const MarksFolder *output, const Gradebook *gradebook, const Mark *mark)
{
    if (mark->status == MARK_UNGRADED)
        text_paragraph(text, STYLE_PLAIN,
                       "This could not be graded automatically, and is flagged for the course's staff. That "
                       "is not a zero.");
    if (mark->status == MARK_PARTIAL)
        text_paragraph(text, STYLE_PLAIN,
                       "Partial credit: the results were right, but the program still races.");
    if (mark->starter)
        text_paragraph(text, STYLE_PLAIN,
                       "This file is the starter: apart from comments and spacing, nothing was changed.");
    if (mark->note)
        text_paragraph(text, STYLE_PLAIN, mark->note);
    g_autoptr(Verdict) verdict = marks_folder_get_verdict(output->path, mark->record);
    if (!verdict || verdict_has_hidden_seed(verdict, gradebook)) {
        text_paragraph(text, STYLE_PLAIN, mark->reason ? mark->reason : "");
        return;
    }
    text_gap(text);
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
        feedback_explain(text, output, gradebook, mark);
    }
    return text_to_string(text, false);
}
