// The teacher's own Canvas gradebook export or Moodle grading worksheet.
#pragma once
#include "class/gradebook.h"

typedef struct Sheet Sheet;

// Finds the column for the marks: `column` if given, else Moodle's grade, else Canvas's for `title`.
Sheet *sheet_load(const char *path, const char *column, const char *title, GError **error);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

// Marks the students as late whose row says so.
void sheet_note_lateness(const Sheet *sheet, Gradebook *gradebook);

// A mark that was there before, and is different now.
typedef struct {
    char *student;
    char *description;
} SheetChange;

typedef struct {
    GString *bytes;      // the sheet as it was, but for the cells of the marks and comments
    GString *summary;    // sentences for the teacher
    GPtrArray *unplaced; // of const Student: those with no row, or no row that is surely theirs
    GArray *changes;     // of SheetChange
} FilledSheet;

// `earlier` is the filled sheet that this one will replace, or NULL.
FilledSheet sheet_fill(const Sheet *sheet, const Sheet *earlier, const Gradebook *gradebook);
void filled_sheet_clear(FilledSheet *filled);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FilledSheet, filled_sheet_clear)
