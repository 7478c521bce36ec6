// Which of a book's files a student's file is named for.
#pragma once
#include "book/book.h"

typedef enum { MATCH_NONE, MATCH_PART, MATCH_COPY, MATCH_SPELLING, MATCH_EXACT } Closeness;

typedef struct {
    const char *file; // the base name of a learner's or a provided file; NULL if it is named for none
    Closeness closeness;
    guint64 copy; // the 2 of "name (2).cu"
    bool cuda;    // it ends in .cu
} NameMatch;

NameMatch file_name_match(const Book *book, const char *name);

// The part after the last slash.
const char *file_base_name(const char *path);
