// Everything that an instructor should look at before using the marks: the rows of review.csv.
#pragma once
#include "class/gradebook.h"
#include "class/sheet/sheet.h"

typedef struct {
    const char *student, *exercise; // either may be empty
    const char *status;
    char *reason;
    bool in_summary; // it is printed too
} ReviewRow;

// An array of ReviewRow, which points into the arguments. `filled` may be empty.
GArray *review_rows(const Gradebook *gradebook, const FilledSheet *filled);
