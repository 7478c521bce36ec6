#pragma once

#include "tui/session.h"

// The source with each player at its line, the players, the values and the latest steps; or how it ended.
int schedule_page_render(Text *text, const Session *session, int height);
