// Reads the files of an answer, with the instructor's headers and sources if the exercise has any.
#pragma once
#include "judge/subject/subject.h"

// Adds to the subject's `files` and `headers`. The learner's further files lie beside the attempt's file.
bool lab_files_read(Subject *subject, GError **error);
