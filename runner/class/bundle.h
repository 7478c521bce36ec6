// A whole copy of Warpbook that holds one assignment and no solutions.
#pragma once
#include "book/assignment.h"
#include "class/package.h"

// Adds bin/, lib/ and share/. Without an assignment, it has all of the book's exercises.
bool bundle_add(Package *package, const Book *book, const char *assignment_path, GError **error);
