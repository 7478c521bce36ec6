// The accesses that a word of memory remembers.
//
// A record is forgotten only when another one races with everything that it would race with, so no race is
// lost however long a program runs.
#pragma once
#include "sim/check/async_proxy.h"

// How strong an access is: its Scope, which is SCOPE_NONE for a plain one, or one of these at system scope.
enum { STRENGTH_SYSTEM_UPDATE = 6, STRENGTH_VOLATILE = 7 };
_Static_assert((int)SCOPE_SYS < STRENGTH_SYSTEM_UPDATE, "a record's strength holds every scope");

// The path by which a plain access reaches memory (PTX ISA 8.6). The async proxy shows in a record's time.
typedef enum { PROXY_GENERIC, PROXY_READ_ONLY } Proxy;

// Record.what: which bytes of the word, how, and from which site.
enum {
    WHAT_BYTES = 0xf,
    WHAT_WRITES = 1 << 4,
    WHAT_STRENGTH_SHIFT = 5,
    WHAT_DETAIL_SHIFT = 8, // log2 of a strong access's size, or a plain one's Proxy
    WHAT_FORM = 7 << WHAT_STRENGTH_SHIFT | 3 << WHAT_DETAIL_SHIFT,
    WHAT_CLASS = WHAT_BYTES | WHAT_WRITES | WHAT_FORM,
    WHAT_SILENT = 1 << 10,
    WHAT_SITE_SHIFT = 32 - SITE_BITS,
};

// The same access by some lanes of one actor. With actor 0 it is empty.
typedef struct {
    uint32_t actor, time;
    LaneMask lanes;
    uint32_t what;
} Record;

static inline unsigned record_strength(const Record *record)
{
    return record->what >> WHAT_STRENGTH_SHIFT & 7;
}

static inline Scope record_scope(const Record *record)
{
    return record_strength(record) > SCOPE_SYS ? SCOPE_SYS : (Scope)record_strength(record);
}

static inline bool record_is_volatile(const Record *record)
{
    return record_strength(record) == STRENGTH_VOLATILE;
}

static inline bool record_is_atomic(const Record *record)
{
    return record_strength(record) != SCOPE_NONE && !record_is_volatile(record);
}

// Of a strong access.
static inline unsigned record_size(const Record *record)
{
    return 1U << (record->what >> WHAT_DETAIL_SHIFT & 3);
}

static inline Proxy record_proxy(const Record *record)
{
    return record_strength(record) ? PROXY_GENERIC : (Proxy)(record->what >> WHAT_DETAIL_SHIFT & 3);
}

static inline SiteId record_site(const Record *record)
{
    return record->what >> WHAT_SITE_SHIFT;
}

// The summary fields may overstate what `items` holds; they let most accesses skip the scan.
typedef struct {
    uint32_t count, room;
    uint32_t newest_actor, newest_writer;
    uint32_t block;    // the first actor of the only block that made strong accesses; UINT32_MAX if several
    uint8_t sizes;     // of strong accesses, or-ed
    uint8_t narrowest; // Scope; SCOPE_NONE if one is volatile
    bool has_agent;
    uint32_t proof;  // see writes_precede_block; 0 once a record is added
    Record observer; // a strong read whose value was used, if no strong write has come since; else empty
    Record items[];
} Records;

static inline void records_clear(Records *records)
{
    if (records)
        *records = (Records){.room = records->room, .narrowest = SCOPE_SYS};
}

void records_add(Records **records, const Viewer *viewer, const Record *record);
void records_restore_plain(Records **records, const Record *record); // appends, and drops nothing
Records *records_copy(const Records *records);

// True only if all the writes among them are ordered before all of the viewer's block. Quick for long lists.
bool writes_precede_block(const Viewer *viewer, Records *records);

// Whether `later`, if ordered after `earlier`, conflicts with all that `earlier` does.
static inline bool record_covers(const Record *later, const Record *earlier)
{
    return !(earlier->what & ~later->what & (WHAT_BYTES | WHAT_WRITES)) &&
           !((earlier->what ^ later->what) & WHAT_FORM);
}

// Whether the two are accesses of the viewer's launch that nothing in it can both be ordered after. Without
// releases no thread hears of another block; without barriers too, of another thread. Such a pair races with
// whatever a third access like them would.
ALWAYS_INLINE bool records_suffice(const Viewer *viewer, const Record *a, const Record *b)
{
    const CheckedLaunch *launch = viewer->launch;
    uint32_t first = launch->first_actor;
    if (launch->has_release || !launch_has_actor(launch, a->actor) || !launch_has_actor(launch, b->actor))
        return false;
    if (!launch->has_barrier && record_scope(a) == SCOPE_NONE)
        return a->actor != b->actor || a->lanes != b->lanes || (a->lanes & (a->lanes - 1));
    return (a->actor - first) / launch->warps_per_block != (b->actor - first) / launch->warps_per_block;
}
