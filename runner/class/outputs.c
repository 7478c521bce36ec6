#include "class/outputs.h"

#include "class/csv.h"
#include "class/results.h"

enum { MAX_FILE_NAME = 200, MAX_IGNORED_SHOWN = 10 };

typedef struct {
    const Gradebook *gradebook;
    const GPtrArray *unplaced; // or NULL
} Reviews;

static void write_cell(FILE *file, const char *text, char end)
{
    g_autofree char *visible = text_visible(text);
    g_autofree char *cell = csv_quote(visible);
    (void)fprintf(file, "%s%c", cell, end);
}

static void write_grades(FILE *file, const void *data)
{
    const Gradebook *gradebook = data;
    write_cell(file, "student", ',');
    for (size_t i = 0; i < gradebook->task_count; i++)
        write_cell(file, gradebook->tasks[i].id, ',');
    write_cell(file, "total", '\n');
    for (guint i = 0; i < gradebook->students->len; i++) {
        const Student *student = gradebook_student(gradebook, i);
        write_cell(file, student->name, ',');
        for (const Mark *mark = student->marks; mark < student->marks + gradebook->task_count; mark++)
            write_cell(file, mark->status == MARK_UNGRADED ? "" : points_of(mark->points).text, ',');
        double total = 0;
        bool complete = student_total(gradebook, student, &total);
        write_cell(file, complete ? points_of(total).text : "", '\n');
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
    const Reviews *reviews = data;
    const Gradebook *gradebook = reviews->gradebook;
    write_review(file, "student", "exercise", "status", "reason");
    for (guint i = 0; i < gradebook->students->len; i++) {
        const Student *student = gradebook_student(gradebook, i);
        for (size_t j = 0; j < gradebook->task_count; j++) {
            const Mark *mark = &student->marks[j];
            g_autofree char *reason = mark_explanation(mark);
            if (mark->review)
                write_review(file, student->name, gradebook->tasks[j].id, mark_status_names[mark->status],
                             reason);
        }
    }
    for (guint i = 0; reviews->unplaced && i < reviews->unplaced->len; i++)
        write_review(file, ((const Student *)reviews->unplaced->pdata[i])->name, "", "unplaced",
                     "No row of the sheet is this student's alone; enter the total by hand.");
    for (guint i = 0; i < gradebook->ignored->len; i++)
        write_review(file, gradebook->ignored->pdata[i], "", "ignored",
                     "This is not a submission in any known form.");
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
static char *feedback_name(const Student *student, GHashTable *taken)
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
    return g_string_free(g_string_append(g_string_prepend(stem, "feedback/"), ".txt"), false);
}

static bool write_text(const Ledger *ledger, const char *name, const char *text, GError **error)
{
    return text && ledger_write_bytes(ledger, name, text, strlen(text), error);
}

static bool write_feedback(const Ledger *ledger, const Gradebook *gradebook, GError **error)
{
    ledger_remove(ledger, "feedback");
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < gradebook->students->len; i++) {
        g_autofree char *name = feedback_name(gradebook_student(gradebook, i), taken);
        g_autofree char *text = feedback_render(ledger, gradebook, gradebook_student(gradebook, i));
        if (!write_text(ledger, name, text, error))
            return false;
    }
    return true;
}

static bool write_page(const Ledger *ledger, const Gradebook *gradebook, GError **error)
{
    g_autofree char *page = class_page_render(ledger, gradebook, error);
    return write_text(ledger, "index.html", page, error);
}

static bool write_gradescope(const Ledger *ledger, const Gradebook *gradebook, const char *visibility,
                             GError **error)
{
    json_t *json = gradescope_results(ledger, gradebook, visibility);
    g_autofree char *text = json_dumps(json, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    json_decref(json);
    return write_text(ledger, "gradescope.json", text, error);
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

static void summarise(const Ledger *ledger, const Gradebook *gradebook, const FilledSheet *filled)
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
    say("%u student%s, %zu exercise%s%s.", students, students == 1 ? "" : "s", gradebook->task_count,
        gradebook->task_count == 1 ? "" : "s", counts->str);
    for (guint i = 0; i < MIN(gradebook->ignored->len, MAX_IGNORED_SHOWN); i++)
        say("Ignored %s: it is not a submission in any known form.", (char *)gradebook->ignored->pdata[i]);
    for (guint i = 0; filled->bytes && i < filled->unplaced->len; i++)
        say("No row of the sheet is for %s alone.", ((const Student *)filled->unplaced->pdata[i])->name);
    say("Marks:  %s/grades.csv", ledger->path);
    if (filled->bytes)
        say("Sheet:  %s/sheet.csv (%s)", ledger->path, filled->summary->str);
    say("Page:   %s/index.html", ledger->path);
    size_t reviews = gradebook_count_reviews(gradebook) + gradebook->ignored->len +
                     (filled->bytes ? filled->unplaced->len : 0);
    if (reviews > 0)
        say("Review: %s/review.csv (%zu to look at)", ledger->path, reviews);
}

bool outputs_write(const Ledger *ledger, const Gradebook *gradebook, const Sheet *sheet,
                   const char *gradescope, GError **error)
{
    g_auto(FilledSheet) filled = sheet ? sheet_fill(sheet, gradebook) : (FilledSheet){0};
    bool written =
        ledger_write(ledger, RESULTS_FILE, write_results, gradebook, error) &&
        ledger_write(ledger, "grades.csv", write_grades, gradebook, error) &&
        ledger_write(ledger, "review.csv", write_reviews, &(Reviews){gradebook, filled.unplaced}, error) &&
        ledger_write(ledger, "junit.xml", write_junit, gradebook, error) &&
        (!sheet || write_text(ledger, "sheet.csv", filled.bytes->str, error)) &&
        (!gradescope || write_gradescope(ledger, gradebook, gradescope, error)) &&
        write_feedback(ledger, gradebook, error) && write_page(ledger, gradebook, error);
    if (!written)
        return false;
    ledger_finish(ledger);
    summarise(ledger, gradebook, &filled);
    if (!sheet && ledger_has(ledger, "sheet.csv"))
        say("Its sheet.csv is from an earlier run; give --sheet to fill it in again.");
    return true;
}
