// The marks that diagrams are drawn with. Each is one column wide in both character sets.
#pragma once

#include "report/text.h"

typedef enum {
    GLYPH_VERTICAL,
    GLYPH_HORIZONTAL,
    GLYPH_DOTTED,
    GLYPH_BARRIER,
    GLYPH_BARRIER_CROSSING,
    GLYPH_CROSSING,
    GLYPH_BRANCH_RIGHT,
    GLYPH_BRANCH_LEFT,
    GLYPH_BRANCH_DOWN,
    GLYPH_LEFT,
    GLYPH_RIGHT,
    GLYPH_UP,
    GLYPH_DOWN,
    GLYPH_BULLET,
    GLYPH_STEP,
    GLYPH_DOT,
    GLYPH_TICK,
    GLYPH_WRONG,
    GLYPH_FULL,
    GLYPH_EMPTY,
    GLYPH_COUNT
} Glyph;

const char *glyph(const Text *text, Glyph which);
void glyph_add(Text *text, Style style, Glyph which);

// A heading with a rule to the right margin.
void glyph_heading(Text *text, const char *title);
void glyph_progress_bar(Text *text, int done, int total, int width);
