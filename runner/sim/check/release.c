// Release and acquire patterns (PTX ISA 8.8): a pattern's scope is the narrowest of its fence and its access.
#include "sim/check/release.h"

#include "sim/check/causality.h"
#include "sim/check/idioms.h"
#include "sim/check/sc_fences.h"
#include "sim/check/shadow.h"
#include "sim/check/sync_log.h"

#include <stdlib.h>
#include <string.h>

// The release sequence that a location's present value belongs to.
typedef struct {
    Clock *device;     // released by kernels with gpu scope or wider
    Clock *system;     // released by anyone with system scope
    uint64_t sequence; // unique among all locations
    uint32_t newest_actor, oldest_actor;
    SiteId volatile_writer;
} Location;

// The part of a sequence that one block's threads released with any scope, or one cluster's with at least its
// own.
typedef struct {
    Clock *clock;
    uint64_t sequence;
} BlockRelease;

// What one thread has released at a word, and seen released there, by scope. Other threads' stores do not end
// these: a release followed by the thread's strong write is a release pattern, and a strong read followed by
// its acquire is an acquire pattern.
typedef struct ThreadAtWord {
    uint64_t address;
    uint64_t sequence; // if `observed` came from one release sequence alone, its number; else 0
    Clock *released[SCOPE_SYS + 1], *observed[SCOPE_SYS + 1];
} ThreadAtWord;

static Table locations; // in global memory; a cluster keeps those of its shared memory in its own table
static uint64_t sequences;

enum { KEY_BLOCK_RELEASE, KEY_SHARED_LOCATION };

// Each kind of entry begins with its only clock: a shared location has no gpu or system releases.
static void free_entry(void *entry)
{
    clock_drop(*(Clock **)entry);
    free(entry);
}

void releases_free(Table *releases)
{
    table_free(releases, free_entry);
}

static void free_thread_at_word(void *entry)
{
    ThreadAtWord *word = entry;
    for (Scope scope = SCOPE_CTA; scope <= SCOPE_SYS; scope++) {
        clock_drop(word->released[scope]);
        clock_drop(word->observed[scope]);
    }
    free(word);
}

void releases_end_block(CheckedBlock *block)
{
    releases_free(&block->releases);
    table_free(&block->threads_at_words, free_thread_at_word);
}

static void *find_entry(Table *table, uint64_t address, unsigned key, size_t size_to_make)
{
    if (!size_to_make)
        return table_get(table, address, key);
    void **slot = table_slot(table, address, key);
    if (!*slot)
        *slot = sim_zeroed(size_to_make);
    return *slot;
}

static Location *find_location(CheckedBlock *block, uint64_t address, bool make)
{
    size_t size = make ? sizeof(Location) : 0;
    Location *location = block && address - SHARED_WINDOW <= UINT32_MAX
                             ? find_entry(&block->cluster->releases, address, KEY_SHARED_LOCATION, size)
                             : find_entry(&locations, address, 0, size);
    if (location && !location->sequence)
        location->sequence = ++sequences;
    return location;
}

static ThreadAtWord *thread_at_word(CheckedWarp *warp, unsigned lane, uint64_t address, bool make)
{
    LaneOrder *state = lane_order(warp, lane);
    if (state->last_word && state->last_word->address == address)
        return state->last_word;
    unsigned thread = (warp->actor - warp->block->first_actor) * WARP_SIZE + lane;
    ThreadAtWord *word = find_entry(&warp->block->threads_at_words, address, thread, make ? sizeof *word : 0);
    if (word) {
        word->address = address;
        state->last_word = word;
    }
    return word;
}

static Clock *released_within(Table *releases, uint64_t address, const Location *location)
{
    const BlockRelease *own = find_entry(releases, address, KEY_BLOCK_RELEASE, 0);
    return own && own->sequence == location->sequence ? own->clock : NULL;
}

static void release_within(Table *releases, uint64_t address, const Location *location, Clock *published)
{
    BlockRelease *own = find_entry(releases, address, KEY_BLOCK_RELEASE, sizeof *own);
    if (own->sequence != location->sequence)
        clock_assign(&own->clock, NULL);
    own->sequence = location->sequence;
    clock_join(&own->clock, published);
}

struct ReleaseSnapshot {
    Location location;
    uint32_t block; // its first actor
    BlockRelease own;
    Clock *in_cluster;
};

