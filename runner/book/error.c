#include "book/error.h"

#include <string.h>

enum { LONGEST_NAME = 64 };

bool book_fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(BOOK_ERROR, 0, format, arguments));
    va_end(arguments);
    return false;
}

// Levenshtein's, ignoring case. `name` is at most LONGEST_NAME long.
static size_t edit_distance(const char *word, const char *name)
{
    size_t length = strlen(name);
    size_t row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *word; word++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t changed = diagonal + (g_ascii_tolower(*word) != g_ascii_tolower(name[j - 1]));
            diagonal = row[j];
            row[j] = MIN(changed, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

const char *closest_name(const char *word, const char *const *names)
{
    size_t length = strlen(word);
    if (length > LONGEST_NAME)
        return NULL;
    const char *closest = NULL;
    size_t least = MAX(2, length / 3) + 1;
    for (; *names; names++) {
        if (strlen(*names) > LONGEST_NAME)
            continue;
        size_t distance = length >= 4 && strstr(*names, word) ? 2 : edit_distance(word, *names);
        if (distance < least && distance < length) {
            least = distance;
            closest = *names;
        }
    }
    return closest;
}
