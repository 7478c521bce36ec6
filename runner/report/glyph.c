#include "report/glyph.h"

static const struct {
    const char *unicode;
    const char *ascii;
} GLYPHS[GLYPH_COUNT] = {
    [GLYPH_VERTICAL] = {"│", "|"},
    [GLYPH_HORIZONTAL] = {"─", "-"},
    [GLYPH_DOTTED] = {"┊", ":"},
    [GLYPH_BARRIER] = {"═", "="},
    [GLYPH_BARRIER_CROSSING] = {"╪", "+"},
    [GLYPH_CROSSING] = {"┼", "+"},
    [GLYPH_BRANCH_RIGHT] = {"├", "+"},
    [GLYPH_BRANCH_LEFT] = {"┤", "+"},
    [GLYPH_BRANCH_DOWN] = {"┬", "+"},
    [GLYPH_LEFT] = {"◂", "<"},
    [GLYPH_RIGHT] = {"▸", ">"},
    [GLYPH_UP] = {"↑", "^"},
    [GLYPH_DOWN] = {"↓", "v"},
    [GLYPH_BULLET] = {"•", "*"},
    [GLYPH_STEP] = {"●", "o"},
    [GLYPH_DOT] = {"·", "."},
    [GLYPH_TICK] = {"✓", "+"},
    [GLYPH_WRONG] = {"✗", "x"},
    [GLYPH_FULL] = {"━", "#"},
    [GLYPH_EMPTY] = {"─", "-"},
};

const char *glyph(const Text *text, Glyph which)
{
    return text->ascii ? GLYPHS[which].ascii : GLYPHS[which].unicode;
}

void glyph_add(Text *text, Style style, Glyph which)
{
    text_add(text, style, glyph(text, which));
}

void glyph_heading(Text *text, const char *title)
{
    text_gap(text);
    if (text_measure(title) >= text->width) {
        text_paragraph(text, STYLE_HEADING, title);
        return;
    }
    text_addf(text, STYLE_HEADING, "%s ", title);
    text_repeat(text, STYLE_FAINT, glyph(text, GLYPH_HORIZONTAL), text->width - text_column(text));
    text_end_line(text);
}

void glyph_progress_bar(Text *text, int done, int total, int width)
{
    // Any progress shows, and only all of it fills the bar.
    int full = done > 0 && total > 0 ? MAX(done * width / total, 1) : 0;
    text_repeat(text, STYLE_PASS, glyph(text, GLYPH_FULL), full);
    text_repeat(text, STYLE_FAINT, glyph(text, GLYPH_EMPTY), width - full);
}