ReleaseSnapshot *release_save(CheckedBlock *block, uint64_t address)
{
    const Location *location = find_location(block, address, false);
    if (!location)
        return NULL;
    const BlockRelease *own = find_entry(&block->releases, address, KEY_BLOCK_RELEASE, 0);
    ReleaseSnapshot *snapshot = sim_zeroed(sizeof *snapshot);
    *snapshot = (ReleaseSnapshot){*location, block->first_actor, own ? *own : (BlockRelease){0},
                                  clock_keep(released_within(&block->cluster->releases, address, location))};
    clock_keep(snapshot->location.device);
    clock_keep(snapshot->location.system);
    clock_keep(snapshot->own.clock);
    return snapshot;
}

void release_restore_nearby(CheckedBlock *block, uint64_t address, const ReleaseSnapshot *snapshot)
{
    if (!snapshot)
        return;
    if (snapshot->block == block->first_actor) {
        BlockRelease *own = find_entry(&block->releases, address, KEY_BLOCK_RELEASE, sizeof *own);
        clock_assign(&own->clock, snapshot->own.clock);
        own->sequence = snapshot->own.sequence;
    }
    BlockRelease *shared = find_entry(&block->cluster->releases, address, KEY_BLOCK_RELEASE,
                                      snapshot->in_cluster ? sizeof *shared : 0);
    if (shared && scope_between(block->launch, block->first_actor, snapshot->block) <= SCOPE_CLUSTER) {
        clock_assign(&shared->clock, snapshot->in_cluster);
        shared->sequence = snapshot->location.sequence;
    }
}

void release_restore(CheckedBlock *block, uint64_t address, const ReleaseSnapshot *snapshot)
{
    Location *location = find_location(block, address, snapshot);
    if (!location)
        return;
    clock_drop(location->device);
    clock_drop(location->system);
    *location = snapshot ? snapshot->location : (Location){.sequence = ++sequences};
    clock_keep(location->device);
    clock_keep(location->system);
    release_restore_nearby(block, address, snapshot);
}

static Clock *released_in_block(const ReleaseSnapshot *snapshot)
{
    return snapshot->own.sequence == snapshot->location.sequence ? snapshot->own.clock : NULL;
}

void release_snapshot_join(ReleaseSnapshot **snapshot, const ReleaseSnapshot *other)
{
    if (!other)
        return;
    if (!*snapshot) {
        *snapshot = sim_zeroed(sizeof **snapshot);
        (*snapshot)->location.sequence = other->location.sequence;
        (*snapshot)->block = other->block;
    }
    ReleaseSnapshot *to = *snapshot;
    clock_join(&to->location.device, other->location.device);
    clock_join(&to->location.system, other->location.system);
    clock_join(&to->in_cluster, other->in_cluster);
    if (other->location.newest_actor > to->location.newest_actor)
        to->location.newest_actor = other->location.newest_actor;
    if (other->location.oldest_actor < to->location.oldest_actor)
        to->location.oldest_actor = other->location.oldest_actor;
    if (to->block != other->block)
        return;
    clock_assign(&to->own.clock, released_in_block(to));
    clock_join(&to->own.clock, released_in_block(other));
    to->own.sequence = to->location.sequence;
}

void release_snapshot_free(ReleaseSnapshot *snapshot)
{
    if (!snapshot)
        return;
    clock_drop(snapshot->location.device);
    clock_drop(snapshot->location.system);
    clock_drop(snapshot->own.clock);
    clock_drop(snapshot->in_cluster);
    free(snapshot);
}

static void end_sequence(Location *location)
{
    clock_assign(&location->device, NULL);
    clock_assign(&location->system, NULL);
    location->sequence = ++sequences;
    location->newest_actor = 0;
    location->oldest_actor = UINT32_MAX;
}

Clock *release_observed_by_agent(Agent *agent, uint64_t address)
{
    const Location *location = find_location(NULL, address, false);
    if (location && location->device && !location->system)
        agent->narrow_signaller = location->newest_actor;
    if (location && location->volatile_writer)
        idiom_note_write_seen(location->volatile_writer);
    return location ? location->system : NULL;
}

void release_by_agent(uint64_t address, Clock *published, bool continues, SiteId volatile_writer)
{
    Location *location = find_location(NULL, address, published);
    if (!location)
        return;
    if (!continues)
        end_sequence(location);
    clock_join(&location->system, published);
    location->oldest_actor = 0;
    location->newest_actor = UINT32_MAX;
    location->volatile_writer = volatile_writer;
}

