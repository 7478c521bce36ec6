// What the interpreter tells the checker. The checker only observes.
//
// Each warp of each launch is an actor with a number of its own, and stamps its accesses with its time.
// A thread knows what is ordered before it from four places, the cheapest first: the launch's start, its
// block's last barrier, its warp's last __syncwarp, and clocks, which exist only where a release met an
// acquire.
#pragma once
#include "sim/base/support.h"
#include "sim/check/agent.h"
#include "sim/events/events.h"

// See sync_log.h.
typedef struct {
    LIST(struct SyncEvent) events;
    size_t after_last_write;
    bool is_full;            // later events are missing
    bool has_other_barriers; // named barriers or mbarriers ran, which it does not hold
} SyncLog;

typedef struct {
    Agent *agent;
    uint32_t grid[3], block[3];
    const PtxFunction *kernel;
    unsigned dynamic_arrays; // how many extern __shared__ arrays its code names
    uint32_t cluster[3];     // a cluster's size in blocks; zeros for none
    bool has_release;        // its code holds a fence, a release, an mbarrier or an asynchronous operation
    bool has_barrier;        // ... a barrier or a __syncwarp
    bool has_cas;            // ... a compare-and-swap
    bool in_toolkit;

    uint32_t serial, time;
    uint32_t first_actor, actor_count, warps_per_block;
    uint32_t cluster_blocks; // 1 if it has no clusters
    Table clusters;
    uint32_t ordered_below; // every actor below this one is ordered before the launch
    Clock *start;
    Clock *learnt; // from other tasks, through atomics
    bool met_other_task;
    SyncLog log;
    SiteId acquire_site;       // of the latest acquire
    bool has_several_acquires; // on different lines
    uint64_t handovers;        // acquires of another block's release
} CheckedLaunch;

// Arrays by Scope hold what has at least that scope (`fenced`) or needs at least that scope (`awaiting`).
typedef struct {
    Clock *seen;
    Clock *fenced[SCOPE_SYS + 1];   // what the last fence lets a later strong write publish
    Clock *awaiting[SCOPE_SYS + 1]; // what strong reads observed, for a later fence to acquire
    uint64_t awaited_sequence;      // if `awaiting` came from one release sequence alone, its number; else 0
    uint32_t sc_fence_is_newest[SCOPE_SYS + 1]; // CheckedWarp.barriers + 1, if its last fence was a fence.sc
    VolatileUse volatile_use;
    struct ThreadAtWord *last_word; // see release.c
    bool has_released;              // by an access, not by a fence
    bool awaits_other_block;
} LaneOrder;

// What some lanes found released at a location.
typedef struct {
    LaneMask lanes;
    Scope scope;
    bool is_from_other_block;
    uint64_t address, sequence;
    Clock *released[SCOPE_SYS + 1];
} StrongRead;

typedef struct CheckedWarp {
    struct CheckedBlock *block;
    uint32_t actor, time;
    uint32_t floor; // all its lanes' accesses before this time are ordered before all its lanes
    LaneMask present;
    Clock *seen;
    LaneOrder *lanes; // made on first need
    // The last relaxed read that several lanes made together, which is not yet in their LaneOrder. A spin
    // replaces it many times before a fence or a barrier needs it.
    StrongRead *deferred;
    SiteId last_sync;
    LaneMask last_sync_lanes;
    uint32_t barriers;  // of any kind, that any of its lanes has passed
    SiteId logged_site; // of its last event in the log, unless it has done something else since
    uint32_t logged_index;
} CheckedWarp;

// What the blocks that can reach each other's shared memory have in common. Both tables are by address.
typedef struct {
    Table releases; // in their shared memory, and of cluster scope in global memory
    Table mbarriers;
    uint32_t blocks_ended;
} CheckedCluster;

