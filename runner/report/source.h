// CUDA source as styled text.
#pragma once

#include "report/text.h"

// One unwrapped line of text for each line of `source`.
Text *source_highlight(const Text *model, const char *source);

// Adds all of `source`, highlighted, with line numbers.
void source_render(Text *text, const char *source);

// The columns of a gutter whose line numbers go up to `last`, its rule included.
int source_gutter_width(int last);
// Adds " 12 │ "; a `number` of 0 leaves the place empty.
void source_gutter(Text *text, Style style, int number, int width);
// The blank columns that start a line.
int source_indent(const Line *line);
// Adds one highlighted line behind its gutter, over several rows if it is long.
void source_add_numbered(Text *text, const Line *line, Style style, int number, int gutter);
