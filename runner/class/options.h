// What the flags of the classroom's commands ask for: the exercises, the seeds and the sheet.
#pragma once
#include "book/assignment.h"
#include "class/sheet/sheet.h"

typedef struct {
    char *sheet, *column, *overrides;
} SheetOptions;

extern SheetOptions sheet_options;
extern const GOptionEntry sheet_option_table[];

// `*sheet` stays NULL without --sheet.
bool load_given_sheet(const char *title, Sheet **sheet, GError **error);

#define VISIBILITIES "visible|hidden|after_due_date|after_published"

// Whether Gradescope knows that visibility. NULL is allowed.
bool check_visibility(const char *visibility, GError **error);

// The values of --seed and --hidden-seed. NULL gives the judge's default for the first, and NO_SEED.
bool parse_seeds(const char *open, const char *hidden, GradingSeeds *seeds, GError **error);

// The assignment at `given` or in the book's pack, or else the whole book; with part marks that fit it.
Assignment *load_assignment_to_grade(Book *book, const char *given, GError **error);

// A gradebook with no students yet. Its exercises are the assignment's, and of those only `ids` if that is
// not NULL.
Gradebook *gradebook_for(const Book *book, const Assignment *assignment, char *const *ids, GError **error);
