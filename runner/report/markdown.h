#pragma once

#include "report/text.h"

// Adds Markdown, wrapped to the text's width, with its code highlighted.
void markdown_render(Text *text, const char *markdown);
