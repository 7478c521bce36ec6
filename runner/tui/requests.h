// What the learner's keys and clicks do.
#pragma once

#include "tui/session.h"
#include "tui/terminal.h"

void requests_handle(Session *session, const InputEvent *input);
