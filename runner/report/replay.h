// A race run twice, once in each order.
#pragma once

#include "judge/verdict/verdict.h"
#include "report/text.h"

typedef struct {
    const Verdict *verdict;
    const Finding *race;
    const json_t *runs[2]; // what judge_replay gave with that party first
} Replay;

int replay_step_count(const Replay *replay, int first);
// The step at which the party that goes first makes its racing access.
int replay_first_access(const Replay *replay, int first);

// Adds one order as far as `step`, and what both orders come to, in about `height` rows.
void replay_render(Text *text, const Replay *replay, int first, int step, int height);

// Adds both orders from start to end.
void replay_render_whole(Text *text, const Replay *replay);