static void note_acquire(CheckedLaunch *launch, SiteId site)
{
    if (launch->acquire_site == site || launch->has_several_acquires)
        return;
    const SourceLine *before = site_user_line(launch->acquire_site), *now = site_user_line(site);
    launch->has_several_acquires = launch->acquire_site && (!before || !now || before->line != now->line);
    launch->acquire_site = site;
}

static void acquire(LaneOrder *state, Scope scope, Clock *released)
{
    sc_observe(state, scope, released);
    clock_join(&state->seen, clock_below(released, LAYER_FENCED));
}

// A sequence's clocks only grow, so a lane that polls one needs no joins.
static void remember(Clock *kept[], uint64_t *kept_sequence, uint64_t sequence, Clock *const released[],
                     Scope scope)
{
    bool is_empty = true;
    for (Scope each = SCOPE_CTA; each <= SCOPE_SYS; each++)
        is_empty &= !kept[each];
    *kept_sequence = is_empty || *kept_sequence == sequence ? sequence : 0;
    for (Scope needed = SCOPE_CTA; needed <= scope; needed++)
        if (kept[needed] != released[needed])
            (*kept_sequence ? clock_assign : clock_join)(&kept[needed], released[needed]);
}

static void await(CheckedWarp *warp, unsigned lane, const StrongRead *read)
{
    LaneOrder *state = lane_order(warp, lane);
    ThreadAtWord *word = thread_at_word(warp, lane, read->address, true);
    state->awaits_other_block |= read->is_from_other_block;
    remember(state->awaiting, &state->awaited_sequence, read->sequence, read->released, read->scope);
    remember(word->observed, &word->sequence, read->sequence, read->released, read->scope);
}

void release_settle_reads(CheckedWarp *warp, LaneMask lanes)
{
    if (!warp->deferred)
        return;
    EACH_LANE (lane, warp->deferred->lanes & lanes)
        await(warp, lane, warp->deferred);
    warp->deferred->lanes &= ~lanes;
}

void releases_end_warp(CheckedWarp *warp)
{
    for (Scope scope = SCOPE_CTA; warp->deferred && scope <= SCOPE_SYS; scope++)
        clock_drop(warp->deferred->released[scope]);
    free(warp->deferred);
    warp->deferred = NULL;
}

static void defer(CheckedWarp *warp, const StrongRead *read)
{
    if (!warp->deferred)
        warp->deferred = sim_zeroed(sizeof *warp->deferred);
    StrongRead *last = warp->deferred;
    bool replaces = last->address == read->address && last->sequence == read->sequence &&
                    last->scope == read->scope && last->is_from_other_block <= read->is_from_other_block;
    release_settle_reads(warp, replaces ? ~read->lanes : UINT32_MAX);
    for (Scope scope = SCOPE_CTA; scope <= SCOPE_SYS; scope++)
        if (last->released[scope] != read->released[scope])
            clock_assign(&last->released[scope], read->released[scope]);
    *last = *read;
}

static void acquire_at_word(CheckedWarp *warp, unsigned lane, uint64_t address, Clock *const released[],
                            Scope scope)
{
    LaneOrder *state = lane_order(warp, lane);
    ThreadAtWord *word = thread_at_word(warp, lane, address, false);
    for (Scope needed = SCOPE_CTA; needed <= scope; needed++) {
        acquire(state, needed, released[needed]);
        if (word && word->observed[needed]) {
            acquire(state, needed, word->observed[needed]);
            clock_assign(&word->observed[needed], NULL);
        }
    }
}

static void observe(CheckedWarp *warp, LaneMask lanes, uint64_t address, SiteId site, Order order,
                    Scope scope)
{
    CheckedBlock *block = warp->block;
    const Location *location = find_location(block, address, false);
    if (!location)
        return;
    if (order_acquires(order))
        note_acquire(block->launch, site);
    if (location->volatile_writer && site_flow(site))
        idiom_note_write_seen(location->volatile_writer);
    if (location->newest_actor >= block->launch->ordered_below &&
        !(launch_has_actor(block->launch, location->oldest_actor) &&
          launch_has_actor(block->launch, location->newest_actor)))
        block->launch->met_other_task = true;

    uint32_t warps = block->launch->warps_per_block;
    StrongRead read = {
        .lanes = lanes,
        .scope = scope,
        .is_from_other_block = scope >= SCOPE_GPU && location->device &&
                               (location->oldest_actor - block->first_actor >= warps ||
                                location->newest_actor - block->first_actor >= warps),
        .address = address,
        .sequence = location->sequence,
        .released = {[SCOPE_CTA] = released_within(&block->releases, address, location),
                     [SCOPE_CLUSTER] = released_within(&block->cluster->releases, address, location),
                     [SCOPE_GPU] = location->device,
                     [SCOPE_SYS] = location->system},
    };
    if (!order_acquires(order) && lanes & (lanes - 1)) {
        defer(warp, &read);
        return;
    }
    release_settle_reads(warp, lanes);
    EACH_LANE (lane, lanes) {
        if (order_acquires(order)) {
            block->launch->handovers += read.is_from_other_block;
            acquire_at_word(warp, lane, address, read.released, scope);
        } else {
            await(warp, lane, &read);
        }
    }
}

