#include "sim/check/records.h"

#include <stdlib.h>
#include <string.h>

enum { LOOK_BACK = 3, SORT_FROM = 16 };

static size_t bytes_for(uint32_t room)
{
    return sizeof(Records) + room * sizeof(Record);
}

Records *records_copy(const Records *records)
{
    if (!records || !records->count)
        return NULL;
    return memcpy(sim_resize(NULL, bytes_for(records->room)), records, bytes_for(records->room));
}

// Which strong accesses conflict with a strong one depends on where it was made, too: in which block for
// block scope, on the host or the device for system scope.
static bool supersedes(const Viewer *viewer, const Record *later, const Record *earlier)
{
    if (later->actor != viewer->actor || !record_covers(later, earlier))
        return false;
    bool is_awaited = viewer->warp && time_is_async(earlier->time) && time_is_async(later->time) &&
                      !unordered_lanes(viewer, __builtin_ctz(later->lanes), earlier->actor, earlier->time, 1);
    if (!is_awaited && !plainly_ordered(viewer, earlier->actor, earlier->time))
        return false;
    if (record_scope(later) == SCOPE_CTA || record_scope(later) == SCOPE_CLUSTER)
        return in_viewers_block(viewer, earlier->actor);
    return record_scope(later) != SCOPE_SYS || !viewer->launch || activity_of(earlier->actor)->launch;
}

static int difference(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

// By class, then actor, then newest first.
static int compare(const void *left, const void *right)
{
    const Record *a = left, *b = right;
    return (a->what ^ b->what) & WHAT_CLASS ? difference(a->what & WHAT_CLASS, b->what & WHAT_CLASS)
           : a->actor != b->actor           ? difference(a->actor, b->actor)
           : a->time != b->time             ? difference(b->time, a->time)
           : a->what != b->what             ? difference(a->what, b->what)
                                            : difference(a->lanes, b->lanes);
}

// Within a class, keeps each thread's newest access, and only as many of the viewer's launch as suffice.
static void thin_out(Records *records, const Viewer *viewer)
{
    qsort(records->items, records->count, sizeof(Record), compare);
    const CheckedLaunch *launch = viewer->launch;
    Record previous = {0}, witness = {0};
    LaneMask newer = 0;
    bool enough = false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < records->count; i++) {
        Record record = records->items[i];
        if ((record.what ^ previous.what) & WHAT_CLASS)
            witness.actor = previous.actor = 0, enough = false;
        if (record.actor != previous.actor)
            newer = 0;
        previous = record;
        record.lanes &= ~newer;
        newer |= time_is_async(record.time) ? 0 : record.lanes;
        bool is_ours = launch && launch_has_actor(launch, record.actor);
        if (!record.lanes || (is_ours && enough))
            continue;
        if (is_ours && !witness.actor)
            witness = record;
        else if (is_ours)
            enough = records_suffice(viewer, &witness, &record);
        records->items[kept++] = record;
    }
    records->count = kept;
}

static Records *make_room(Records *records, const Viewer *viewer, const Record *coming)
{
    if (!records) {
        records = sim_resize(NULL, bytes_for(1));
        records->room = 1;
        records_clear(records);
        return records;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < records->count; i++)
        if (!supersedes(viewer, coming, &records->items[i]))
            records->items[kept++] = records->items[i];
    records->count = kept;
    if (records->count >= SORT_FROM)
        thin_out(records, viewer);
    if (records->count * 2 <= records->room)
        return records;
    records->room *= 2;
    return sim_resize(records, bytes_for(records->room));
}

static void append(Records *records, const Record *record)
{
    records->items[records->count++] = *record;
    if (record->actor > records->newest_actor)
        records->newest_actor = record->actor;
    if (record->what & WHAT_WRITES && record->actor > records->newest_writer)
        records->newest_writer = record->actor;
}

void records_restore_plain(Records **records, const Record *record)
{
    uint32_t count = *records ? (*records)->count : 0;
    *records = sim_resize(*records, bytes_for(count + 1));
    (*records)->room = count + 1;
    if (!count)
        records_clear(*records);
    append(*records, record);
}

static void summarise_strong(Records *records, const Viewer *viewer, const Record *record)
{
    Scope scope = record_is_volatile(record) ? SCOPE_NONE : record_scope(record);
    if (scope < records->narrowest)
        records->narrowest = scope;
    records->block =
        !records->sizes || records->block == viewer->block_first ? viewer->block_first : UINT32_MAX;
    records->sizes |= record_size(record);
    records->has_agent |= !viewer->launch;
}

// Spares a loop that repeats an access, and a strong access that two others already stand for, a new record.
static bool absorb(Records *records, const Viewer *viewer, const Record *record)
{
    const Record *witness = NULL;
    for (uint32_t i = records->count; i && records->count - i < LOOK_BACK; i--) {
        Record *old = &records->items[i - 1];
        if (old->what == record->what && old->actor == record->actor) {
            if (old->time == record->time) {
                old->lanes |= record->lanes;
                return true;
            }
            if (old->time < record->time && !(old->lanes & ~record->lanes)) {
                *old = *record;
                return true;
            }
        }
        if (record_scope(record) == SCOPE_NONE || !viewer->launch || !record_covers(old, record))
            continue;
        if (witness && records_suffice(viewer, witness, old))
            return true;
        witness = old;
    }
    return false;
}

void records_add(Records **records, const Viewer *viewer, const Record *record)
{
    if (*records)
        (*records)->proof = 0;
    if (*records && absorb(*records, viewer, record))
        return;
    if (!*records || (*records)->count == (*records)->room)
        *records = make_room(*records, viewer, record);
    append(*records, record);
    if (record_scope(record) != SCOPE_NONE)
        summarise_strong(*records, viewer, record);
}
