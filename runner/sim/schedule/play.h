// The learner as the scheduler. Their moves so far are a script; at the first choice past it, the run reports
// its state, with the script of each move on offer, and ends.
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_OPTIONS = 4 };

typedef enum { PLAY_MOVE_STEP, PLAY_MOVE_RUN, PLAY_MOVE_FINISH } PlayMoveKind;

typedef struct {
    PlayMoveKind kind;
    size_t player;
    uint32_t option; // of a step
} PlayMove;

PlayMove play_choose(size_t players);

// The script that makes this move next.
json_t *play_script(PlayMove move);
