#pragma once

#include "report/text.h"

typedef struct {
    const char *title;
    const char *source;
} DiffSide;

// Adds two versions of a CUDA file with their differences marked: side by side if there is room.
void diff_render(Text *text, DiffSide left, DiffSide right);

// The same, with the line numbers of `after`, which a verdict on the patch uses.
void diff_render_patch(Text *text, const char *before, const char *after);
