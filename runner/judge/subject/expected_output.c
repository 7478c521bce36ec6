#include "judge/subject/expected_output.h"

#include <math.h>

#define SPACES " \t\r"

enum { MAX_QUOTED_BYTES = 200 };

// The end of the decimal number at `text`, or NULL if there is none.
static const char *read_number(const char *text, double *value)
{
    const char *digits = text + (*text == '-' || *text == '+');
    char *end = NULL;
    if (!g_ascii_isdigit(digits[*digits == '.']))
        return NULL;
    *value = g_ascii_strtod(text, &end);
    return end;
}

static bool same_line(const char *expected, const char *actual, double tolerance)
{
    while (*expected && *actual) {
        double want = 0, got = 0;
        const char *after_want = tolerance > 0 ? read_number(expected, &want) : NULL;
        const char *after_got = after_want ? read_number(actual, &got) : NULL;
        if (after_got) {
            if (want != got && !(isfinite(want) && fabs(got - want) <= tolerance * fmax(1, fabs(want))))
                return false;
            expected = after_want;
            actual = after_got;
        } else if (strchr(SPACES, *expected) && strchr(SPACES, *actual)) {
            expected += strspn(expected, SPACES);
            actual += strspn(actual, SPACES);
        } else if (*expected++ != *actual++) {
            return false;
        }
    }
    return *expected == *actual;
}

static char **lines_of(const char *text)
{
    g_autofree char *trimmed = g_strchomp(g_strdup(text));
    char **lines = g_strsplit(trimmed, "\n", -1);
    for (char **line = lines; *line; line++)
        g_strstrip(*line);
    return lines;
}

Finding *expected_output_compare(const char *expected, const char *actual, double tolerance)
{
    g_auto(GStrv) want = lines_of(expected);
    g_auto(GStrv) got = lines_of(actual);
    size_t i = 0;
    while (want[i] && got[i] && same_line(want[i], got[i], tolerance))
        i++;
    if (want[i] && got[i])
        return finding_error(KIND_WRONG_RESULT, "Line %zu of the output is \"%.*s\", but should be \"%.*s\".",
                             i + 1, MAX_QUOTED_BYTES, got[i], MAX_QUOTED_BYTES, want[i]);
    if (want[i])
        return finding_error(KIND_WRONG_RESULT, "The output ends before line %zu, which should be \"%.*s\".",
                             i + 1, MAX_QUOTED_BYTES, want[i]);
    if (got[i])
        return finding_error(KIND_WRONG_RESULT, "The output should end before line %zu, which is \"%.*s\".",
                             i + 1, MAX_QUOTED_BYTES, got[i]);
    return NULL;
}
