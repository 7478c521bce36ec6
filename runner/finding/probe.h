// A probe: what the accesses made through two source lines have to do with each other. It gives a learner who
// suspects those lines a true answer.
#pragma once
#include "finding/kind.h"

#include <jansson.h>

// Each holds only if none of the later ones does.
typedef enum {
    PROBE_NO_ACCESS,   // a line touches no shared or global memory
    PROBE_DISJOINT,    // they never touch the same element
    PROBE_ONLY_READS,  // where they do, both only read
    PROBE_SAME_THREAD, // where one writes, the same thread does both
    PROBE_ATOMIC,      // where different threads do, both are atomic
    PROBE_ORDERED,     // the orderings in `by` separate them
    PROBE_ACCEPTED,    // they are unordered, in a way that only gets a note
    PROBE_UNKNOWN,     // the run could not tell, as when there are too many accesses
    PROBE_RACE,
} ProbeRelation;

typedef enum {
    ORDERED_BY_BARRIER,
    ORDERED_BY_WARP_SYNC,
    ORDERED_BY_ACQUIRE,
    ORDERED_BY_ASYNC_WAIT,
    ORDERED_BY_ATOMIC,   // an atomic read saw the earlier write to the same word
    ORDERED_BY_STREAM,   // one stream runs them one after the other
    ORDERED_BY_QUEUEING, // the host's access comes before it queues the work
    ORDERED_BY_HOST_WAIT,
    ORDERED_BY_EVENT,
    ORDERED_BY_DEFAULT_STREAM,
    ORDERED_BY_GRAPH,
    ORDERED_BY_THREAD, // the start or the join of a host thread
    ORDERED_BY_CALL,   // anything else on the host, such as a lock
} OrderingKind;

typedef struct {
    OrderingKind kind;
    int line;       // or 0
    unsigned later; // bit n: it puts an access of the probe's line n after one of the other line
} Ordering;

enum { PROBE_ORDERINGS = 3 };

// One that is zeroed but for its lines has seen nothing yet.
typedef struct {
    int lines[2]; // they may be equal: a line can race with itself
    bool accesses[2];
    ProbeRelation relation;
    FindingKind kind; // of a race
    Ordering by[PROBE_ORDERINGS];
    size_t ordering_count;
} Probe;

void probe_add_ordering(Probe *probe, Ordering ordering);

// Adds what another run showed of the same lines.
void probe_merge(Probe *probe, const Probe *run);

// Writes the answer as a sentence or two, as snprintf would.
void probe_spell(const Probe *probe, char *text, size_t room);

// The "probe" of the simulator's report.
json_t *probe_to_json(const Probe *probe);
bool probe_from_json(Probe *probe, const json_t *json);
