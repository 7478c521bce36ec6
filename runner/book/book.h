// A pack of exercises, in teaching order. It changes only when an assignment is loaded, so threads may share
// it.
#pragma once
#include "book/exercise.h"

struct Chapter {
    char *id;
    char *title;
    char *lesson_path;    // may not exist
    GPtrArray *exercises; // of const Exercise; never empty
};

typedef struct {
    char *root; // absolute: holds exercises/, and perhaps content/ and solutions/
    bool built_in;
    char *title;
    GPtrArray *chapters;  // of Chapter
    GPtrArray *exercises; // of Exercise
} Book;

// A `pack` of NULL is the built-in one.
Book *book_load(const char *pack, GError **error);
void book_free(Book *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Book, book_free)

// The error suggests a close name. Like all `error` arguments, it may be NULL.
const Exercise *book_find(const Book *book, const char *id, GError **error);

// The same, but an exercise that only the built-in pack has is first added to the book.
const Exercise *book_find_or_adopt(Book *book, const char *id, GError **error);

// Markdown for the caller to free; NULL if there is none.
char *book_lesson(const Chapter *chapter);
char *book_explanation(const Book *book, FindingKind kind); // the pack's, else the built-in one
