#include "sim/schedule/play.h"

#include "sim/schedule/trace.h"

#include <stdlib.h>

// Answer 0 finishes. Each player then has an answer for each option, and one to run.
enum { ANSWERS_PER_PLAYER = MOST_OPTIONS + 1 };

PlayMove play_choose(size_t players)
{
    uint32_t answer = schedule_pick(CHOICE_PLAYER, 1 + players * ANSWERS_PER_PLAYER);
    if (!answer--)
        return (PlayMove){.kind = PLAY_MOVE_FINISH};
    uint32_t option = answer % ANSWERS_PER_PLAYER;
    return (PlayMove){option == MOST_OPTIONS ? PLAY_MOVE_RUN : PLAY_MOVE_STEP, answer / ANSWERS_PER_PLAYER,
                      option % MOST_OPTIONS};
}

json_t *play_script(PlayMove move)
{
    uint32_t answer =
        1 + move.player * ANSWERS_PER_PLAYER + (move.kind == PLAY_MOVE_RUN ? MOST_OPTIONS : move.option);
    char *text = trace_text_with(trace_length(), move.kind == PLAY_MOVE_FINISH ? 0 : answer);
    json_t *script = json_string(text);
    free(text);
    return script;
}
