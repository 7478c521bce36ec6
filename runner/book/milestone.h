// What progress records of an exercise, apart from its file and its pass.
#pragma once
#include <stdbool.h>

typedef enum {
    MILESTONE_GUESSED,       // made a guess, right or wrong; a reset clears it
    MILESTONE_REVEALED,      // asked to see every finding; a reset clears it
    MILESTONE_AIDED,         // has been shown a finding that they did not find, or the model answer
    MILESTONE_FIXED_UNAIDED, // first passed with no hint and no other aid
    MILESTONE_WON_SCHEDULE,  // made the program go wrong by choosing the order of its steps
} Milestone;

// How the learner has done on one review patch. All zero if they have not seen it.
typedef struct {
    int last;    // when they last answered it, counted in patches answered in the whole workspace
    int streak;  // right answers in a row
    bool missed; // they have answered it wrongly at some time
} ReviewRecord;
