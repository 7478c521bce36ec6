#include "study/listing.h"

#include <string.h>

struct Listing {
    char **code;
    int length;
};

// Strings and characters are matched so that a "//" inside one is not taken for a comment.
static const char COMMENT_OR_SPACE[] =
    "(\"(?:\\\\.|[^\"\\\\\\n])*+\"|'(?:\\\\.|[^'\\\\\\n])')|//[^\\n]*+|/\\*(?s:.*?)\\*/|[ \\t\\r]++";

static gboolean keep_code(const GMatchInfo *match, GString *result, void *data G_GNUC_UNUSED)
{
    g_autofree char *whole = g_match_info_fetch(match, 0);
    bool literal = g_match_info_get_match_count(match) > 1;
    for (const char *p = whole; *p; p++)
        if (literal || *p == '\n')
            g_string_append_c(result, *p);
    return FALSE;
}

Listing *listing_new(const char *source)
{
    g_autoptr(GRegex) pattern = g_regex_new(COMMENT_OR_SPACE, G_REGEX_RAW, 0, NULL);
    g_autofree char *code = g_regex_replace_eval(pattern, source, -1, 0, 0, keep_code, NULL, NULL);
    Listing *listing = g_new(Listing, 1);
    listing->code = g_strsplit(code ? code : source, "\n", -1);
    listing->length = (int)g_strv_length(listing->code);
    return listing;
}

void listing_free(Listing *listing)
{
    g_strfreev(listing->code);
    g_free(listing);
}

int listing_length(const Listing *listing)
{
    return listing->length;
}

const char *listing_code(const Listing *listing, int line)
{
    return line >= 1 && line <= listing->length ? listing->code[line - 1] : "";
}

static bool continues_below(const Listing *listing, int line)
{
    const char *code = listing_code(listing, line);
    return *code && *code != '#' && !strchr(";{}", code[strlen(code) - 1]);
}

bool listing_same_statement(const Listing *listing, int a, int b)
{
    int line = MIN(a, b);
    while (line < MAX(a, b) && continues_below(listing, line))
        line++;
    return line == MAX(a, b);
}

bool listing_controls(const Listing *listing, int header, int line)
{
    const char *code = listing_code(listing, header);
    if (header >= line ||
        !g_regex_match_simple("^}?(else|do\\{|(if|for|while|switch)\\()", code, G_REGEX_RAW, 0))
        return false;
    int depth = 0;
    for (int at = header; at < line; at++) {
        const char *text = listing_code(listing, at);
        for (const char *p = text + (at == header && *text == '}'); *p; p++)
            depth += (*p == '{') - (*p == '}');
        if (depth <= 0 && !continues_below(listing, at))
            return false;
    }
    return true;
}

// The nearest line with code in that direction; past the end of the file if there is none.
static int neighbour(const Listing *listing, int line, int direction)
{
    do
        line += direction;
    while (line >= 1 && line <= listing->length && !*listing_code(listing, line));
    return line;
}

static bool has_line(const Listing *listing, const char *code)
{
    return g_strv_contains((const char *const *)listing->code, code);
}

// Whether `other` has both lines, but never one straight after the other.
static bool parted_in(const Listing *other, const char *first, const char *second)
{
    if (!*first || !*second || !has_line(other, first) || !has_line(other, second))
        return false;
    for (int line = 1; line <= other->length; line++)
        if (g_str_equal(listing_code(other, line), first) &&
            g_str_equal(listing_code(other, neighbour(other, line, 1)), second))
            return false;
    return true;
}

bool listing_differs_at(const Listing *listing, const Listing *other, int line)
{
    const char *before = listing_code(listing, neighbour(listing, line, -1));
    const char *code = listing_code(listing, line);
    const char *after = listing_code(listing, neighbour(listing, line, 1));
    if (!*code)
        return parted_in(other, before, after);
    return !has_line(other, code) || parted_in(other, before, code) || parted_in(other, code, after);
}
