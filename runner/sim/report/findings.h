// Collects findings and measures, and writes the run's report (docs/simulator-protocol.md).
#pragma once
#include "sim/model/sites.h"
#include "sim/model/support.h"

typedef enum { SEVERITY_ERROR, SEVERITY_NOTE } Severity;

typedef struct Finding {
    json_t *json; // the caller adds the optional keys here
    // What a race or a bad value concerns, such as an Allocation. An uninitialized-read is folded under a
    // race on the same subject.
    const void *subject;
    uint64_t count;
    const SourceLine *lines[2];
    const char *kind;
    Severity severity;
    struct Finding *root; // the finding that explains this one
    bool steers;          // it concerns a value that reaches a branch
} Finding;

// There is one finding per kind, severity and pair of the user's lines: a repeat is counted and gives NULL.
Finding *finding_open(const char *kind, Severity severity, SiteId first, SiteId second);

// The finding that the last finding_open to give NULL counted a repeat of.
Finding *finding_last_repeated(void);

// Sets a text key such as "message" or "cause".
void finding_say(Finding *finding, const char *key, const char *format, ...) PRINTF_LIKE(3);

// Adds a labelled site, unless no line of the user's is on its path.
void finding_label(Finding *finding, SiteId site, const char *format, ...) PRINTF_LIKE(3);

// The program could hang or fault on a GPU.
void finding_set_hazard(Finding *finding);

bool findings_have_error(void);

// Errors opened from now on are consequences of `root`, until this is called with NULL.
void findings_blame(Finding *root);

// Makes an error that has no root yet a consequence of `root`, unless that would close a circle.
void finding_fold(Finding *finding, Finding *root);

// The findings so far, in the order of their opening.
size_t findings_count(void);
Finding *findings_at(size_t index);
bool finding_is_race(const Finding *finding);

// All of them as the protocol has them, root causes first.
json_t *findings_json(void);

// A JSON string from text that need not be valid UTF-8, such as a file name.
json_t *text_json(const char *text);

void measure_add(const char *name, int64_t amount);
void measure_most(const char *name, int64_t amount);

// Says that the order of threads or of device work can change what this program does.
enum { SCHEDULES_BOTH_ENDS = 2, SCHEDULES_DRAWN_TOO = 5, SCHEDULES_MANY = 12 };
void report_need_schedules(unsigned count);

// Adds a key to the report; takes the value.
void report_set(const char *key, json_t *value);

// Registers a last chance to add findings and measures before the report is written.
void report_before_writing(void (*finish)(void));

// Writes the report, the first time only. `by_itself`: the program exited.
void report_write(bool by_itself);

// Flushes the program's output, writes the report and ends the process.
_Noreturn void report_and_stop(void);

// Ends the run with an `unsupported` or `limit` finding.
_Noreturn void stop_unsupported(SiteId site, const char *name);
_Noreturn void stop_at_limit(SiteId site, const char *format, ...) PRINTF_LIKE(2);

// The same for a limit that the user can raise: "instructions", "host-steps", "memory", "threads" or
// "seconds".
_Noreturn void stop_over_budget(SiteId site, const char *budget, const char *format, ...) PRINTF_LIKE(3);