static void publish(CheckedWarp *warp, Location *location, uint64_t address, Clock *const by_scope[],
                    Scope scope)
{
    CheckedBlock *block = warp->block;
    // What finished launches released is part of this release anyway, and would pile up for ever.
    Scope widest = location->system ? SCOPE_SYS : SCOPE_GPU;
    if (location->newest_actor < block->launch->ordered_below && scope >= widest && by_scope[widest])
        end_sequence(location);
    release_within(&block->releases, address, location, by_scope[SCOPE_CTA]);
    if (block->launch->cluster_blocks > 1 && scope >= SCOPE_CLUSTER)
        release_within(&block->cluster->releases, address, location, by_scope[SCOPE_CLUSTER]);

    bool is_shared = address - SHARED_WINDOW <= UINT32_MAX;
    if (!is_shared && scope >= SCOPE_GPU)
        clock_join(&location->device, by_scope[SCOPE_GPU]);
    if (!is_shared && scope >= SCOPE_SYS)
        clock_join(&location->system, by_scope[SCOPE_SYS]);
    if (warp->actor > location->newest_actor)
        location->newest_actor = warp->actor;
    if (warp->actor < location->oldest_actor)
        location->oldest_actor = warp->actor;
}

// What a strong write publishes, by scope: what the lane's fences and its releases at that word cover. A
// release in shared memory may be an arrival at a barrier made of atomics, which passes on every layer, as
// others do.
static bool collect_published(CheckedWarp *warp, unsigned lane, uint64_t address, Order order, Scope scope,
                              Clock *by_scope[])
{
    if (order_releases(order)) {
        Clock *now = lane_snapshot(warp, lane);
        Clock *released = address - SHARED_WINDOW <= UINT32_MAX ? now : clock_below(now, LAYER_FENCED);
        ThreadAtWord *word = thread_at_word(warp, lane, address, true);
        for (Scope covered = SCOPE_CTA; covered <= scope; covered++)
            clock_assign(&word->released[covered], released);
        warp->lanes[lane].has_released = true;
        clock_drop(now);
    }
    const LaneOrder *state = warp->lanes ? &warp->lanes[lane] : NULL;
    const ThreadAtWord *word =
        state && state->has_released ? thread_at_word(warp, lane, address, false) : NULL;
    for (Scope each = SCOPE_CTA; each <= scope; each++) {
        by_scope[each] = clock_keep(state && !order_releases(order) ? state->fenced[each] : NULL);
        clock_join(&by_scope[each], word ? word->released[each] : NULL);
        sc_publish(warp, lane, each, &by_scope[each]);
    }
    return by_scope[SCOPE_CTA];
}

static void write_strongly(CheckedWarp *warp, unsigned lane, uint64_t address, SiteId site, bool updates,
                           Order order, Scope scope)
{
    Clock *by_scope[SCOPE_SYS + 1] = {0};
    bool publishes =
        warp->block->launch->has_release && collect_published(warp, lane, address, order, scope, by_scope);
    if (order == ORDER_VOLATILE)
        idiom_note_volatile_write(&lane_order(warp, lane)->volatile_use, site, publishes);
    Location *location = find_location(warp->block, address, publishes);
    if (!location)
        return;
    if (!updates)
        end_sequence(location);
    location->volatile_writer = order == ORDER_VOLATILE ? site : NO_SITE;
    if (publishes)
        publish(warp, location, address, by_scope, scope);
    for (Scope each = SCOPE_CTA; each <= SCOPE_SYS; each++)
        clock_drop(by_scope[each]);
}

static void log_strong(CheckedWarp *warp, const Access *access, LaneMask lanes, size_t offset, bool reads,
                       Order order, Scope scope)
{
    bool changes = access->writes && !(reads && access->silent & lanes);
    SyncEvent event = {
        .lanes = lanes,
        .site = access->site,
        .address = access->allocation->address + offset,
        .kind = !changes ? SYNC_READ
                : reads  ? SYNC_UPDATE
                         : SYNC_STORE,
        .order = order,
        .scope = scope,
    };
    event.value = (uint32_t)allocation_bits(access->allocation, offset, access->size < 4 ? access->size : 4);
    sync_log_add(warp, event);
}

