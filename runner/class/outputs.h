// Everything that a grader gets, each a view of one Gradebook and the verdicts in its marks folder.
#pragma once
#include "class/gradebook.h"
#include "class/marks_folder.h"
#include "class/sheet/sheet.h"
#include "report/text.h"

// Notes who the sheet says was late, writes them all and prints a summary. `sheet` may be NULL; so may
// `gradescope`, else its visibility.
bool outputs_write(const MarksFolder *output, Gradebook *gradebook, const Sheet *sheet,
                   const char *gradescope, GError **error);

// One file each.
void junit_write(FILE *file, const Gradebook *gradebook);
char *class_page_render(const MarksFolder *output, const Gradebook *gradebook, GError **error);
char *feedback_render(const MarksFolder *output, const Gradebook *gradebook, const Student *student);
json_t *gradescope_results(const MarksFolder *output, const Gradebook *gradebook, const char *visibility);

// A line for each part of the mark. Only the staff may see the details of hidden cases.
void feedback_add_parts(Text *text, const Mark *mark, bool for_staff);

enum { FEEDBACK_WIDTH = 100 };
