// A finding: one fault or note, as the simulator, the judge and every view share it.
#pragma once
#include "finding/cause.h"
#include "finding/details.h"
#include "finding/kind.h"

#include <jansson.h>
#include <stdarg.h>

typedef enum { SEVERITY_ERROR, SEVERITY_NOTE } Severity;
typedef enum { FOUND_BY_SIMULATOR, FOUND_BY_GPU, FOUND_BY_SANITIZER } FoundBy;

// A limit that the user can raise.
typedef enum {
    BUDGET_NONE,
    BUDGET_INSTRUCTIONS,
    BUDGET_HOST_STEPS,
    BUDGET_MEMORY,
    BUDGET_THREADS,
    BUDGET_SECONDS,
    BUDGET_COUNT
} Budget;

extern const char *const budget_names[BUDGET_COUNT]; // as in the JSON, and in the flags that raise them

enum { NO_ROOT = -1 };

typedef struct Finding {
    FindingKind kind;
    Severity severity;
    const char *message; // what happened
    CauseId cause_id;    // why; finding_set_cause sets both
    const char *cause;   // or NULL
    FindingSite *sites;
    size_t site_count;
    uint64_t count;     // how often it was seen
    int consequence_of; // the index, in the same list, of the finding that explains this one; or NO_ROOT
    bool hazard;        // the program could hang or fault on a GPU
    bool review;        // a grader should look at it
    FoundBy found_by;
    FindingRun *run;
    bool has_seed; // it is on a run on the GPU, whose inputs had this seed
    int64_t seed;

    FindingObject *object;
    FindingParty *parties; // the two sides of a race, earlier first
    size_t party_count;
    RaceSpan between;
    FindingSync *last_sync;
    bool same_value; // the racing write stores what was already there
    ChainLink *chain;
    size_t chain_length;
    bool one_order;     // the later access runs only after its thread has seen the signal in `chain`
    FindingWait *waits; // where they form a cycle, each one's writer is the next one's `who`
    size_t wait_count;
    FindingMap *map;
    FindingTimeline *timeline;
    json_t *witness; // an order of steps that goes wrong (docs/json.md); the finding owns this reference
    const char *replay_key;
    Budget budget;
    FindingMismatch *mismatch;
    FindingGoal *goal;
    FindingWarpAccess *warp_access;
    const char *log; // the compiler's own words

    // The simulator's alone; these are not in the JSON.
    FindingSite *anchors; // the two lines that tell it from others, if not its first two sites
    const void *subject;  // what it concerns, such as an allocation: see finding_list_fold_run
    bool steers;          // it concerns a value that reaches a branch

    struct FindingChunk *memory;
} Finding;

#define FINDING_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

Finding *finding_create(FindingKind kind, Severity severity);
Finding *finding_error(FindingKind kind, const char *format, ...) FINDING_PRINTF(2); // with its message
Finding *finding_copy(const Finding *finding);                                       // of what the JSON holds
void finding_free(Finding *finding);

// Zeroed memory and text that live as long as the finding.
void *finding_allocate(Finding *finding, size_t size);
const char *finding_text(Finding *finding, const char *format, ...) FINDING_PRINTF(2);
const char *finding_vtext(Finding *finding, const char *format, va_list arguments);

// Sets a pointer to a new zeroed part, and gives it: FINDING_NEW(finding, finding->goal)->value = 3.
#define FINDING_NEW(finding, part) ((part) = finding_allocate(finding, sizeof *(part)))

// Appends a zeroed item to a list that only this macro has grown, and gives its address. Earlier items may
// move.
#define FINDING_APPEND(finding, items, count)                                                                \
    ((items) = finding_extend(finding, items, count, sizeof *(items)), &(items)[(count)++])
void *finding_extend(Finding *finding, void *items, size_t count, size_t item_size);

void finding_set_message(Finding *finding, const char *format, ...) FINDING_PRINTF(2);
void finding_set_cause(Finding *finding, Cause cause);
FindingSite *finding_cite(Finding *finding, const char *file, int line, int column); // adds a site

// Replaces what `finding` says and shows by what `story` does, and frees `story`. How it is counted stays.
void finding_take_story(Finding *finding, Finding *story);

bool finding_is_fault(const Finding *finding); // an error in the program, which `unsupported` is not
bool finding_is_race(const Finding *finding);  // an error of one of the four kinds of race

// The contract's JSON (docs/json.md). The reader gives NULL unless there are a known kind and a message.
json_t *finding_to_json(const Finding *finding);
Finding *finding_from_json(const json_t *json);
