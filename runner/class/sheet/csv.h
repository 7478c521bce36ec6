// Separated values. Reading keeps each cell's place, so that a sheet can be changed and yet stay as it was.
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    char *text;        // unquoted and trimmed
    size_t start, end; // in the bytes that were read, quotes included
} CsvCell;

typedef struct {
    GArray *cells; // of CsvCell; at least one
    int line;
    bool unclosed; // a quote runs on to the end of the file
} CsvRow;

// An array of CsvRow, at most `limit` long. `bytes` ends with a NUL.
GArray *csv_read(const char *bytes, char separator, guint limit);

// Empty beyond the row's end, and for a negative column.
const char *csv_text(const CsvRow *row, int column);

// Quoted as need be, and so that no spreadsheet takes it for a formula.
char *csv_quote(const char *text);
