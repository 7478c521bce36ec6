// The whole screen as one styled text: header, tabs, panes, status and keys.
#pragma once

#include "tui/session.h"
#include "tui/terminal.h"

// Also lays out the pages that it shows, and keeps their scrolling within bounds.
Text *screen_compose(Session *session, ScreenSize size);

bool screen_shows(const Session *session, ScreenSize size, ViewId view);

// What is under the mouse.
typedef struct {
    ViewId view;
    bool tab; // its tab, not its page
    int line; // of the page
} MouseTarget;

bool screen_find(const Session *session, ScreenSize size, const InputEvent *mouse, MouseTarget *target);
