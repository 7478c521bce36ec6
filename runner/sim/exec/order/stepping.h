// Runs launches a move at a time. Lanes are held before each instruction at which order can show, until the
// schedule lets them make it. All of a launch's blocks are resident.
#pragma once
#include "sim/exec/order/target.h"
#include "sim/schedule/schedule.h"

enum { SPIN_STATES = 8 };

// The reads of a thread since it last changed anything, to tell that it spins.
typedef struct {
    struct {
        uint64_t state;
        MemoryTarget target;
        uint64_t bits;
    } reads[SPIN_STATES];
    unsigned count;
} SpinRecord;

typedef struct {
    Move move; // valid while it is held, if `is_described`
    bool is_described, has_moved;
    unsigned spin_start; // where `move.repeats`, the first read of the loop
    uint64_t state;
    uint64_t footprint; // a hash of what it touched before its first move
    SpinRecord spin;
} SteppedLane;

typedef struct SteppedWarp {
    LaneMask granted;   // these pass their next hold
    LaneMask unchecked; // these pass every hold until they meet others
    LaneMask logged;    // their steps go to the log, and their plain accesses have weak memory
    SteppedLane lanes[];
} SteppedWarp;

// Gives the lanes to hold before an instruction other than arithmetic.
LaneMask stepping_hold(const Step *step);

// Starts all the blocks. Each warp has a SteppedWarp until stepping_end.
void stepping_begin(Launch *launch);

// Lets all the lanes go, for the launch to end a warp at a time.
void stepping_end(Launch *launch);

// Runs until every lane of the block is held, waits or has ended. False if that takes very long.
bool stepping_settle(Block *block);

// Lets held lanes of the warp run one instruction and go on.
void stepping_release(Warp *warp, LaneMask lanes);

typedef enum {
    STEPPED_TO_END,
    STEPPED_TO_FAULT, // a launch has an error
    STEPPED_TO_STOP,  // nobody can go on, or it has taken too long
    STEPPED_IN_VAIN,  // the policy abandoned it
} SteppingOutcome;

typedef struct {
    SteppingOutcome outcome;
    uint32_t moves;
    uint64_t work; // in the time of warp instructions
} SteppingResult;

// Runs the launches together in MODE_THREADS. Only an attempt of a search has `note_move`, and its
// releases are taken back.
SteppingResult stepping_run(Launch *const *launches, size_t count,
                            void (*note_move)(uint32_t source, bool wrote));
