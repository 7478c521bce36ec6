// Collects findings and measures, and writes the run's report (docs/simulator-protocol.md).
#pragma once
#include "finding/schema.h"
#include "sim/base/support.h"
#include "sim/model/memory.h"

// There is one finding per kind, severity and pair of the user's lines: a repeat is counted and gives NULL.
Finding *finding_open(FindingKind kind, Severity severity, SiteId first, SiteId second);

// The finding that the last finding_open to give NULL counted a repeat of.
Finding *finding_last_repeated(void);

// Adds a labelled site, unless no line of the user's is on its path.
void finding_label(Finding *finding, SiteId site, const char *format, ...) PRINTF_LIKE(3);

// A site for one of the finding's parts; NULL if no line of the user's is on its path.
FindingSite *finding_site(Finding *finding, SiteId site);

// Sets its object and its subject.
void finding_set_object(Finding *finding, const Allocation *allocation, int64_t offset, size_t size);

// Gives the finding a map, with one mark in `cells` for each thread, lane or block.
void finding_set_map(Finding *finding, const char *title, unsigned width, const char *cells);

// Adds to the map's legend, unless the mark is not in the picture.
void finding_explain_mark(Finding *finding, char mark, const char *label, SiteId site);

// How many cells to draw in a row, for something of these dimensions.
unsigned map_width(const uint32_t size[3]);

bool findings_have_error(void);

// Errors opened from now on are consequences of `root`, until this is called with NULL.
void findings_blame(Finding *root);

// Makes an error that has no root yet a consequence of `root`, unless that would close a circle.
void finding_fold(Finding *finding, Finding *root);

// The findings so far, in the order of their opening.
size_t findings_count(void);
Finding *findings_at(size_t index);

// All of them, root causes first.
json_t *findings_json(void);

void measure_add(const char *name, int64_t amount);
void measure_most(const char *name, int64_t amount);

// Until it is called with NULL, measure_add also adds to `totals`.
void measures_copy_to(json_t *totals);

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

// The same for a limit that the user can raise.
_Noreturn void stop_over_budget(SiteId site, Budget budget, const char *format, ...) PRINTF_LIKE(3);

// Going away: the forms that name kinds, keys and budgets as text.
FindingKind old_kind(const char *name);
Budget old_budget(const char *name);
#define OLD_NAME(x, convert)                                                                                 \
    _Generic((x), char *: convert((const char *)(uintptr_t)(x)), const char *: convert((const char *)(uintptr_t)(x)), default: (x))
#define finding_open(kind, ...) (finding_open)(OLD_NAME(kind, old_kind), __VA_ARGS__)
#define stop_over_budget(site, budget, ...)                                                                  \
    (stop_over_budget)(site, OLD_NAME(budget, old_budget), __VA_ARGS__)
