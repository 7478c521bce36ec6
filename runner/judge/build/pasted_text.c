#include "judge/build/pasted_text.h"

#define COMMENT_OR_LITERAL                                                                                   \
    "//.*|/\\*(?s:.*?)\\*/"                                                                                  \
    "|R\"([^(\\s]*)\\((?s:.*?)\\)\\1\"|\"(?:\\\\.|[^\"\\\\\n])*+\"|'(?:\\\\.|[^'\\\\\n])'"

// The patterns match bytes, since the file need not be UTF-8.
static const struct {
    const char *pattern, *name;
    CauseId cause;
    const char *replacement;
} artifacts[] = {
    {"^[ \\t]*(?:```|~~~[\\w+]*$)", "a Markdown fence", CAUSE_MARKDOWN_FENCE, NULL},
    {"\\xC2\\xA0|\\xE2\\x80[\\x87\\xAF]|(?<![\\x80-\\x9F\\xA1-\\xFF])(?<!\\xA0)\\xA0", "a no-break space",
     CAUSE_PASTED_CHARACTER, "an ordinary space"},
    {"\\xE2\\x80[\\x80-\\x8A]|\\xE3\\x80\\x80", "a typographic space", CAUSE_PASTED_CHARACTER,
     "an ordinary space"},
    {"\\xE2\\x80[\\x8B-\\x8F]|\\xE2\\x81\\xA0|\\xEF\\xBB\\xBF", "an invisible character",
     CAUSE_PASTED_CHARACTER, "nothing"},
    {"\\xE2\\x80[\\x98\\x99\\x9C\\x9D]", "a curly quotation mark", CAUSE_PASTED_CHARACTER, "a straight one"},
    {"\\xE2\\x80[\\x90-\\x94]|\\xE2\\x88\\x92", "a typographic dash", CAUSE_PASTED_CHARACTER,
     "an ordinary minus sign"},
};

// The offset of the first match in code, or -1.
static int find_in_code(const char *code, const char *wanted)
{
    g_autofree char *pattern = g_strconcat("(?:" COMMENT_OR_LITERAL ")(*SKIP)(*FAIL)|", wanted, NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = -1;
    if (g_regex_match(regex, code, 0, &match))
        g_match_info_fetch_pos(match, 0, &start, NULL);
    return start;
}

Finding *pasted_text_find(const SourceFile *file)
{
    for (size_t i = 0; i < G_N_ELEMENTS(artifacts); i++) {
        int offset = find_in_code(file->code, artifacts[i].pattern);
        if (offset < 0)
            continue;
        int line = source_file_line_at(file, offset);
        Finding *finding = finding_error(
            KIND_COMPILE_ERROR, "Line %d has %s, which the compiler cannot read.", line, artifacts[i].name);
        finding_set_cause(finding, (Cause){artifacts[i].cause, .what = artifacts[i].replacement});
        finding_cite(finding, file->name, line, 0);
        return finding;
    }
    return NULL;
}
