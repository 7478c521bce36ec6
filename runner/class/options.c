#include "class/options.h"

#include "book/error.h"
#include "judge/judge.h"

SheetOptions sheet_options;

const GOptionEntry sheet_option_table[] = {
    {"sheet", 0, 0, G_OPTION_ARG_FILENAME, &sheet_options.sheet,
     "fill in a copy of this Canvas or Moodle sheet", "FILE"},
    {"column", 0, 0, G_OPTION_ARG_FILENAME, &sheet_options.column,
     "the heading of the sheet's column for the marks", "HEADING"},
    G_OPTION_ENTRY_NULL,
};

bool load_given_sheet(const char *title, Sheet **sheet, GError **error)
{
    if (!sheet_options.sheet)
        return !sheet_options.column || book_fail(error, "--column needs --sheet");
    *sheet = sheet_load(sheet_options.sheet, sheet_options.column, title, error);
    return *sheet;
}

bool check_visibility(const char *visibility, GError **error)
{
    return !visibility || g_regex_match_simple("^(" VISIBILITIES ")\\z", visibility, G_REGEX_RAW, 0) ||
           book_fail(error, "the visibility '%s' is not one of " VISIBILITIES, visibility);
}

static bool parse_seed(const char *flag, const char *text, gint64 *seed, GError **error)
{
    return !text || g_ascii_string_to_signed(text, 10, 0, G_MAXUINT32, seed, NULL) ||
           book_fail(error, "%s takes a whole number from 0 to %u, not '%s'", flag, G_MAXUINT32, text);
}

bool parse_seeds(const char *open, const char *hidden, GradingSeeds *seeds, GError **error)
{
    gint64 value = JUDGE_DEFAULT_SEED;
    seeds->hidden = NO_SEED;
    bool valid = parse_seed("--seed", open, &value, error) &&
                 parse_seed("--hidden-seed", hidden, &seeds->hidden, error);
    seeds->open = (guint32)value;
    return valid;
}
