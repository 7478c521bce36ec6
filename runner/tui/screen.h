// The whole screen as one styled text: header, tabs, panes, status and keys.
#pragma once

#include "tui/session.h"
#include "tui/terminal.h"

// Also lays out the pages that it shows, and keeps their scrolling within bounds.
Text *screen_compose(Session *session, Size size);

bool screen_shows(const Session *session, Size size, View view);

// What is under the mouse.
typedef struct {
    View view;
    bool tab; // its tab, not its page
    int line; // of the page
} Target;

bool screen_find(const Session *session, Size size, const Input *mouse, Target *target);