typedef struct CheckedBlock {
    CheckedLaunch *launch;
    CheckedCluster *cluster, alone;
    CheckedWarp *warps;
    uint32_t first_actor;
    uint32_t floor;          // the time of the last barrier
    uint32_t floor_for_all;  // ... that no thread missed
    uint32_t *excluded_from; // by thread: barriers do not publish its accesses from this time on; or NULL
    Clock *seen;
    Clock *exported; // all that every thread knows, made for releases
    bool has_exported;
    bool awaits_other_block; // a thread read another block's release, and passed a barrier without acquiring
                             // it
    Table releases;          // by address: what this block's threads released there
    Table threads_at_words;  // by address and thread
    SiteId last_barrier;
} CheckedBlock;

// Whether the checker can number the warps of one more launch.
bool check_has_room(const uint32_t grid[3], const uint32_t block[3]);

// The fields down to `in_toolkit` are the caller's. The result is never freed: accesses refer to it.
CheckedLaunch *check_launch_begin(CheckedLaunch description);
void check_launch_end(CheckedLaunch *launch);

// `block` is zeroed, or has been through check_block_end. `index` is the block's place in the grid, x
// fastest.
void check_block_begin(CheckedBlock *block, CheckedLaunch *launch, uint64_t index);
void check_block_end(CheckedBlock *block);
void check_block_free(CheckedBlock *block);

// All of the block's live threads meet; `live` has a mask for each warp.
void check_block_barrier(CheckedBlock *block, const LaneMask *live, SiteId site);
void check_warp_barrier(CheckedWarp *warp, LaneMask lanes, SiteId site);

// The two halves of a barrier among some of a block's warps.
void check_arrive(CheckedWarp *warp, LaneMask lanes, Clock **barrier);
void check_depart(CheckedWarp *warp, LaneMask lanes, Clock *barrier, SiteId site);

void check_fence(CheckedWarp *warp, LaneMask lanes, Order order, Scope scope, bool is_sc, SiteId site);

// The lanes come after all that the clock holds.
void check_acquire(CheckedWarp *warp, LaneMask lanes, Clock *clock);

// The first half of barrier.cluster; check_depart is the second.
void check_cluster_arrive(CheckedWarp *warp, LaneMask lanes, Clock **arrivals, bool is_relaxed);

// A wait acquires the arrivals of completed phases only.
void check_mbarrier(const MbarrierEvent *event);

// Operations of the async proxy: see async_proxy.h. Any warp may wait for one.
AsyncId check_async_begin(CheckedWarp *warp);
void check_async_wait(CheckedWarp *warp, LaneMask lanes, AsyncId id);
bool check_async_is_complete(AsyncId id, CheckedWarp *warp, unsigned lane); // for that lane
void check_restricted_fence(CheckedWarp *warp, LaneMask lanes, FenceMode mode, Space space);

typedef struct {
    Allocation *allocation;
    SiteId site;
    unsigned size;
    bool writes;
    LaneMask silent;   // lanes whose store left the value as it was
    bool is_blind;     // an update that is not told the old value, as red: it acquires nothing
    bool is_read_only; // a load through the read-only cache, as __ldg
    bool is_regular;   // see AccessEvent
    AsyncId async;
} Access;

// Plain accesses by some lanes, each at its offset in the allocation.
void check_plain(CheckedWarp *warp, const Access *access, LaneMask lanes, const uint64_t offsets[WARP_SIZE]);

// An atomic or volatile access: a write by one lane, or a read by any number. With `reads` and
// `access->writes` it is a read-modify-write.
void check_strong(CheckedWarp *warp, const Access *access, LaneMask lanes, size_t offset, bool reads,
                  Order order, Scope scope);

// Relaxed updates by several lanes, whose results nobody uses.
void check_updates(CheckedWarp *warp, const Access *access, LaneMask lanes, const uint64_t offsets[WARP_SIZE],
                   Scope scope);

// A guess is a load whose value a compare-and-swap loop goes on to check. A site keeps the highest use seen.
typedef enum { LOAD_UNSETTLED, LOAD_GUESS, LOAD_TRUSTED } LoadUse;
void check_note_load_use(SiteId site, LoadUse use);
LoadUse check_load_use(SiteId site);

// Such as "thread (3,1) of block 2"; the block is left out when the grid has one.
void check_spell_thread(const CheckedLaunch *launch, uint32_t actor, unsigned lane, char *text, size_t room);
