// The exceptions: accesses that the rules of CUDA C++ call a race, but that the checker lets pass.
// docs/checker.md gives the reason for each.
#pragma once
#include "finding/finding.h"
#include "sim/check/races.h"

// The order that an access is checked with.
Order idiom_order(Order order, SiteId site);

// Whether the collision is the toolkit's own affair, and gets no finding at all.
bool idiom_is_toolkits(const Viewer *viewer, const Collision *collision);

// What holds for every collision between two sites.
typedef struct {
    Race race; // the first
    const void *subject;
    bool in_shared_memory;
    bool same_value, strong_in_ptx, ordered_by_sc;
} RaceTraits;

RaceTraits race_traits(const Collision *collision);
void race_traits_add(RaceTraits *traits, const Collision *collision);

// Whether the rest of the run could yet show the race to be an idiom.
bool idiom_is_possible(const RaceTraits *traits, bool has_cas);

// At the end of the run: the cause of the note that the race gets instead of an error, or CAUSE_NONE.
CauseId idiom_of(const RaceTraits *traits);
void idiom_describe(Finding *note, CauseId idiom, const Race *race);

// These follow how volatile accesses are used. `use` is zeroed at first, and one for each thread.
void idiom_note_volatile_read(VolatileUse *use, SiteId site, uint64_t address, bool steers);
void idiom_note_volatile_write(const VolatileUse *use, SiteId site, bool after_fence);
void idiom_note_acquire_fence(VolatileUse *use);
void idiom_note_write_seen(SiteId volatile_write);
