// A file to be judged, read once so that a save during judging cannot mix two versions.
#pragma once
#include "judge/base/options.h"
#include "judge/base/support.h"
#include "judge/verdict/verdict.h"

typedef struct SourceFile {
    char *name;                        // as sites call it
    bool is_answer;                    // to an exercise: it is untrusted, and stands alone
    char *home;                        // the folder whose headers it may include, absolute; or NULL
    GString *raw;                      // its bytes; only the first of them if it is too large
    char *code;                        // without a BOM, and with \n line ends
    struct SourceFile *const *headers; // an answer may include these, by base name. Borrowed; or NULL
    bool is_cuda;
    bool is_graded;  // an answer, or a file of a project that is one: it must hide nothing from the checker
    char *directory; // that its flags are relative to; NULL for the current one
} SourceFile;

SourceFile *source_file_read(const char *path, const char *name, bool is_answer, GError **error);
void source_file_free(SourceFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceFile, source_file_free)

// A finding if no compiler should be given it, else NULL.
Finding *source_file_refusal(const SourceFile *file);

// Adds the line where that word first stands as a site, if there is one.
void source_file_cite(const SourceFile *file, const char *word, Finding *finding);

// The line that holds that byte of `code`.
int source_file_line_at(const SourceFile *file, int offset);

// "cu", unless it is a plain C or C++ file of a user's program.
const char *source_file_extension(const SourceFile *file);

Source *source_file_text(const SourceFile *file);

// Of the bytes of all the files, one after another.
char *source_files_hash(const GPtrArray *files);
