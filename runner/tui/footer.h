#pragma once

#include "tui/session.h"

// Adds the keys that matter most just now, as many as fit on the line.
void footer_render(Text *text, const Session *session);
