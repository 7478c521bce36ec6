// Where things are in a sheet: layout.c finds out, and sheet.c fills it in.
#pragma once
#include "class/sheet/csv.h"
#include "class/sheet/sheet.h"

enum { NO_COLUMN = -1 };

struct Sheet {
    char *bytes;
    char separator, decimal_mark;
    GArray *rows;                    // of CsvRow
    const char *system;              // "canvas" or "moodle"
    guint header;                    // the index of its row
    guint maxima;                    // of Canvas's "Points Possible" row; 0 if there is none
    int id, group, status, comments; // columns
    int names_end;                   // columns before this one say who the student is
    int mark;
    char *new_heading; // if `mark` is a column that we add
    double maximum;    // 0 if the sheet does not say
};

static inline const CsvRow *sheet_row(const Sheet *sheet, guint index)
{
    return &g_array_index(sheet->rows, CsvRow, index);
}

// The same for two spellings of a name that differ in case, spacing, punctuation or composition.
char *sheet_key(const char *text);

// The student's number in that row, without leading zeros; NULL if it is no student's row.
char *sheet_id(const Sheet *sheet, const CsvRow *row);

// How late that row's submission was, in the sheet's own words; or NULL.
char *sheet_lateness(const Sheet *sheet, const CsvRow *row);

// The cell for the row's comment. NULL if there is no such column, or the teacher has written in it.
char *sheet_comment(const Sheet *sheet, const CsvRow *row, const Gradebook *gradebook,
                    const Student *student);
