// A source file line by line, without its comments and spacing. Lines are numbered from 1.
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct Listing Listing;

Listing *listing_new(const char *source);
void listing_free(Listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_free)

int listing_length(const Listing *listing);
// "" for a blank line, a comment, or a line that the file does not have.
const char *listing_code(const Listing *listing, int line);

// A statement may take several lines, and an `if` or a loop without braces is one statement with its body.
bool listing_same_statement(const Listing *listing, int a, int b);

// Whether line `header` starts an `if`, a loop or a `switch` whose braces hold `line`.
bool listing_controls(const Listing *listing, int header, int line);

// Whether `other` lacks this line, or has different code right before or after it. A line without code
// stands for the place between its neighbours.
bool listing_differs_at(const Listing *listing, const Listing *other, int line);
