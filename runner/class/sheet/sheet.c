#include "class/sheet/layout.h"

#include <math.h>

// From a key to the rows that have it, as a GArray of their indexes.
typedef struct {
    GHashTable *by_id, *by_group, *by_name;
} RowIndex;

static GHashTable *index_table(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
}

static void index_clear(RowIndex *index)
{
    g_hash_table_unref(index->by_id);
    g_hash_table_unref(index->by_group);
    g_hash_table_unref(index->by_name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowIndex, index_clear)

static void index_add(GHashTable *table, const char *text, guint row)
{
    g_autofree char *key = sheet_key(text);
    if (!*key)
        return;
    GArray *rows = g_hash_table_lookup(table, key);
    if (!rows) {
        rows = g_array_new(false, false, sizeof(guint));
        g_hash_table_insert(table, g_steal_pointer(&key), rows);
    }
    if (rows->len == 0 || g_array_index(rows, guint, rows->len - 1) != row)
        g_array_append_val(rows, row);
}

static RowIndex index_rows(const Sheet *sheet)
{
    RowIndex index = {index_table(), index_table(), index_table()};
    for (guint i = sheet->header + 1; i < sheet->rows->len; i++) {
        const CsvRow *row = sheet_row(sheet, i);
        g_autofree char *id = sheet_id(sheet, row);
        if (!id || i == sheet->maxima)
            continue;
        index_add(index.by_id, id, i);
        index_add(index.by_group, csv_text(row, sheet->group), i);
        for (int column = 0; column < sheet->names_end; column++) {
            const char *text = csv_text(row, column);
            g_autofree char *mailbox = g_strndup(text, strcspn(text, "@"));
            index_add(index.by_name, text, i);
            index_add(index.by_name, mailbox, i);
        }
    }
    return index;
}

static bool has_row(const GArray *rows, guint row)
{
    for (guint i = 0; i < rows->len; i++)
        if (g_array_index(rows, guint, i) == row)
            return true;
    return false;
}

static const GArray *rows_of(const Sheet *sheet, const RowIndex *index, const Student *student)
{
    g_autofree char *name = sheet_key(student->given_name);
    // The number in a Moodle group's folder is the group's, and may be some other participant's too.
    const GArray *rows = g_hash_table_lookup(index->by_group, name);
    if (rows)
        return rows;
    const GArray *named = g_hash_table_lookup(index->by_name, name);
    if (!student->id || g_strcmp0(student->system, sheet->system) != 0)
        return named && named->len == 1 ? named : NULL;
    // A name that is only in other rows is that of a group, under a heading that we do not know.
    rows = g_hash_table_lookup(index->by_id, student->id);
    return rows && named && !has_row(named, g_array_index(rows, guint, 0)) ? NULL : rows;
}

// The student of each row. A row that two students could claim is nobody's.
static Student **assign_rows(const Sheet *sheet, const RowIndex *index, const Gradebook *gradebook,
                             GPtrArray *unplaced)
{
    g_autofree guint *claims = g_new0(guint, sheet->rows->len);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (guint i = 0; i < gradebook->students->len; i++) {
        const GArray *rows = rows_of(sheet, index, gradebook_student(gradebook, i));
        g_ptr_array_add(found, (gpointer)rows);
        for (guint j = 0; rows && j < rows->len; j++)
            claims[g_array_index(rows, guint, j)]++;
    }
    Student **owners = g_new0(Student *, sheet->rows->len);
    for (guint i = 0; i < found->len; i++) {
        const GArray *rows = found->pdata[i];
        bool placed = rows != NULL;
        for (guint j = 0; placed && j < rows->len; j++)
            placed = claims[g_array_index(rows, guint, j)] == 1;
        for (guint j = 0; placed && j < rows->len; j++)
            owners[g_array_index(rows, guint, j)] = gradebook_student(gradebook, i);
        if (!placed)
            g_ptr_array_add(unplaced, gradebook_student(gradebook, i));
    }
    return owners;
}

void sheet_note_lateness(const Sheet *sheet, Gradebook *gradebook)
{
    g_auto(RowIndex) index = index_rows(sheet);
    g_autoptr(GPtrArray) unplaced = g_ptr_array_new();
    g_autofree Student **owners = assign_rows(sheet, &index, gradebook, unplaced);
    for (guint i = 0; i < sheet->rows->len; i++)
        if (owners[i] && !owners[i]->late_by &&
            (owners[i]->late_by = sheet_lateness(sheet, sheet_row(sheet, i))))
            owners[i]->late = true;
}

// Copies the sheet from `*copied` up to the row's cell in that column, and writes `cell` in its place.
static void replace_cell(GString *out, const Sheet *sheet, const CsvRow *row, int column, const char *cell,
                         size_t *copied)
{
    int last = (int)row->cells->len - 1;
    const CsvCell *old = &g_array_index(row->cells, CsvCell, MIN(column, last));
    size_t start = column <= last ? old->start : old->end;
    g_string_append_len(out, sheet->bytes + *copied, (gssize)(start - *copied));
    for (int added = last; added < column; added++)
        g_string_append_c(out, sheet->separator);
    g_string_append(out, cell);
    *copied = old->end;
}

// `comment` may be NULL. It is left out of a row that is too short to have a cell for the mark.
static void replace_cells(GString *out, const Sheet *sheet, const CsvRow *row, const char *mark,
                          const char *comment, size_t *copied)
{
    bool comments = comment && sheet->mark < (int)row->cells->len;
    if (comments && sheet->comments < sheet->mark)
        replace_cell(out, sheet, row, sheet->comments, comment, copied);
    replace_cell(out, sheet, row, sheet->mark, mark, copied);
    if (comments && sheet->comments > sheet->mark)
        replace_cell(out, sheet, row, sheet->comments, comment, copied);
}

static char *number_text(const Sheet *sheet, double value)
{
    return g_strdelimit(g_strdup(points_of(round(value * 100) / 100).text), ".", sheet->decimal_mark);
}

static char *number_cell(const Sheet *sheet, const char *number)
{
    return number && strchr(number, sheet->separator) ? g_strdup_printf("\"%s\"", number) : g_strdup(number);
}

typedef struct {
    guint filled, ungraded, excused, absent;
} RowCounts;

// What goes into a student's row, or NULL to leave it.
static char *mark_for(const Sheet *sheet, const CsvRow *row, const Gradebook *gradebook,
                      const Student *student, RowCounts *counts)
{
    double total = 0;
    double possible = gradebook_possible(gradebook);
    g_autofree char *id = sheet_id(sheet, row);
    if (!student)
        counts->absent += id != NULL;
    else if (g_ascii_strcasecmp(csv_text(row, sheet->mark), "EX") == 0)
        counts->excused++;
    else if (!student_total(gradebook, student, &total))
        counts->ungraded++;
    else {
        counts->filled++;
        return number_text(sheet,
                           sheet->maximum > 0 && possible > 0 ? total * sheet->maximum / possible : total);
    }
    return NULL;
}

static GString *summarise(const Sheet *sheet, const Gradebook *gradebook, const RowCounts *counts)
{
    GString *summary = g_string_new(NULL);
    const char *heading =
        sheet->new_heading ? sheet->new_heading : csv_text(sheet_row(sheet, sheet->header), sheet->mark);
    g_string_append_printf(summary, "%u filled in under '%s'", counts->filled, heading);
    if (sheet->maximum > 0 && sheet->maximum != gradebook_possible(gradebook))
        g_string_append_printf(summary, ", scaled from %s points to its %s",
                               points_of(gradebook_possible(gradebook)).text, points_of(sheet->maximum).text);
    if (sheet->maximum == 0 && !sheet->new_heading)
        g_string_append(summary, ", not scaled since the sheet gives no maximum");
    if (counts->absent + counts->ungraded + counts->excused > 0)
        g_string_append_printf(summary,
                               "; left as they were: %u with no submission, %u not graded, %u excused",
                               counts->absent, counts->ungraded, counts->excused);
    return summary;
}

static bool is_mark(const char *text)
{
    return *text && !g_str_equal(text, "-");
}

// "10", "10.00" and "10,0" are one mark.
static bool same_mark(const char *first, const char *second)
{
    g_autofree char *one = g_strdelimit(g_strdup(first), ",", '.');
    g_autofree char *other = g_strdelimit(g_strdup(second), ",", '.');
    char *one_end = NULL, *other_end = NULL;
    bool equal = g_ascii_strtod(one, &one_end) == g_ascii_strtod(other, &other_end);
    return g_str_equal(one, other) || (equal && *one && *other && !*one_end && !*other_end);
}

// From each student's number to the text of their mark. `sheet` may be NULL.
static GHashTable *marks_by_id(const Sheet *sheet)
{
    GHashTable *marks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = sheet ? sheet->header + 1 : 0; sheet && i < sheet->rows->len; i++) {
        char *id = sheet_id(sheet, sheet_row(sheet, i));
        if (id)
            g_hash_table_insert(marks, id, (gpointer)csv_text(sheet_row(sheet, i), sheet->mark));
    }
    return marks;
}

