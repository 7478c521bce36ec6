// The task: the story or specification, and the learner's file.
#pragma once

#include "tui/session.h"

// Returns the row of the cursor.
int task_page_render(Text *text, const Session *session, int height);

// The whole file under its name, with the lines of the finding in focus marked.
void task_page_add_file(Text *text, const Session *session);

// The line of the file on that row of the page as it was last drawn; 0 if there is none.
int task_page_line_at(const Session *session, int row);

// The row of the first TODO in the file, on a page as wide as `model`; or -1.
int task_page_todo_row(const Text *model, const Session *session);