void check_strong(CheckedWarp *warp, const Access *access, LaneMask lanes, size_t offset, bool reads,
                  Order order, Scope scope)
{
    uint64_t address = access->allocation->address + offset;
    if (access->async) {
        Viewer issuer = viewer_of_warp(warp);
        shadow_strong(&issuer, access, lanes, offset, scope);
        return;
    }
    EACH_LANE (lane, order == ORDER_VOLATILE && reads ? lanes : 0)
        idiom_note_volatile_read(&lane_order(warp, lane)->volatile_use, access->site, address,
                                 site_flow(access->site) & FLOW_BRANCH);
    log_strong(warp, access, lanes, offset, reads, order, scope);

    // The access itself is ordered after what it acquires and before what it releases.
    if (reads && !access->is_blind)
        observe(warp, lanes, address, access->site, order, scope);
    Viewer viewer = viewer_of_warp(warp);
    shadow_strong(&viewer, access, lanes, offset, strength_of(order, scope, reads && access->writes));
    if (access->writes)
        write_strongly(warp, __builtin_ctz(lanes), address, access->site, reads, order, scope);
}

// Where nothing is or can be released, such updates matter only as accesses.
void check_updates(CheckedWarp *warp, const Access *access, LaneMask lanes, const uint64_t offsets[WARP_SIZE],
                   Scope scope)
{
    const CheckedLaunch *launch = warp->block->launch;
    bool are_inert = !launch->has_release && (!locations.used || access->allocation->kind == MEMORY_SHARED);
    EACH_LANE (lane, are_inert && !launch->log.is_full ? lanes : 0)
        log_strong(warp, access, 1U << lane, offsets[lane], true, ORDER_RELAXED, scope);
    if (are_inert && shadow_take_updates(warp, access, lanes, offsets, scope))
        return;
    Viewer viewer = viewer_of_warp(warp);
    EACH_LANE (lane, lanes)
        if (are_inert)
            shadow_strong(&viewer, access, 1U << lane, offsets[lane],
                          strength_of(ORDER_RELAXED, scope, true));
        else
            check_strong(warp, access, 1U << lane, offsets[lane], true, ORDER_RELAXED, scope);
}

static void acquire_by_fence(CheckedWarp *warp, LaneOrder *state, Scope scope, SiteId site)
{
    for (Scope needed = SCOPE_CTA; needed <= scope; needed++) {
        if (state->awaiting[needed])
            note_acquire(warp->block->launch, site);
        acquire(state, needed, state->awaiting[needed]);
        clock_assign(&state->awaiting[needed], NULL);
    }
    idiom_note_acquire_fence(&state->volatile_use);
    if (scope >= SCOPE_GPU) {
        warp->block->launch->handovers += state->awaits_other_block;
        state->awaits_other_block = false;
    }
}

static void release_by_fence(CheckedWarp *warp, unsigned lane, Scope scope, bool is_sc)
{
    LaneOrder *state = lane_order(warp, lane);
    Clock *now = lane_snapshot(warp, lane);
    for (Scope covered = SCOPE_CTA; covered <= scope; covered++) {
        clock_assign(&state->fenced[covered], clock_below(now, LAYER_FENCED));
        state->sc_fence_is_newest[covered] = 0;
    }
    if (is_sc)
        sc_release(warp, lane, scope, now);
    clock_drop(now);
}

void check_fence(CheckedWarp *warp, LaneMask lanes, Order order, Scope scope, bool is_sc, SiteId site)
{
    sync_log_add(warp, (SyncEvent){.lanes = lanes,
                                   .site = site,
                                   .kind = SYNC_FENCE,
                                   .order = order,
                                   .scope = scope,
                                   .is_sc = is_sc});
    // Without barriers, a fence.sc orders no more than any other.
    is_sc &= warp->block->launch->has_barrier;
    release_settle_reads(warp, lanes);
    EACH_LANE (lane, lanes) {
        if (order_acquires(order))
            acquire_by_fence(warp, lane_order(warp, lane), scope, site);
        if (is_sc)
            sc_acquire(warp, lane, scope);
        if (order_releases(order))
            release_by_fence(warp, lane, scope, is_sc);
    }
}
