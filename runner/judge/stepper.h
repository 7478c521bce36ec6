// A run on the simulator in which the caller decides who steps. Each step runs the program again, with the
// moves so far as a scripted prefix, so undo costs the same as a step.
#pragma once
#include "judge/judge.h"

typedef struct Stepper Stepper;

typedef enum { PLAYER_READY, PLAYER_WAITING, PLAYER_ENDED } PlayerStatus;

// A GPU thread, a stream or a host thread that the learner moves.
typedef struct {
    char *name; // "thread 5 of block 1", "stream upload", "main thread"
    PlayerStatus status;
    char *file; // where it stands: the line that it runs next, or waits in. NULL if it has none
    int line;
    int caller;         // the line that called the function which holds `line`, or 0
    bool spins;         // it repeats a read, and nothing has changed since the last one
    char *doing;        // "will read tile[5]", "waits at the barrier for thread 3 and 60 more threads"
    GPtrArray *options; // of char: what its next step may do. One entry, unless a load may see several values
} Player;

// A piece of memory that the players touch.
typedef struct {
    char *name, *value; // "tile[5]"; "42" or "not written"
    bool changed;       // by the last move
} WatchedValue;

typedef struct {
    int player;
    int line;
    char *text; // "read tile[5] = 0"
} PlayedStep;

typedef enum { PLAY_GOES_ON, PLAY_RIGHT, PLAY_WRONG_RESULT, PLAY_HANG, PLAY_CRASH } PlayOutcome;

typedef struct {
    GPtrArray *players; // of Player, at most 6; streams and host threads are added as they appear
    GPtrArray *values;  // of WatchedValue, at most 8
    GPtrArray *log;     // of PlayedStep, oldest first
    size_t left_out;    // how many steps came before the first of the log
    char *others;       // a sentence on how the threads that are not shown move; or NULL
    char *case_name;    // or NULL
    PlayOutcome outcome;
    Verdict *ending; // once the outcome is known: this run's findings, with the wrong table if there is one
    bool order_matters; // false if the program went wrong in every order that is known
    size_t moves;       // how many can be undone
} PlayState;

// Builds the attempt and runs it to the first choice. The players come from the first fault of `verdict`,
// which may be an earlier verdict on the same exercise, so that the same threads can be tried after a fix; or
// NULL. Slow the first time, like judge_attempt. `attempt` must outlive the Stepper.
Stepper *stepper_new(Judge *judge, const Attempt *attempt, const Verdict *verdict, GError **error);
void stepper_free(Stepper *stepper);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stepper, stepper_free)

// Valid until the next move.
const PlayState *stepper_state(const Stepper *stepper);

// Each of these is one move. On failure the state stays as it was.
bool stepper_step(Stepper *stepper, size_t player, size_t option, GError **error);
bool stepper_run(Stepper *stepper, size_t player, GError **error); // until it waits, ends or has a choice
bool stepper_finish(Stepper *stepper, GError **error);             // everyone, in an ordinary order

bool stepper_undo(Stepper *stepper); // false at the start
