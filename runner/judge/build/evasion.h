// Finds code that the checker would not see, or would take for the toolkit's. It looks at what the compiler's
// stages wrote, where no macro can hide anything.
#pragma once
#include "judge/build/job.h"
#include "judge/build/source_file.h"

// Any but the first may be NULL.
typedef struct {
    const char *copy;   // the path that the compiler knew the source by
    const char *device; // the source, preprocessed for each side
    const char *host;
    const char *host_code; // what the host compiler was given
    const char *ptx;
    const char *object; // a path
} Evidence;

// An answer's text with each #line turned into an #error, which the preprocessor alone can tell from a
// comment.
char *evasion_disarm(const char *code);

// NULL if there is none. In an answer it is an error; a user's own program is merely beyond checking.
Finding *evasion_find(const Toolchain *toolchain, const SourceFile *file, const Evidence *evidence);
