// Findings about values that nothing defined. They point at the load or shuffle that produced the value.
#pragma once
#include "sim/report/findings.h"

// Remembers what the load at `origin` found unwritten, in case its value is used.
void undefined_note_unwritten(Origin origin, const Allocation *allocation, size_t offset, size_t size);

// A finding that holds only the map to show, in case the undefined value of this shuffle is used.
Finding *undefined_shuffle_picture(Origin origin);

// Reports that an undefined value was used. `use` ends the sentence "... and then", as in "the host reads
// it". `allocation` is where the value lay, or NULL.
void undefined_report_use(Origin origin, SiteId used_at, const char *use, const Allocation *allocation,
                          size_t offset);

// A value that was computed from unwritten memory, and is still in global memory when its block ends, gets a
// note.
void undefined_note_arithmetic(Origin origin);
void undefined_note_store(Origin origin, SiteId site, const Allocation *allocation, size_t offset,
                          size_t size);
void undefined_settle_stores(void); // when a block ends
