// Reads the files of an answer, with the instructor's headers and sources if the exercise has any.
#pragma once
#include "judge/subject/subject.h"

// Where one of the learner's files is. The attempt names the first of them, or the folder that holds them
// all.
char *lab_file_path(const Attempt *attempt, const char *file);

// What sites call one of the exercise's files.
char *lab_file_name(const Attempt *attempt, const char *file);

// The learner's files, as SourceFile, in the exercise's order.
GPtrArray *lab_files_read_own(const Attempt *attempt, GError **error);

// Sets the subject's `files`, `headers` and `source_hash`, and adds to its identity.
bool lab_files_read(Subject *subject, GError **error);
