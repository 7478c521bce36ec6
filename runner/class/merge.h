// Puts the shards of one run together.
#pragma once
#include "class/gradebook.h"
#include "class/marks_folder.h"

// Reads their output folders. Fails unless they are all the shards of one run, and all have finished.
Gradebook *merge_read(char *const *folders, GError **error);

// Brings the verdicts that the marks rest on into `output`.
bool merge_verdicts(const Gradebook *gradebook, char *const *folders, const MarksFolder *output,
                    GError **error);
