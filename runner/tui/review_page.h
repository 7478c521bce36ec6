#pragma once

#include "tui/session.h"

// The patch under review, with the checker's verdict once the learner has decided; or the round's summary.
int review_page_render(Text *text, const Session *session, int height);
