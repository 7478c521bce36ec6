// What a run learns about the orders that it did not take. The judge decides from this which runs follow.
#pragma once
#include "sim/schedule/schedule.h"

#include <jansson.h>

// Why the order of threads or of device work can change what a program does.
typedef enum {
    MATTERS_STRONG_ACCESS, // a thread uses or overwrites what an atomic or volatile access finds
    MATTERS_WAIT_LOOP,     // ... in a loop that waits
    MATTERS_STRONG_READ,   // a strong access other than an exchange or a compare-and-swap, which a write may
                           // follow
    MATTERS_STALE_VALUE,   // ... and a stale value may give what no interleaving does
    MATTERS_BARRIER_ARRIVAL, // a counted barrier may be opened by different warps
    MATTERS_WARP_SPLIT,      // __activemask()
    MATTERS_OVERLAP,         // kernels with strong accesses may run side by side
    MATTERS_RACE,
    MATTERS_HOST_POLLING,  // the host looks at device work that has not ended
    MATTERS_HOST_FUNCTION, // or a second host thread
    MATTERS_HOST_THREAD,
    MATTERS_HOST_CONTENTION, // several host threads, a lock that changes hands, or a sleep among threads
    MATTERS_UNEXPLORED,      // in a way that no schedule of ours varies, such as how float atomics round
} OrderMatters;

void coverage_note(OrderMatters reason);

// Nothing so far stands in the way of having tried every order.
bool coverage_may_be_complete(void);

// Launches of this kernel deserve a search.
void coverage_note_kernel(const char *symbol);

// Each other answer to a choice of the runtime's is a run to try, if the host's order turns out to matter.
void coverage_note_host_choice(ChoiceKind kind, const Candidates *candidates, uint32_t answer);

// A script for a run to try; takes the text. NULL stands for one that is too long to give.
void coverage_add_alternative(char *script, bool seems_faulty);

// What the search of one launch did.
typedef struct {
    uint64_t orders, work;
    uint32_t preemptions; // with stale reads: every order with fewer was tried
    bool is_complete;
} SearchSummary;
void coverage_note_search(SearchSummary summary);

// The run was so short that more schedules cost little.
void coverage_note_brief_run(void);

// The report's "schedules" and "orders" (docs/simulator-protocol.md).
unsigned coverage_schedules_wanted(void);
json_t *coverage_json(bool found_fault);
