// The menu of the kinds of bug, which ends a guess and gives the reason for rejecting a patch.
#pragma once

#include "tui/session.h"

void kind_menu_open(Session *session);
void kind_menu_close(Session *session);

void kind_menu_move(Session *session, int rows);
// False if no kind has that letter.
bool kind_menu_select_by_key(Session *session, gunichar key);

// Returns the row of the selected kind.
int kind_menu_render(Text *text, const Session *session, int height);
