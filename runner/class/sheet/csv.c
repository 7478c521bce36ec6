#include "class/sheet/csv.h"

typedef struct {
    const char *bytes;
    size_t at;
    int line;
    char separator;
} CsvReader;

// quoted = '"' (not-a-quote | '""')* '"'
static bool read_quoted(CsvReader *reader, GString *text)
{
    for (reader->at++; reader->bytes[reader->at]; reader->at++) {
        const char *here = reader->bytes + reader->at;
        if (here[0] == '"' && here[1] != '"') {
            reader->at++;
            return true;
        }
        reader->at += here[0] == '"';
        reader->line += here[0] == '\n';
        g_string_append_c(text, here[0]);
    }
    return false;
}

// cell = " "* quoted? plain
static void read_cell(CsvReader *reader, CsvRow *row)
{
    CsvCell cell = {.start = reader->at};
    g_autoptr(GString) text = g_string_new(NULL);
    reader->at += strspn(reader->bytes + reader->at, " ");
    if (reader->bytes[reader->at] == '"' && !read_quoted(reader, text))
        row->unclosed = true;
    size_t length = strcspn(reader->bytes + reader->at, (char[]){reader->separator, '\r', '\n', '\0'});
    g_string_append_len(text, reader->bytes + reader->at, (gssize)length);
    reader->at += length;
    g_string_replace(text, "\xC2\xA0", " ", 0); // a no-break space
    cell.end = reader->at;
    cell.text = g_strdup(g_strstrip(text->str));
    g_array_append_val(row->cells, cell);
}

static void cell_clear(CsvCell *cell)
{
    g_free(cell->text);
}

static void row_clear(CsvRow *row)
{
    g_array_unref(row->cells);
}

// row = cell (separator cell)* "\r"* "\n"?
static CsvRow read_row(CsvReader *reader)
{
    CsvRow row = {.cells = g_array_new(false, false, sizeof(CsvCell)), .line = reader->line++};
    g_array_set_clear_func(row.cells, (GDestroyNotify)cell_clear);
    for (read_cell(reader, &row); reader->bytes[reader->at] == reader->separator; read_cell(reader, &row))
        reader->at++;
    reader->at += strspn(reader->bytes + reader->at, "\r");
    reader->at += reader->bytes[reader->at] == '\n';
    return row;
}

GArray *csv_read(const char *bytes, char separator, guint limit)
{
    CsvReader reader = {bytes, g_str_has_prefix(bytes, "\xEF\xBB\xBF") ? 3 : 0, 1, separator};
    GArray *rows = g_array_new(false, false, sizeof(CsvRow));
    g_array_set_clear_func(rows, (GDestroyNotify)row_clear);
    while (bytes[reader.at] && rows->len < limit) {
        CsvRow row = read_row(&reader);
        g_array_append_val(rows, row);
    }
    return rows;
}

const char *csv_text(const CsvRow *row, int column)
{
    return column >= 0 && column < (int)row->cells->len ? g_array_index(row->cells, CsvCell, column).text
                                                        : "";
}

char *csv_quote(const char *text)
{
    GString *cell = g_string_new(text);
    char first = text[strspn(text, " \t\r\n")];
    if (first && strchr("=+-@", first))
        g_string_prepend_c(cell, '\'');
    // A spreadsheet may split at semicolons or tabs too.
    if (strpbrk(text, ",;\t\"\r\n")) {
        g_string_replace(cell, "\"", "\"\"", 0);
        g_string_append_c(g_string_prepend_c(cell, '"'), '"');
    }
    return g_string_free(cell, false);
}