// `written` is the mark that goes into the row, or NULL if it stays as it was.
static void note_changes(GArray *changes, const Sheet *sheet, const CsvRow *row, const Student *student,
                         const char *written, GHashTable *earlier_marks)
{
    g_autofree char *id = sheet_id(sheet, row);
    const char *given = csv_text(row, sheet->mark);
    const char *earlier = id ? g_hash_table_lookup(earlier_marks, id) : NULL;
    const char *now = written ? written : given;
    const struct {
        const char *mark, *where;
    } before[] = {{given, "your sheet"},
                  {earlier && !same_mark(earlier, given) ? earlier : "", "the sheet.csv of the run before"}};
    for (size_t i = 0; i < G_N_ELEMENTS(before); i++) {
        if (!is_mark(before[i].mark) || same_mark(before[i].mark, now))
            continue;
        g_autofree char *description =
            g_strdup_printf("The mark on line %d was %s in %s, and is now %s.", row->line, before[i].mark,
                            before[i].where, *now ? now : "empty");
        SheetChange change = {g_utf8_make_valid(student ? student->name : csv_text(row, 0), -1),
                              g_utf8_make_valid(description, -1)};
        g_array_append_val(changes, change);
    }
}

static void change_clear(SheetChange *change)
{
    g_free(change->student);
    g_free(change->description);
}

