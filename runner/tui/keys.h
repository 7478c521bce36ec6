// Keys become named requests. The same table writes the help.
#pragma once

#include "tui/session.h"

typedef enum {
    REQUEST_NONE,
    REQUEST_QUIT,
    REQUEST_BACK,
    REQUEST_HELP,
    REQUEST_REDRAW,

    REQUEST_UP,
    REQUEST_DOWN,
    REQUEST_PAGE_UP,
    REQUEST_PAGE_DOWN,
    REQUEST_TOP,
    REQUEST_BOTTOM,
    REQUEST_TAB, // the key says which
    REQUEST_NEXT_TAB,
    REQUEST_PREVIOUS_TAB,

    REQUEST_EDIT,
    REQUEST_RUN,
    REQUEST_NEXT,
    REQUEST_HINT,
    REQUEST_VERDICT,
    REQUEST_WHY,
    REQUEST_REPLAY,
    REQUEST_FLIP,
    REQUEST_NEXT_FAULT,
    REQUEST_PREVIOUS_FAULT,
    REQUEST_SOLUTION,
    REQUEST_RESET,
    REQUEST_CHECK_ALL,
    REQUEST_OUTPUT,

    REQUEST_MARK,
    REQUEST_GUESS,
    REQUEST_REVEAL,
    REQUEST_TOGGLE_GUIDED,
    REQUEST_CHOOSE,

    REQUEST_REVIEW,
    REQUEST_DRILL,
    REQUEST_APPROVE,
    REQUEST_REJECT,

    REQUEST_SCHEDULE,
    REQUEST_STEP, // a digit says who, and a letter which outcome
    REQUEST_RUN_PLAYER,
    REQUEST_FINISH,
    REQUEST_UNDO,
    REQUEST_RESTART,

    REQUEST_LIST,
    REQUEST_SEARCH,
    REQUEST_OPEN,
    REQUEST_FILTER_DONE,
    REQUEST_FILTER_PENDING,
} Request;

Request keys_lookup(const Session *session, gunichar key);

// The keys of that view.
void keys_render_help(Text *text, ViewId view);
