#include "class/sheet/layout.h"

#include "book/error.h"

#include <glib/gstdio.h>

enum { MAX_SHEET_BYTES = 8 << 20, MAX_ROWS = 100000, HEADER_WITHIN = 20 };

// Moodle's headings follow the teacher's language. In any other, --column names the grade.
static const char *const grade_headings[] = {"Grade",        "Bewertung",   "Note",      "Calificación",
                                             "Qualificació", "Valutazione", "Avaliação", NULL};
static const char *const id_headings[] = {"Identifier",     "ID", "Identifiant", "Identificador",
                                          "Identificativo", NULL};
static const char *const group_headings[] = {"Group", "Gruppe", "Groupe", "Grupo", "Grup", "Gruppo", NULL};
static const char *const status_headings[] = {"Status", "Estat", "Estado", NULL};
static const char *const comment_headings[] = {"Feedback comments", "Feedback als Kommentar",
                                               "Comentarios de retroalimentación", NULL};
static const char *const canvas_name_headings[] = {"Student", "Student Name", "LastName", NULL};
static const char *const canvas_headings[] = {
    "Student",      "Student Name",   "LastName",     "FirstName", "ID",    "SIS User ID",
    "SIS Login ID", "Integration ID", "Root Account", "Section",   "Notes", NULL};

char *sheet_key(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    g_autofree char *composed = g_utf8_normalize(folded, -1, G_NORMALIZE_ALL_COMPOSE);
    GString *key = g_string_new(NULL);
    for (const char *at = composed; *at; at = g_utf8_next_char(at))
        if (g_unichar_isalnum(g_utf8_get_char(at)) || g_unichar_ismark(g_utf8_get_char(at)))
            g_string_append_unichar(key, g_utf8_get_char(at));
    return g_string_free(key, false);
}

static bool is_one_of(const char *text, const char *const *names)
{
    g_autofree char *key = sheet_key(text);
    for (; *key && *names; names++) {
        g_autofree char *other = sheet_key(*names);
        if (g_str_equal(key, other))
            return true;
    }
    return false;
}

static int column_of(const CsvRow *header, const char *const *names)
{
    for (int i = 0; i < (int)header->cells->len; i++)
        if (is_one_of(csv_text(header, i), names))
            return i;
    return NO_COLUMN;
}

