// The state of a running launch: its blocks, their warps, and the groups of lanes in a warp.
#pragma once
#include "sim/check/check.h"
#include "sim/exec/kernel.h"
#include "sim/exec/launch.h"
#include "sim/measure/counts.h"
#include "sim/report/findings.h"
#include "sim/schedule/livelock.h"
#include "sim/schedule/schedule.h"

enum { BARRIER_COUNT = 16, MAX_WARPS_PER_BLOCK = MAX_THREADS_PER_BLOCK / WARP_SIZE };

// The sticky errors of cudaError_t.
enum {
    ERROR_ILLEGAL_ADDRESS = 700,
    ERROR_ASSERT = 710,
    ERROR_STACK = 714,
    ERROR_ILLEGAL_INSTRUCTION = 715,
    ERROR_INVALID_PC = 718,
    ERROR_TRAP = 719
};

typedef enum {
    GROUP_READY,
    GROUP_YIELDED, // ready, after the others
    GROUP_AT_BARRIER,
    GROUP_AT_WARP_OP,
    GROUP_AT_WARPGROUP,       // in wgmma.wait_group, until the other warps have issued what it waits for
    GROUP_AT_CLUSTER_BARRIER, // these two try their instruction again when they are woken
    GROUP_AT_REGISTER_POOL,
    GROUP_HELD, // until the schedule lets it make its move
} GroupState;

// Lanes that stand at one instruction with one stack. Those that wait stand at the instruction they wait in.
typedef struct {
    const CallFrame *frame;
    uint32_t pc;
    LaneMask lanes;
    GroupState state;
    uint32_t awaits; // the barrier's number, or the member mask
} LaneGroup;

typedef struct {
    uint64_t bits;
    uint64_t undefined;
    Origin origin;
} Value;

typedef struct {
    uint64_t bits[WARP_SIZE];
    Origin origin[WARP_SIZE];
} UndefinedRow;

// Eight bytes of each lane's local memory.
typedef struct {
    uint64_t bits[WARP_SIZE];
    UndefinedRow undefined;
} LocalRow;

typedef struct {
    SiteId site;
    uint64_t seen;
} Poll;

// The one location that a warp's yielded lanes keep reading.
typedef struct {
    const Allocation *allocation;
    size_t offset, size;
    uint64_t bits;
    unsigned turns_missed;
} Watch;

typedef struct Warp {
    struct Block *block;
    CheckedWarp *checked;
    WarpCounts *counts;
    uint32_t index;
    LaneMask live;
    unsigned group_count;
    bool has_arrived; // all its live lanes wait at one barrier
    bool wgmma_in_flight;
    uint32_t undefined_registers; // how many have an undefined lane

    Row *registers;
    LaneMask *undefined_lanes;
    UndefinedRow *undefined; // made on first need; valid where undefined_lanes says
    LocalRow *local;
    uint32_t register_room, local_room;

    struct SteppedWarp *stepped; // while the launch runs a move at a time
    Watch watch;
    Poll polls[8];
    unsigned slices_used, turns_to_rest;
    uint64_t state_hash, last_clock;
    struct AsyncCopies *async_copies;
    struct CasSeeds *cas_seeds;
    struct LoopCounts *loop_counts;
    struct PolledWords *polled_words;
    LaneMask has_accessed_strongly; // while weak memory was on
    LaneMask tainted_in_library;    // lanes whose call of the math library has branched on an undefined value
    Origin library_origins[WARP_SIZE];
    SiteId passed_at[BARRIER_COUNT]; // where it last arrived at each barrier without waiting
    LaneMask cluster_arrived,
        cluster_may_pass; // in the current phase of the cluster's barrier, and in the last
    SiteId cluster_arrival;
    unsigned register_limit; // 0 until its first setmaxnreg

    LaneGroup groups[WARP_SIZE];
} Warp;

