// What only Moodle's worksheet has: who was late, and a column for comments.
#include "class/sheet/layout.h"

#include "report/text.h"

#define COMMENT_START "Warpbook: "

// The status is like "Submitted for grading - 2 hours 5 mins late - Graded", in the teacher's language.
char *sheet_lateness(const Sheet *sheet, const CsvRow *row)
{
    static const char pattern[] = "(\\d[^-]*?)'? (?:late|später|tard|laat|atrasado)(?![a-z])";
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *amount =
        g_regex_match(regex, csv_text(row, sheet->status), 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return amount ? g_utf8_make_valid(amount, -1) : NULL;
}

// Moodle shows a comment as HTML. Entities also keep it right in a sheet that is not UTF-8.
static void append_html(GString *html, const char *text)
{
    g_autofree char *visible = text_visible(text);
    for (const char *at = visible; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (letter > '~' || strchr("<>&|", (int)letter))
            g_string_append_printf(html, "&#%u;", letter);
        else
            g_string_append_c(html, *at);
    }
}

static void append_line(GString *html, const char *name, const char *score, const char *reason)
{
    g_autofree char *line =
        g_strconcat(name, ": ", score, *score && reason && *reason ? ". " : "", reason, NULL);
    g_string_append(html, "<br>");
    append_html(html, line);
}

static void append_mark(GString *html, const GradedExercise *exercise, const Mark *mark)
{
    g_autofree char *score =
        g_strdup_printf("%s of %s", points_of(mark->points).text, points_of(exercise->points).text);
    g_autofree char *explanation = mark_explanation(mark);
    append_line(html, exercise->id, score, explanation);
    for (guint i = 0; mark->parts && !mark->override_reason && i < mark->parts->len; i++) {
        const MarkPart *part = &g_array_index(mark->parts, MarkPart, i);
        g_autofree char *part_score = mark_part_score(part);
        if (part->reason)
            append_line(html, part->name, part_score, part->reason);
    }
}

char *sheet_comment(const Sheet *sheet, const CsvRow *row, const Gradebook *gradebook, const Student *student)
{
    const char *present = csv_text(row, sheet->comments);
    double total = 0;
    if (sheet->comments == NO_COLUMN || (*present && !g_str_has_prefix(present, COMMENT_START)) ||
        !student_total(gradebook, student, &total))
        return NULL;
    g_autoptr(GString) html = g_string_new(COMMENT_START);
    g_string_append_printf(html, "%s of %s", points_of(total).text,
                           points_of(gradebook_possible(gradebook)).text);
    for (size_t i = 0; i < gradebook->exercise_count; i++)
        append_mark(html, &gradebook->exercises[i], &student->marks[i]);
    return csv_quote(html->str);
}
