#include "class/outputs.h"

#include "class/intake/file_names.h"
#include "class/options.h"
#include "class/results.h"
#include "class/review.h"
#include "class/sheet/csv.h"

enum { MAX_FILE_NAME = 200 };

static void write_cell(FILE *file, const char *text, char end)
{
    g_autofree char *visible = text_visible(text);
    g_autofree char *cell = csv_quote(visible);
    (void)fprintf(file, "%s%c", cell, end);
}

static bool is_anyone_late(const Gradebook *gradebook)
{
    for (guint i = 0; i < gradebook->students->len; i++)
        if (gradebook_student(gradebook, i)->late)
            return true;
    return false;
}

static void write_grades(FILE *file, const void *data)
{
    const Gradebook *gradebook = data;
    write_cell(file, "student", ',');
    for (size_t i = 0; i < gradebook->exercise_count; i++)
        write_cell(file, gradebook->exercises[i].id, ',');
    bool has_late = is_anyone_late(gradebook);
    write_cell(file, "total", has_late ? ',' : '\n');
    if (has_late)
        write_cell(file, "late", '\n');
    for (guint i = 0; i < gradebook->students->len; i++) {
        const Student *student = gradebook_student(gradebook, i);
        write_cell(file, student->name, ',');
        for (const Mark *mark = student->marks; mark < student->marks + gradebook->exercise_count; mark++)
            write_cell(file, mark->status == MARK_UNGRADED ? "" : points_of(mark->points).text, ',');
        double total = 0;
        bool complete = student_total(gradebook, student, &total);
        write_cell(file, complete ? points_of(total).text : "", has_late ? ',' : '\n');
        if (has_late)
            write_cell(file, student->late_by ? student->late_by : student->late ? "yes" : "", '\n');
    }
}

static void write_review(FILE *file, const char *student, const char *exercise, const char *status,
                         const char *reason)
{
    write_cell(file, student, ',');
    write_cell(file, exercise, ',');
    write_cell(file, status, ',');
    write_cell(file, reason, '\n');
}

static void write_reviews(FILE *file, const void *data)
{
    const GArray *rows = data;
    write_review(file, "student", "exercise", "status", "reason");
    for (guint i = 0; i < rows->len; i++) {
        const ReviewRow *row = &g_array_index(rows, ReviewRow, i);
        write_review(file, row->student, row->exercise, row->status, row->reason);
    }
}

static void write_results(FILE *file, const void *gradebook)
{
    results_write(file, gradebook);
}

static void write_junit(FILE *file, const void *gradebook)
{
    junit_write(file, gradebook);
}

// A name that is safe on any system, and distinct from those `taken` even where case is ignored.
static char *safe_name(const Student *student, GHashTable *taken)
{
    GString *stem = g_string_new(NULL);
    for (const char *at = student->name; *at && stem->len < MAX_FILE_NAME; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        bool safe = g_unichar_isprint(letter) &&
                    !(letter < 128 && strchr(stem->len ? "/\\:*?\"<>|" : "/\\:*?\"<>|.-", (int)letter));
        g_string_append_unichar(stem, safe ? letter : '_');
    }
    gsize length = stem->len;
    for (int copy = 2; !g_hash_table_add(taken, g_utf8_casefold(stem->str, -1)); copy++)
        g_string_append_printf(g_string_truncate(stem, length), " (%d)", copy);
    return g_string_free(stem, false);
}

static bool write_text(const MarksFolder *output, const char *name, const char *text, GError **error)
{
    return text && marks_folder_write_bytes(output, name, text, strlen(text), error);
}

// For JPlag and MOSS, which read one folder for each student.
static bool write_sources(const MarksFolder *output, const GradedExercise *exercise, const Mark *mark,
                          const char *student, GError **error)
{
    g_autoptr(Verdict) verdict =
        mark->code_hash ? marks_folder_get_verdict(output->path, mark->record) : NULL;
    for (char **file = exercise->files; verdict && *file; file++) {
        const char *text = verdict_source(verdict, *file);
        g_autofree char *name =
            g_build_filename(MARKS_SOURCES, exercise->id, student, file_base_name(*file), NULL);
        if (text && !write_text(output, name, text, error))
            return false;
    }
    return true;
}

