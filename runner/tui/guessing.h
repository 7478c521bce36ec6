// Finding a hidden bug: the cursor and marks in the task, guesses, and giving up.
#pragma once

#include "tui/session.h"

// Puts the cursor on the first line of code, with no marks.
void guessing_begin(Session *session);

// A bug is hidden, or may be once the verdict comes.
bool guessing_is_open(const Session *session);
// Only the first hint is given before a guess, since later ones name the bug.
bool guessing_holds_back_hints(const Session *session);

// False if the page should scroll instead, as it must to show a long story.
bool guessing_move_cursor(Session *session, int lines);
void guessing_toggle_mark(Session *session);
// `row` is of the task's page.
void guessing_click(Session *session, int row);

void guessing_ask_kind(Session *session);
void guessing_submit(Session *session, const BugKind *kind);
// Records that root cause as found, and puts it in focus.
void guessing_open_finding(Session *session, guint index);

void guessing_reveal(Session *session);
void guessing_toggle_guided(Session *session);

// Forgets the guess that is being judged, and the reply to the last.
void guessing_drop(Session *session);
