// The diagrams of a finding. Each adds nothing if the finding lacks its data.
#pragma once

#include "judge/verdict/verdict.h"
#include "report/text.h"

// Two threads, from their last common synchronisation to the two accesses.
void picture_two_threads(Text *text, const Verdict *verdict, const Finding *finding);
// A lane for each host thread and stream, with the edges between them.
void picture_lanes(Text *text, const Finding *finding);
// What each thread of a block, or lane of a warp, did.
void picture_map(Text *text, const Finding *finding);
// Expected values beside actual ones.
void picture_mismatch(Text *text, const Finding *finding);

// Adds "writes tile[3]" for a party or a replay's step whose action is `action`.
void picture_add_access(Text *text, Style style, const char *action, const char *element);
