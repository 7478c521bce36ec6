// A Gradebook as results.json, and back.
#pragma once
#include "book/part_marks.h"
#include "class/gradebook.h"

#include <stdio.h>

#define RESULTS_FILE "results.json"

void results_write(FILE *file, const Gradebook *gradebook);
Gradebook *results_read(const char *path, GError **error);

// What was asked of the students and how it was judged: equal for the shards of one run.
json_t *results_assignment(const Gradebook *gradebook);

// An integer where it is one.
json_t *points_json(double points);

json_t *part_marks_json(const PartMarks *marks, const Exercise *exercise);