FilledSheet sheet_fill(const Sheet *sheet, const Sheet *earlier, const Gradebook *gradebook)
{
    FilledSheet filled = {.bytes = g_string_new(NULL),
                          .unplaced = g_ptr_array_new(),
                          .changes = g_array_new(false, false, sizeof(SheetChange))};
    g_array_set_clear_func(filled.changes, (GDestroyNotify)change_clear);
    g_autoptr(GHashTable) earlier_marks = marks_by_id(earlier);
    g_auto(RowIndex) index = index_rows(sheet);
    g_autofree Student **owners = assign_rows(sheet, &index, gradebook, filled.unplaced);
    RowCounts counts = {0};
    size_t copied = 0;
    for (guint i = sheet->header; i < sheet->rows->len; i++) {
        const CsvRow *row = sheet_row(sheet, i);
        g_autofree char *number = NULL;
        if (i != sheet->header && i != sheet->maxima) {
            number = mark_for(sheet, row, gradebook, owners[i], &counts);
            note_changes(filled.changes, sheet, row, owners[i], number, earlier_marks);
        } else if (sheet->new_heading) {
            number = number_text(sheet, gradebook_possible(gradebook));
        }
        g_autofree char *cell =
            i == sheet->header ? g_strdup(sheet->new_heading) : number_cell(sheet, number);
        g_autofree char *comment =
            number && owners[i] ? sheet_comment(sheet, row, gradebook, owners[i]) : NULL;
        if (cell || (sheet->new_heading && row->cells->len > 1))
            replace_cells(filled.bytes, sheet, row, cell ? cell : "", comment, &copied);
    }
    g_string_append(filled.bytes, sheet->bytes + copied);
    filled.summary = summarise(sheet, gradebook, &counts);
    return filled;
}

void filled_sheet_clear(FilledSheet *filled)
{
    if (!filled->bytes)
        return;
    g_string_free(filled->bytes, true);
    g_string_free(filled->summary, true);
    g_ptr_array_unref(filled->unplaced);
    g_array_unref(filled->changes);
}
