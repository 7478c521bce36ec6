// How each Style looks, for curses, ANSI and HTML alike.
#pragma once

#include "report/text.h"

// THEME_EITHER has middle tones, for a terminal whose background is not known.
typedef enum { THEME_EITHER, THEME_DARK, THEME_LIGHT, THEME_COUNT } Theme;

enum { LOOK_BOLD = 1, LOOK_ITALIC = 2, LOOK_UNDERLINE = 4, LOOK_REVERSE = 8 };
enum { NO_COLOUR = -1 };

typedef struct {
    const char *name;
    unsigned attributes;
    short basic;               // one of the eight colours that every terminal has
    short colour[THEME_COUNT]; // one of 256
} Look;

const Look *style_look(Style style);

// From WARPBOOK_THEME, or else COLORFGBG.
Theme style_theme(void);
bool style_colour_allowed(void);
bool style_locale_is_ascii(void);
