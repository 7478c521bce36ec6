// The one value that judging produces. Every view (screen, text, JSON, gradebook) is drawn from it.
#pragma once
#include "finding/list.h"

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

#define VERDICT_SCHEMA 1

typedef enum { OUTCOME_PASS, OUTCOME_FAIL, OUTCOME_UNCHECKED } Outcome;

// A file as it was judged, in valid UTF-8 with no BOM and with \n line ends.
typedef struct {
    char *name;
    char *text;
} Source;

// What one case of an exercise printed.
typedef struct {
    char *name;
    char *output, *error_output;
} CaseOutput;

typedef enum {
    GPU_OFF,          // --gpu=off, or a simulator-only exercise
    GPU_ABSENT,       // this machine has none
    GPU_PENDING,      // the early verdict: its part is still to come
    GPU_NOT_LAUNCHED, // it did not build, or could hang or fault there
    GPU_UNAVAILABLE,  // busy, full, refused or too old: never the learner's fault
    GPU_RAN,
} GpuStatus;

typedef enum { SANITIZER_NOT_RUN, SANITIZER_CLEAN, SANITIZER_REPORTED } SanitizerStatus;

typedef struct {
    GpuStatus status;
    char *reason; // a sentence, unless it ran
    char *device; // "NVIDIA H100 80GB HBM3", or NULL
    int runs, wrong_runs;
    SanitizerStatus sanitizer;
    char *sanitizer_detail; // why it did not run, or which tools reported; or NULL
} GpuPart;

typedef struct {
    Outcome outcome;
    FindingList findings; // root errors first, each consequence after its cause
    char *problem;        // why it is unchecked when no finding says so (no nvcc, a full disk), or NULL
    bool broken_setup;    // the problem lies in the exercise or the toolchain: trying again will not help

    char *exercise;       // its id; NULL under `check`
    GPtrArray *sources;   // of Source; the judged file first
    char *output;         // the program's stdout and stderr on the first schedule: valid UTF-8, never NULL,
    char *error_output;   // but they may hold control characters
    GArray *case_outputs; // of CaseOutput: the same text, for each case that printed any

    int schedules;              // how many the simulator ran; 0 if it did not run
    bool exhaustive;            // it tried every order that can matter, for these inputs
    gint64 orders;              // how many it tried, in all cases
    int preemptions;            // the most, with stale reads, in an order that it chose systematically
    int cases;                  // of the exercise
    int architecture;           // that the simulator's code was built for: 80 for compute_80
    bool architecture_specific; // compute_90a
    bool results_compared;      // with a reference; otherwise only the exit status was looked at
    bool results_right;         // every result on the simulator matched the reference, racy or not
    json_t *measures;           // name to integer, on the first schedule; or NULL
    json_t *efficiency;         // the efficiency measures by source line (docs/efficiency.md); or NULL
    GpuPart gpu;

    guint32 seed;
    char *source_hash; // SHA-256 of the judged files' bytes
    char *toolchain;   // "nvcc 13.0.88, g++ 12.2.0", or NULL
    bool cached;       // the simulator's part was not run again
    double seconds;
} Verdict;

Verdict *verdict_new(void);
Verdict *verdict_copy(const Verdict *verdict);
void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)

// "pass", "fail", "unchecked"; and 0, 1, 3.
const char *outcome_name(Outcome outcome);
int outcome_exit_status(Outcome outcome);

// That of its outcome, or 2 for a broken set-up.
int verdict_exit_status(const Verdict *verdict);

static inline const Finding *verdict_finding(const Verdict *verdict, size_t index)
{
    return verdict->findings.items[index];
}

// Adds copies of the findings, and puts all of the verdict's in their order.
void verdict_add_findings(Verdict *verdict, const FindingList *findings);

// Adds what one run printed. `case_name` may be NULL.
void verdict_add_output(Verdict *verdict, const char *case_name, const char *output,
                        const char *error_output);

// Such as "every order (1,204)" or "2,000 orders, up to 2 preemptions".
char *verdict_coverage(const Verdict *verdict);

// Sets `outcome` from the findings and the problem.
void verdict_decide(Verdict *verdict);

// Whether an error of that kind is there, as a root cause or not.
bool verdict_has_error(const Verdict *verdict, FindingKind kind);

// Whether judging again could give another verdict. Slurm's time limit, a shutdown and the out-of-memory
// killer all signal our children, and a compiler or program that dies of that looks like the student's fault.
bool verdict_may_be_transient(const Verdict *verdict);

// The results were right, and races are the only root causes: what partial credit is for.
bool verdict_right_but_racy(const Verdict *verdict);

// It is unchecked, or a finding is flagged for a grader.
bool verdict_needs_review(const Verdict *verdict);

// The text of the file that a site names, or NULL.
const char *verdict_source(const Verdict *verdict, const char *file);

// The contract's JSON. Nothing is lost on the way there and back; NULL for JSON that is no verdict.
json_t *verdict_to_json(const Verdict *verdict);
Verdict *verdict_from_json(const json_t *json);
