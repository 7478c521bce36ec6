// Reads the preprocessor's output line by line, keeping track of the source line that each came from.
#pragma once
#include <glib.h>
#include <stdbool.h>

// Start with only `next` set. It may be NULL.
typedef struct {
    const char *next;
    const char *text; // the current line
    size_t length;
    char *file;
    int line;
} PreprocessedLine;

// False at the end.
bool preprocessed_next(PreprocessedLine *reader);
void preprocessed_clear(PreprocessedLine *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PreprocessedLine, preprocessed_clear)
