// What each view says.
#pragma once

#include "tui/session.h"

const char *page_title(View view);

// Lays the view out for `height` rows, and returns the line where its newest or selected part starts.
int page_render(Text *text, const Session *session, View view, int height);
