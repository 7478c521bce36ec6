// What is to be graded.
#pragma once
#include "book/book.h"
#include "class/gradebook.h"

// A gradebook with no students yet. Its exercises are the assignment's exercises, or else the book's at a
// point each, and of those only `ids` if that is not NULL.
Gradebook *gradebook_for(const Book *book, const char *assignment_path, char *const *ids, GError **error);
