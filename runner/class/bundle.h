// A whole copy of Warpbook that holds one assignment and no solutions.
#pragma once
#include "book/assignment.h"
#include "class/package.h"

typedef enum { BUNDLE_FOR_STUDENTS, BUNDLE_FOR_GRADING } BundlePurpose;

// Adds bin/, lib/ and share/. Only one for grading has the hidden cases.
bool bundle_add(Package *package, const Book *book, const Assignment *assignment, BundlePurpose purpose,
                GError **error);