static char *captured(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

// A spreadsheet may have saved 12345 as "12,345" or "12345.0".
char *sheet_id(const Sheet *sheet, const CsvRow *row)
{
    g_autofree char *number =
        captured("^\\D*?0*(\\d+?|\\d{1,3}(?:[,.' ]\\d{3})+)(?:[.,]0{1,2})?$", csv_text(row, sheet->id));
    if (!number)
        return NULL;
    GString *digits = g_string_new(NULL);
    for (const char *at = number; *at; at++)
        if (g_ascii_isdigit(*at))
            g_string_append_c(digits, *at);
    return g_string_free(digits, false);
}

static const char *system_of(const CsvRow *row, const char *column)
{
    if (column_of(row, canvas_name_headings) != NO_COLUMN &&
        column_of(row, (const char *[]){"ID", NULL}) != NO_COLUMN)
        return "canvas";
    if (column ? column_of(row, (const char *[]){column, NULL}) > 0
               : column_of(row, grade_headings) != NO_COLUMN && column_of(row, id_headings) != NO_COLUMN)
        return "moodle";
    return NULL;
}

// The separator is the one that makes headings of some row.
static bool find_header(Sheet *sheet, const char *column)
{
    for (const char *separator = ",;\t|"; *separator; separator++) {
        g_autoptr(GArray) top = csv_read(sheet->bytes, *separator, HEADER_WITHIN);
        for (sheet->header = 0; sheet->header < top->len; sheet->header++) {
            sheet->system = system_of(&g_array_index(top, CsvRow, sheet->header), column);
            sheet->separator = *separator;
            if (sheet->system)
                return true;
        }
    }
    return false;
}

static bool read_maximum(Sheet *sheet, const CsvRow *row, int column, GError **error)
{
    const char *text = csv_text(row, column);
    if (!*text)
        return true;
    if (!g_regex_match_simple("^\\d+(([.,' ]\\d{3})*[.,](\\d{1,2}|\\d{4,}))?$", text, G_REGEX_RAW, 0))
        return book_fail(error,
                         "line %d: the maximum '%s' is not plainly a number; write it like 1000 or 10.50",
                         row->line, text);
    const char *mark = MAX(strrchr(text, '.'), strrchr(text, ','));
    g_autoptr(GString) number = g_string_new(NULL);
    for (const char *at = text; *at; at++)
        if (at == mark || g_ascii_isdigit(*at))
            g_string_append_c(number, at == mark ? '.' : *at);
    double maximum = g_ascii_strtod(number->str, NULL);
    if (sheet->maximum > 0 && maximum != sheet->maximum)
        return book_fail(error, "line %d: the maximum %s differs from that of the lines above", row->line,
                         text);
    sheet->maximum = maximum;
    if (mark)
        sheet->decimal_mark = *mark;
    return true;
}

static bool lay_out_moodle(Sheet *sheet, const char *column, GError **error)
{
    const CsvRow *header = sheet_row(sheet, sheet->header);
    sheet->id = MAX(column_of(header, id_headings), 0);
    sheet->group = column_of(header, group_headings);
    sheet->status = column_of(header, status_headings);
    sheet->comments = column_of(header, comment_headings);
    sheet->mark = column_of(header, column ? (const char *[]){column, NULL} : grade_headings);
    sheet->names_end = sheet->mark;
    if (column_of(header, (const char *[]){"Scale", NULL}) != NO_COLUMN)
        return book_fail(
            error, "the assignment is graded on a scale; set its grade type to points and export again");
    // In every language the maximum follows the grade, unless the teacher has moved it.
    int maximum = column_of(header, (const char *[]){"Maximum Grade", NULL});
    if (maximum == NO_COLUMN && !is_one_of(csv_text(header, sheet->mark), (const char *[]){"Grade", NULL}))
        maximum = sheet->mark + 1;
    for (guint i = sheet->header + 1; i < sheet->rows->len; i++) {
        g_autofree char *id = sheet_id(sheet, sheet_row(sheet, i));
        if (id && !read_maximum(sheet, sheet_row(sheet, i), maximum, error))
            return false;
    }
    return true;
}

static bool is_assignment(const char *heading)
{
    return *heading && !is_one_of(heading, canvas_headings) &&
           !g_regex_match_simple("(current|final|override) (score|points|grade)$", heading,
                                 G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

// A heading is "Title (number)". Either all of it or its title may be asked for.
static bool is_headed(const char *heading, const char *wanted)
{
    g_autofree char *title = captured("^(.*)\\(\\d+\\)$", heading);
    return is_one_of(wanted, (const char *[]){heading, title, NULL});
}

static bool is_blank(const Sheet *sheet, int column)
{
    for (guint i = sheet->header + 1; i < sheet->rows->len; i++) {
        g_autofree char *id = sheet_id(sheet, sheet_row(sheet, i));
        if (id && *csv_text(sheet_row(sheet, i), column))
            return false;
    }
    return true;
}

static bool choose_canvas_column(Sheet *sheet, const char *wanted, bool named, GError **error)
{
    const CsvRow *header = sheet_row(sheet, sheet->header);
    g_autoptr(GString) choices = g_string_new(NULL);
    int assignments = 0;
    int matches = 0;
    sheet->names_end = (int)header->cells->len;
    for (int i = 0; i < (int)header->cells->len; i++) {
        const char *heading = csv_text(header, i);
        if (!is_assignment(heading))
            continue;
        g_string_append_printf(choices, "%s'%s'", assignments++ ? ", " : "", heading);
        sheet->names_end = MIN(sheet->names_end, i);
        if (is_headed(heading, wanted) || matches == 0)
            sheet->mark = i;
        matches += is_headed(heading, wanted);
    }
    if (assignments == 0) {
        sheet->mark = (int)header->cells->len;
        sheet->new_heading = csv_quote(wanted);
    }
    if (assignments == 0 || matches == 1 || (assignments == 1 && !named && is_blank(sheet, sheet->mark)))
        return true;
    return book_fail(error, "%s column is headed '%s'; choose one with --column from %s",
                     matches ? "more than one" : "no", wanted, choices->str);
}

static bool lay_out_canvas(Sheet *sheet, const char *column, const char *title, GError **error)
{
    sheet->id = column_of(sheet_row(sheet, sheet->header), (const char *[]){"ID", NULL});
    sheet->group = sheet->status = sheet->comments = NO_COLUMN;
    if (!choose_canvas_column(sheet, column ? column : title, column != NULL, error))
        return false;
    for (guint i = sheet->header + 1; i < sheet->rows->len && !sheet->maxima; i++)
        if (column_of(sheet_row(sheet, i), (const char *[]){"Points Possible", NULL}) != NO_COLUMN)
            sheet->maxima = i;
    return !sheet->maxima || read_maximum(sheet, sheet_row(sheet, sheet->maxima), sheet->mark, error);
}

static bool read_rows(Sheet *sheet, const char *path, const char *column, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) == 0 && (status.st_size > MAX_SHEET_BYTES || S_ISCHR(status.st_mode)))
        return book_fail(error, "it is larger than the limit of %d MB", MAX_SHEET_BYTES >> 20);
    gsize size = 0;
    if (!g_file_get_contents(path, &sheet->bytes, &size, error))
        return false;
    if (strlen(sheet->bytes) != size)
        return book_fail(error, "it is UTF-16 text or a spreadsheet's own format; save it as CSV in UTF-8");
    if (!find_header(sheet, column))
        return book_fail(error,
                         "no row has Canvas's headings (Student, ID) or Moodle's (Identifier, Grade); for "
                         "a Moodle sheet in another language, give the grade's heading with --column");
    sheet->rows = csv_read(sheet->bytes, sheet->separator, MAX_ROWS + 1);
    const CsvRow *last = sheet_row(sheet, sheet->rows->len - 1);
    if (last->unclosed)
        return book_fail(error, "line %d: a quotation mark is never closed", last->line);
    return sheet->rows->len <= MAX_ROWS || book_fail(error, "it has more than %d rows", MAX_ROWS);
}

Sheet *sheet_load(const char *path, const char *column, const char *title, GError **error)
{
    g_autoptr(Sheet) sheet = g_new0(Sheet, 1);
    sheet->decimal_mark = '.';
    if (read_rows(sheet, path, column, error) &&
        (g_str_equal(sheet->system, "canvas") ? lay_out_canvas(sheet, column, title, error)
                                              : lay_out_moodle(sheet, column, error)))
        return g_steal_pointer(&sheet);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

void sheet_free(Sheet *sheet)
{
    if (sheet->rows)
        g_array_unref(sheet->rows);
    g_free(sheet->bytes);
    g_free(sheet->new_heading);
    g_free(sheet);
}
