#pragma once
#include <glib.h>
#include <stdbool.h>

#define BOOK_ERROR g_quark_from_static_string("warpbook-book")

// Sets `*error` and returns false.
bool book_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The one of `names` (which ends with NULL) that `word` is probably a slip for, or NULL.
const char *closest_name(const char *word, const char *const *names);
