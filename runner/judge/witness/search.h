// The search for one finding's witness: the orders that it has kept, and the ways to look for more.
#pragma once
#include "judge/witness/witness.h"

enum {
    // The simulator's BaseOrder.
    BASE_LOCKSTEP = 1,
    BASE_COUNT = 4,
    MOST_WITNESS_CASES = 4,
};

// One order, and how it ended.
typedef struct {
    json_t *steps; // the report's; NULL if there is no such order
    Harm harm;
    json_t *mismatch;
    const char *case_name;
} Order;

Order order_of(const SimulatorRun *run, json_t *steps); // takes the steps
void order_clear(Order *order);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Order, order_clear)

typedef struct {
    Job *job;
    const BuiltProgram *program;
    const Finding *finding;
    size_t case_index;
    bool is_too_long;
    Order wrong, right;
    int clarity; // of the two as a pair
} WitnessSearch;

WitnessSearch witness_search_for(Job *job, const BuiltProgram *program, const Finding *finding);
void witness_search_clear(WitnessSearch *search);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WitnessSearch, witness_search_clear)

// witness_run on the search's case. False at once if the program has proved too long.
bool witness_search_run(WitnessSearch *search, json_t *settings, SimulatorRun *run);

// Takes the order, if it is the first wrong one or the first right one.
void witness_search_keep(WitnessSearch *search, Order *order);
bool witness_search_has_both(const WitnessSearch *search);

// Between streams, or a stream and the host.
bool race_is_between_tasks(const Finding *finding);

// Within a launch, but one side is an asynchronous copy and so no step of a thread.
bool race_is_with_a_copy(const Finding *finding);

void witness_search_pairs(WitnessSearch *search);  // directs the two threads of a race
void witness_search_copy(WitnessSearch *search);   // lets a copy take effect early and late
void witness_search_orders(WitnessSearch *search); // tries schedules, and explores
