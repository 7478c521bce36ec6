// Compares the accesses made through two source lines with each other, and reports the result as "probe".
#pragma once
#include "finding/probe.h"
#include "sim/check/records.h"

// `file` is the end of the path of the user's file, such as its name. Call it before the program runs.
void probe_begin(const char *file, int first_line, int second_line);

bool probe_is_on(void);

// What only the runtime knows: the call that queued a stream's present work (NO_SITE for a host thread), and
// what orders one agent's access at `time` before another's present one.
typedef SiteId QueuedAt(const Agent *agent);
typedef Ordering OrderingBetween(const Agent *earlier, uint32_t time, const Agent *later);
void probe_set_runtime(QueuedAt *queued_at, OrderingBetween *between);

// The rest is for the checker. An access is by one lane, and is passed on only while the probe is on.
void probe_access(const Viewer *viewer, Allocation *allocation, size_t offset, size_t size, Record access);
void probe_forget(const Allocation *allocation, size_t offset, size_t size);
void probe_note_race(const Race *race, bool in_shared_memory);
