// The list of exercises, by chapter.
#pragma once

#include "tui/session.h"

// Returns the line of the selected exercise.
int list_render(Text *text, const Session *session);
// The title and story of the selected exercise.
void list_render_preview(Text *text, const Session *session);

// NULL if the filter and the search leave nothing.
const Exercise *list_selected(const Session *session);
void list_move(Session *session, int rows);
// The exercise on that line of the list, or NULL.
const Exercise *list_at_line(const Session *session, int line);

// Opens the list, or closes it.
void list_toggle(Session *session);
void list_open_selected(Session *session);

void list_toggle_filter(Session *session, ListFilter filter);
void list_start_search(Session *session);
void list_type_in_search(Session *session, gunichar key);
// Clears the search too.
void list_clear_filters(Session *session);