static bool write_students(const MarksFolder *output, const Gradebook *gradebook, GError **error)
{
    marks_folder_remove(output, "feedback");
    marks_folder_remove(output, MARKS_SOURCES);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < gradebook->students->len; i++) {
        const Student *student = gradebook_student(gradebook, i);
        g_autofree char *name = safe_name(student, taken);
        g_autofree char *path = g_strdup_printf("feedback/%s.txt", name);
        g_autofree char *text = feedback_render(output, gradebook, student);
        if (!write_text(output, path, text, error))
            return false;
        for (size_t j = 0; j < gradebook->exercise_count; j++)
            if (!write_sources(output, &gradebook->exercises[j], &student->marks[j], name, error))
                return false;
    }
    return true;
}

static bool write_page(const MarksFolder *output, const Gradebook *gradebook, GError **error)
{
    g_autofree char *page = class_page_render(output, gradebook, error);
    return write_text(output, "index.html", page, error);
}

static bool write_gradescope(const MarksFolder *output, const Gradebook *gradebook, const char *visibility,
                             GError **error)
{
    json_t *json = gradescope_results(output, gradebook, visibility);
    g_autofree char *text = json_dumps(json, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    json_decref(json);
    return write_text(output, "gradescope.json", text, error);
}

G_GNUC_PRINTF(1, 2) static void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *visible = text_visible(line);
    puts(visible);
}

static void summarise(const MarksFolder *output, const Gradebook *gradebook, const FilledSheet *filled,
                      const GArray *reviews)
{
    g_autoptr(GString) counts = g_string_new(NULL);
    for (int i = 1; i <= MARK_STATUSES; i++) {
        MarkStatus status = i % MARK_STATUSES; // the ungraded last
        size_t count = gradebook_count(gradebook, status);
        if (count > 0)
            g_string_append_printf(counts, "%s %zu %s", counts->len ? "," : ":", count,
                                   mark_status_names[status]);
    }
    guint students = gradebook->students->len;
    say("%u student%s, %zu exercise%s%s.", students, students == 1 ? "" : "s", gradebook->exercise_count,
        gradebook->exercise_count == 1 ? "" : "s", counts->str);
    for (guint i = 0; i < reviews->len; i++) {
        const ReviewRow *row = &g_array_index(reviews, ReviewRow, i);
        const char *subject = *row->student ? row->student : *row->exercise ? row->exercise : "for the class";
        if (row->in_summary)
            say("%c%s %s: %s", g_ascii_toupper(row->status[0]), row->status + 1, subject, row->reason);
    }
    say("Marks:  %s/grades.csv", output->path);
    if (filled->bytes)
        say("Sheet:  %s/sheet.csv (%s)", output->path, filled->summary->str);
    say("Page:   %s/index.html", output->path);
    if (reviews->len > 0)
        say("Review: %s/review.csv (%u to look at)", output->path, reviews->len);
}

// The instructor may have entered marks in the sheet.csv that is about to be replaced.
static FilledSheet fill_sheet(const MarksFolder *output, const Gradebook *gradebook, const Sheet *sheet)
{
    g_autofree char *path = g_build_filename(output->path, "sheet.csv", NULL);
    g_autoptr(Sheet) earlier = sheet_load(path, sheet_options.column, gradebook->title, NULL);
    return sheet_fill(sheet, earlier, gradebook);
}

bool outputs_write(const MarksFolder *output, Gradebook *gradebook, const Sheet *sheet,
                   const char *gradescope, GError **error)
{
    if (sheet)
        sheet_note_lateness(sheet, gradebook);
    g_auto(FilledSheet) filled = sheet ? fill_sheet(output, gradebook, sheet) : (FilledSheet){0};
    g_autoptr(GArray) reviews = review_rows(gradebook, &filled);
    bool written = marks_folder_write(output, RESULTS_FILE, write_results, gradebook, error) &&
                   marks_folder_write(output, "grades.csv", write_grades, gradebook, error) &&
                   marks_folder_write(output, "review.csv", write_reviews, reviews, error) &&
                   marks_folder_write(output, "junit.xml", write_junit, gradebook, error) &&
                   (!sheet || write_text(output, "sheet.csv", filled.bytes->str, error)) &&
                   (!gradescope || write_gradescope(output, gradebook, gradescope, error)) &&
                   write_students(output, gradebook, error) && write_page(output, gradebook, error);
    if (!written)
        return false;
    marks_folder_finish(output);
    summarise(output, gradebook, &filled, reviews);
    if (!sheet && marks_folder_has(output, "sheet.csv"))
        say("Its sheet.csv is from an earlier run; give --sheet to fill it in again.");
    return true;
}
