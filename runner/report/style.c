#include "report/style.h"

#include <stdlib.h>
#include <string.h>

enum { NONE = NO_COLOUR, RED = 1, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE, BRIGHT_BLACK };

static const Look LOOKS[STYLE_COUNT] = {
    [STYLE_PLAIN] = {"plain", 0, NONE, {NONE, NONE, NONE}},
    [STYLE_STRONG] = {"strong", LOOK_BOLD, NONE, {NONE, NONE, NONE}},
    [STYLE_EMPHASIS] = {"emphasis", LOOK_ITALIC, NONE, {NONE, NONE, NONE}},
    [STYLE_FAINT] = {"faint", 0, NONE, {244, 245, 242}},
    [STYLE_HEADING] = {"heading", LOOK_BOLD, NONE, {32, 111, 25}},
    [STYLE_CODE] = {"code", 0, CYAN, {31, 116, 24}},
    [STYLE_LINK] = {"link", LOOK_UNDERLINE, NONE, {32, 111, 25}},
    [STYLE_KEY] = {"key", LOOK_BOLD, NONE, {32, 111, 25}},
    [STYLE_PASS] = {"pass", LOOK_BOLD, GREEN, {34, 114, 28}},
    [STYLE_FAIL] = {"fail", LOOK_BOLD, RED, {196, 203, 160}},
    [STYLE_NOTE] = {"note", LOOK_BOLD, YELLOW, {136, 221, 130}},
    [STYLE_FIRST] = {"first", LOOK_BOLD, MAGENTA, {166, 215, 166}},
    [STYLE_SECOND] = {"second", LOOK_BOLD, CYAN, {33, 81, 26}},
    [STYLE_THIRD] = {"third", LOOK_BOLD, YELLOW, {164, 213, 127}},
    [STYLE_KEYWORD] = {"keyword", 0, MAGENTA, {134, 176, 90}},
    [STYLE_TYPE] = {"type", 0, GREEN, {30, 79, 29}},
    [STYLE_BUILTIN] = {"builtin", 0, CYAN, {32, 111, 25}},
    [STYLE_LITERAL] = {"literal", 0, RED, {131, 180, 94}},
    [STYLE_COMMENT] = {"comment", 0, NONE, {244, 245, 242}},
    [STYLE_DIRECTIVE] = {"directive", 0, MAGENTA, {97, 140, 54}},
    [STYLE_ADDED] = {"added", LOOK_BOLD, GREEN, {34, 114, 28}},
    [STYLE_REMOVED] = {"removed", LOOK_BOLD, RED, {167, 203, 160}},
    [STYLE_CONTROL] = {"control", LOOK_REVERSE, NONE, {244, 245, 242}},
    [STYLE_SELECTED] = {"selected", LOOK_REVERSE | LOOK_BOLD, NONE, {32, 111, 25}},
};

const Look *style_look(Style style)
{
    return &LOOKS[style];
}

Theme style_theme(void)
{
    const char *chosen = g_getenv("WARPBOOK_THEME");
    if (g_strcmp0(chosen, "dark") == 0)
        return THEME_DARK;
    if (g_strcmp0(chosen, "light") == 0)
        return THEME_LIGHT;

    // "FOREGROUND;BACKGROUND", in the terminal's sixteen colours.
    const char *colours = g_getenv("COLORFGBG");
    const char *last = colours ? strrchr(colours, ';') : NULL;
    if (!last || !g_ascii_isdigit(last[1]))
        return THEME_EITHER;
    long background = strtol(last + 1, NULL, 10);
    return background < WHITE || background == BRIGHT_BLACK ? THEME_DARK : THEME_LIGHT;
}

bool style_colour_allowed(void)
{
    const char *refusal = g_getenv("NO_COLOR");
    return (!refusal || !*refusal) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

bool style_locale_is_ascii(void)
{
    return !g_get_charset(NULL);
}
