// What each view says.
#pragma once

#include "tui/session.h"

const char *page_title(ViewId view);

// Lays the view out for `height` rows, and returns the line where its newest or selected part starts.
int page_render(Text *text, const Session *session, ViewId view, int height);

// Adds a line that offers a key.
void page_add_prompt(Text *text, const char *key, const char *purpose);
