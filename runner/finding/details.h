// The parts of a finding, from which its pictures are drawn. docs/json.md gives their JSON. A finding owns
// its parts and their text (finding_allocate). A pointer is NULL where the part is absent.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A line of the user's own source.
typedef struct FindingSite {
    const char *file;
    int line;
    int column;               // 0 if unknown
    const char *function;     // or NULL
    const char *label;        // what happened there, or NULL
    struct FindingSite *path; // this line and the calls that led to it, innermost first
    size_t path_length;
} FindingSite;

// The memory that a finding concerns.
typedef struct {
    const char *name;    // "tile", or NULL
    const char *element; // "tile[3][17]"
    const char *space;   // "shared", "global", "pinned", ...
    int64_t offset, size;
    FindingSite *allocated;
} FindingObject;

typedef enum { PARTY_READS, PARTY_WRITES, PARTY_ATOMIC } PartyAction;

// One side of a race.
typedef struct {
    const char *who;
    PartyAction action;
    FindingSite *site;
    bool is_async_copy;
    bool in_kernel; // `block` and `thread` are set
    int block[3], thread[3];
    int round; // of the loop that both sides are in, from 1; 0 if there is none, or it is not known
} FindingParty;

// How far apart the two threads of a race within a launch are. A fix must cover the widest pair.
typedef enum { SPAN_NONE, SPAN_LANES, SPAN_WARPS, SPAN_BLOCKS } RaceSpan;

// The last synchronisation that both sides of a race passed.
typedef struct {
    const char *what; // "__syncthreads()"
    FindingSite *site;
} FindingSync;

typedef enum { LINK_ACCESS, LINK_BARRIER, LINK_RELEASE, LINK_SIGNAL, LINK_OBSERVE, LINK_ACQUIRE } LinkRole;

// A step on the way from the earlier access of a race to the later one, through atomics and fences.
typedef struct {
    LinkRole role;
    int party; // 0: on the earlier access's side of the signal; 1: on the later one's
    const char *who, *what;
    FindingSite *site;
    bool
        missing; // the program lacks this step, or has it with too narrow a scope; `what` says what is needed
} ChainLink;

// A thread of a deadlock that polls a word.
typedef struct {
    const char *who;
    FindingSite *site;
    const char *word, *value; // "locks[3]", and what it holds
    const char *writer;       // who holds the lock, or last wrote the word; or NULL
    FindingSite *written_at;
    bool is_lock;
} FindingWait;

typedef struct {
    char mark;
    const char *label;
    int line; // or 0
} MapLegend;

// A block, a warp or a grid, with one ASCII mark for each member and '.' for none.
typedef struct {
    const char *title;
    int width;
    const char *cells;
    MapLegend *legend;
    size_t legend_count;
} FindingMap;

typedef struct {
    int lane;
    const char *what;
    FindingSite *site;
    int *after; // the steps in other lanes that this one waits for
    size_t after_count;
    bool racing;
    int repeats; // how many similar steps this one stands for; 0 if only for itself
} TimelineStep;

// Host threads and streams, side by side.
typedef struct {
    const char **lanes;
    size_t lane_count;
    TimelineStep *steps;
    size_t step_count;
} FindingTimeline;

typedef struct {
    int row, column, rows, columns;
} MismatchWindow;

// A wrong output. The lists cover the window row by row: the whole output if it is small, else a part around
// the first wrong cell.
typedef struct {
    const char *case_name, *output;
    int rows, columns;
    int64_t wrong;  // how many cells
    bool any_order; // both sides were sorted
    MismatchWindow window;
    const char **expected, **actual; // NULL for a cell that was never written
    size_t expected_count, actual_count;
    int *cells; // the indexes of the wrong ones
    size_t cell_count;
} FindingMismatch;

typedef struct {
    const char *measure;
    int64_t value;
    bool too_low, too_high; // which bound was missed, and so is set
    int64_t at_least, at_most;
} FindingGoal;

// One access by a warp, as an example of why an efficiency goal was missed.
typedef struct {
    bool is_shared, writes;
    int size; // each lane's bytes
    int *lanes;
    int64_t *offsets; // one for each of those lanes, in bytes from the start of the array's first sector
    size_t lane_count, offset_count;
} FindingWarpAccess;

// The simulator's run that first showed a finding.
typedef struct {
    int schedule;
    const char *script; // that the run followed before that schedule took over; or NULL
    bool whole;         // the run of all cases in one process
    bool of_case;       // the next two are set
    int case_index;
    const char *case_name;
} FindingRun;