typedef struct {
    unsigned arrived;    // warps
    unsigned expected;   // warps; 0 for all that are live
    uint32_t passing;    // a bit for each warp that arrived without waiting
    SiteId last_arrival; // that gave a thread count
    Clock *arrivals;     // the checker's
} Barrier;

// See cluster/cluster.h.
typedef struct {
    uint64_t index;
    unsigned unfinished; // blocks
    uint32_t phase;      // of its barrier
    bool has_arrivals;
    Clock *arriving, *arrived; // the checker's, for this phase and the last
    struct Block *blocks[];    // by rank
} Cluster;

typedef struct Block {
    Launch *launch;
    Cluster *cluster;
    uint32_t rank, cluster_phases_awaited;
    struct Peers *peers;
    struct BulkCopies *bulk_copies;
    CheckedBlock checked;
    BlockCounts counts;
    uint64_t index;
    uint32_t place[3];
    uint64_t shared_window; // with its tag
    Warp *warps;
    unsigned live_warps;
    Allocation **shared; // by slot; NULL where the kernel has no variable
    Barrier barriers[BARRIER_COUNT];
    uint32_t barrier_users[BARRIER_COUNT]; // a bit for each warp that has given it a thread count
    struct Warpgroup *warpgroups;          // made at the first wgmma
    unsigned exits_noted;
    bool has_triggered;         // griddepcontrol.launch_dependents
    size_t findings_at_barrier; // how many there were at the block's last correct barrier
} Block;

// See order/progress.h.
typedef struct {
    Livelock idle; // since anything changed
    uint64_t state;
    struct BranchWatch *branches;                     // or NULL
    uint64_t lifetimes_seen, work, next_watched_work; // since a thread started or ended
    bool has_waited;                                  // it has read a value that could end a loop
    uint64_t stuck_at;                                // device.changes, if it is stuck
} LaunchProgress;

// The addresses from the last place's limit up to this one's are in or near the variable in `slot`.
typedef struct {
    uint32_t slot, start, limit;
} SharedPlace;

struct Launch {
    LaunchRequest request;
    const KernelCode *kernel;
    CheckedLaunch *checked;
    uint8_t *parameters;
    Row (*thread_places)[3]; // %tid, by warp
    size_t shared_slots;
    LIST(SharedPlace) layout; // empty below sm_90
    uint32_t cluster_size, cluster_shape[3], cluster_grid[3];
    Allocation *grid_workspace;
    bool wanted_grid_workspace;
    LIST(AllocationUse) uses;
    GridDependency dependency;
    bool has_side_effects;
    uint64_t blocks_done;

    LaunchMode mode;
    uint64_t block_count, blocks_started, first_block, resident_limit, blocks_together, long_rounds;
    bool is_reversed;
    LIST(Block *) resident, spare;
    uint64_t lifetimes;              // how often threads have started or ended
    bool polled, expired, switching; // in this round
    LaunchProgress progress;
    uint64_t clock_reads, instructions;

    bool has_strong_access, order_matters;
    bool may_read_stale;      // it has a strong access to something other than an mbarrier
    bool has_several_signals; // its threads may learn of each other in more than one way
    Watch first_strong_location;
    const Instruction *last_update;
    uint32_t company; // the same for launches that were stepped together; else 0
    bool has_companions, is_searched, is_abandoned, was_scripted;

    int error;
    Finding *sync_fault; // after this fault the launch's further ones are its consequences
    size_t findings_at_start;
    uint64_t bad_accesses;
    LaunchCounts counts;
};

// What is common to all launches.
typedef struct {
    uint64_t instructions, slept_nanoseconds;
    uint64_t changes; // of memory's values or of who is running
} DeviceState;
extern DeviceState device;

// block.c
Block *block_start(Launch *launch, uint64_t index, Cluster *cluster, uint32_t rank);
void block_finish(Block *block);
void block_free(Block *block);
void warp_exit_lanes(Warp *warp, LaneMask lanes);
