// Every choice that CUDA leaves open is made by schedule_choose. A script answers first, then a policy; the
// answers are the run's trace. docs/schedules.md explains the whole.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Unless a comment says otherwise, there are two candidates: 0 for no and 1 for yes.
typedef enum {
    // At the start of a launch.
    CHOICE_LAUNCH_MODE,     // a LaunchMode
    CHOICE_REVERSE_LAUNCH,  // start its blocks and warps from the last
    CHOICE_FIRST_BLOCK,     // which block starts first
    CHOICE_BLOCKS_TOGETHER, // how many blocks run at a time, less one

    // In a launch that runs a warp at a time.
    CHOICE_FIRST_WARP,         // which warp of a block has the first turn
    CHOICE_LANE,               // which lane of an atomic goes next
    CHOICE_SWITCH_AFTER_WRITE, // let other warps run after a strong write
    CHOICE_SWITCH_AFTER_READ,  // the same after a strong read
    CHOICE_KEEP_POLLING,       // look again at once, although nothing has changed
    CHOICE_REST,               // how many turns a warp that gave way stays away
    CHOICE_PAUSE_KERNEL,       // let the kernels of other streams run

    // In a launch that runs a thread at a time.
    CHOICE_THREAD, // which of the moves is made

    // In any launch.
    CHOICE_SPLIT_WARP,   // how many lanes reach __activemask() ahead of the others; 0 if all do
    CHOICE_STORE_READ,   // which store a strong read sees, the newest first
    CHOICE_STORE_BEFORE, // which store a strong write follows in coherence order, the newest first
    CHOICE_COPY_AT_ONCE, // an asynchronous copy takes effect when it is issued, and not when it is waited for

    CHOICE_PLAYER, // the learner's move: see play.h

    // In the runtime.
    CHOICE_TASK,         // which stream's task starts
    CHOICE_DEVICE_TURNS, // how long the device runs ahead of a host that could go on: a DeviceTurns
    CHOICE_SWITCH_HOST,  // let another host thread run
    CHOICE_HOST_THREAD,  // which one: they come in a circle that ends with the running one
    CHOICE_YIELD_ATOMIC, // let others go first at a host atomic
    CHOICE_STALL_QUERY,  // a query fails without the device having moved
    CHOICE_HURRY_SLEEP,  // a sleep ends before any other thread has moved
    CHOICE_KIND_COUNT,
} ChoiceKind;

typedef enum {
    MODE_WARPS,      // a warp at a time, and every load sees the newest store
    MODE_WEAK_WARPS, // a warp at a time, with weak memory
    MODE_THREADS,    // a thread at a time, from one strong access to the next, with weak memory
    MODE_DIRECTED,   // an access at a time, for a witness or for the learner
    MODE_COUNT,
} LaunchMode;

// The answers in between are numbers of turns.
enum { DEVICE_TURNS_NONE, DEVICE_TURNS_ALL = 9, DEVICE_TURNS_COUNT };

typedef enum {
    MOVE_LOAD,
    MOVE_STORE,
    MOVE_UPDATE,  // a read-modify-write
    MOVE_ORDERED, // it always sees the last move at its location: an mbarrier, a counted barrier, a fence
} MoveKind;

// What one thread does next.
typedef struct {
    uint64_t thread; // the same in every attempt at a launch
    MoveKind kind;
    uint64_t location;
    uint32_t site;
    uint64_t block;
    uint32_t barrier_phase; // goes up when all of that block's threads meet
    uint64_t symmetry;      // threads that have the same one, other than 0, can be exchanged
    bool repeats;           // it spins: it has been in this state before, and has changed nothing since
} Move;

typedef struct {
    uint32_t count;
    uint32_t usual;          // the answer of the forward schedule
    uint32_t newest;         // CHOICE_HOST_THREAD: the one that started last
    const Move *moves;       // CHOICE_THREAD
    const uint32_t *made_by; // CHOICE_STORE_READ: how many moves had been made once each store was there
    bool is_first_access;    // CHOICE_STORE_READ: the thread has made no other atomic or volatile access
    bool oldest_was_read;    // CHOICE_STORE_READ: there are several, and the oldest was read at this site
} Candidates;

// Only the systematic policy gives this: the rest of the attempt would repeat an earlier one.
#define ANSWER_ABANDON UINT32_MAX

uint32_t schedule_choose(ChoiceKind kind, Candidates candidates);

static inline uint32_t schedule_pick(ChoiceKind kind, uint32_t count)
{
    return schedule_choose(kind, (Candidates){.count = count});
}

// A question of yes or no, with the forward schedule's answer.
static inline bool schedule_ask(ChoiceKind kind, bool usual)
{
    return schedule_choose(kind, (Candidates){.count = 2, .usual = usual});
}

typedef uint32_t Policy(ChoiceKind kind, const Candidates *candidates);

// Puts a policy in place of the one that the settings name, and gives the one that it replaces.
Policy *schedule_set_policy(Policy *policy);

// Reads the settings. It comes before the first choice.
void schedule_start(void);
