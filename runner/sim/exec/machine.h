// The state of a running launch, shared by the interpreter's files.
#pragma once
#include "sim/check/check.h"
#include "sim/exec/launch.h"
#include "sim/report/findings.h"

enum {
    BARRIER_COUNT = 16,
    // Each shared variable and each call's local memory has a slot of addresses to itself, and begins well
    // inside it, so that an index that runs off either end is caught and names the right variable.
    SHARED_SLOT_BITS = 19,
    SHARED_SLOT_START = 1 << 17,
    DYNAMIC_SHARED_SLOT = 1,
    LOCAL_SLOT_BITS = 20,
    LOCAL_SLOT_START = 1 << 18,
    DEEPEST_CALL = 4000,
};

// The sticky errors of cudaError_t.
enum {
    ERROR_ILLEGAL_ADDRESS = 700,
    ERROR_ASSERT = 710,
    ERROR_STACK = 714,
    ERROR_INVALID_PC = 718,
    ERROR_TRAP = 719
};

// A call path. Lanes with the same Frame have the same stack, so it also fixes where their registers lie.
typedef struct Frame {
    const struct Frame *caller;
    const Instruction *call;
    const PtxFunction *function;
    SiteId site; // of the call
    uint32_t depth, register_base, local_base;
    const struct Frame *narrow_atomic; // the innermost call that may stand for an atomic of one or two bytes
    unsigned narrow_size;              // in that call's own frame
} Frame;

// What a launch needs to know of all the code that a kernel can reach.
typedef struct {
    Frame entry;
    LIST(const PtxVariable *) shared;
    size_t static_shared_bytes;
    bool can_release, can_meet, can_swap, calls_through_pointers;
    Table visited;
    size_t pointers_surveyed;
} Kernel;

typedef enum {
    GROUP_READY,
    GROUP_YIELDED, // ready, after the others
    GROUP_AT_BARRIER,
    GROUP_AT_WARP_OP,
    GROUP_HELD, // by a replay
} GroupState;

// Lanes that stand at one instruction with one stack. Those that wait stand at the instruction they wait in.
typedef struct {
    const Frame *frame;
    uint32_t pc;
    LaneMask lanes;
    GroupState state;
    uint32_t awaits; // the barrier's number, or the member mask
} Group;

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
    uint32_t index;
    LaneMask live;
    unsigned group_count;
    bool has_arrived; // all its live lanes wait at one barrier
    bool is_traced;
    uint32_t undefined_registers; // how many have an undefined lane

    Row *registers;
    LaneMask *undefined_lanes;
    UndefinedRow *undefined; // made on first need; valid where undefined_lanes says
    LocalRow *local;
    uint32_t register_room, local_room;

    Watch watch;
    Poll polls[8];
    unsigned slices_used, turns_to_rest;
    uint64_t state_hash, last_clock;
    struct AsyncCopies *async_copies;
    struct Guesses *guesses;

    LaneMask has_worked, has_read_global, has_written_global;
    uint32_t accesses[WARP_SIZE];
    Group groups[WARP_SIZE];
} Warp;

typedef struct {
    unsigned arrived;  // warps
    unsigned expected; // warps; 0 for all that are live
    Clock *published;  // by warps that arrived without waiting
} Barrier;

typedef struct Block {
    Launch *launch;
    CheckedBlock checked;
    uint64_t index;
    uint32_t place[3];
    Warp *warps;
    unsigned live_warps;
    Allocation **shared; // by slot; NULL where the kernel has no variable
    Barrier barriers[BARRIER_COUNT];
    uint64_t barriers_passed;
    unsigned exits_noted;
    size_t findings_at_barrier; // how many there were when the block last met properly
} Block;

typedef struct {
    uint64_t working_threads, working_blocks, reading_threads, writing_threads;
    uint64_t busiest_thread, busiest_block, barriers, skipped_barriers;
    uint64_t loads[2], stores[2], atomics[2]; // global, shared
    uint64_t warp_syncs, warp_exchanges, fences;
} Tally;

// How long a launch has gone without changing anything, and the states that it has passed through since.
enum { STATES_REMEMBERED = 64 };
typedef struct {
    uint64_t changes_seen;
    uint64_t rounds, polling_work;
    bool has_loaded, is_stuck;
    uint64_t state_hash;
    uint64_t states[STATES_REMEMBERED];
    unsigned state_count;
} Stillness;

struct Launch {
    LaunchRequest request;
    const Kernel *kernel;
    CheckedLaunch *checked;
    uint8_t *parameters;
    Row (*thread_places)[3]; // %tid, by warp
    size_t shared_slots;
    Allocation *grid_workspace;
    bool wanted_grid_workspace;
    LIST(Allocation *) used;

    uint64_t block_count, blocks_started, first_block, resident_limit, long_rounds;
    bool is_reversed;
    LIST(Block *) resident, spare;
    bool polled, expired, switching; // in this round
    Stillness stillness;
    uint64_t clock_reads, switches, pauses, rests, stubborn_polls;

    int error;
    Finding *derailed; // after this fault the launch's further ones are its consequences
    size_t findings_at_start;
    uint64_t bad_accesses;
    Tally tally;
};

// What is common to all launches.
typedef struct {
    uint64_t instructions, slept_nanoseconds;
    uint64_t changes; // of memory's values or of who is running
    uint64_t stubborn_polls;
    bool has_wait_loops;
} Device;
extern Device device;

// One instruction being executed by some lanes.
typedef struct {
    Warp *warp;
    const Frame *frame;
    const Instruction *in;
    LaneMask lanes;
} Step;

static inline Launch *step_launch(const Step *step)
{
    return step->warp->block->launch;
}

static inline SiteId step_site(const Step *step)
{
    return site_on_device(step->frame->site, step->in);
}

static inline const uint64_t *step_source(const Step *step, unsigned index)
{
    const Row *registers = step->warp->registers + step->frame->register_base;
    return operand_row(step->in->sources[index], registers, step->frame->function->constants)->lane;
}

static inline Step group_step(Warp *warp, const Group *group)
{
    return (Step){warp, group->frame, &group->frame->function->code[group->pc], group->lanes};
}

static inline uint64_t size_mask(unsigned bytes)
{
    return bytes >= 8 ? UINT64_MAX : (UINT64_C(1) << 8 * bytes) - 1;
}

// Each lane's bit. Loops that go through this table vectorise where shifts would not.
extern const uint64_t LANE_BITS[WARP_SIZE];

typedef struct {
    char text[96];
} ThreadName;

// program.c
const Kernel *kernel_of(PtxFunction *function);
const Frame *frame_of_call(const Frame *caller, const Instruction *call, PtxFunction *callee);

// groups.c: a running group is out of its warp's list.
void warp_put(Warp *warp, Group group);
bool warp_take_next(Warp *warp, Group *group, uint32_t *meeting_pc);
bool warp_wake(Warp *warp, GroupState state);
bool warp_has(const Warp *warp, GroupState state);
ThreadName thread_name(const Warp *warp, LaneMask lanes); // of the first

// interpret.c
void warp_run(Warp *warp);

// block.c
Block *block_start(Launch *launch, uint64_t index);
void block_finish(Block *block);
void block_free(Block *block);
void warp_exit_lanes(Warp *warp, LaneMask lanes);

// calls.c
void warp_enter_frame(Warp *warp, const Frame *frame, LaneMask lanes);
void exec_call(const Step *step); // puts the lanes back, in the callee or after the call
void exec_return(const Step *step);

// builtins.c
void exec_builtin(const Step *step, const PtxFunction *callee);
void launch_crash(const Step *step, int error, const char *label, const char *message);
void exec_trap(const Step *step);

// printf.c
int exec_printf(const Step *step, unsigned lane, uint64_t format, uint64_t arguments);

// special.c
void exec_special(const Step *step);
void exec_local_address(const Step *step);

// load_store.c, atomic.c, async_copy.c. True if the lanes should let others run.
bool exec_load(const Step *step);
bool exec_store(const Step *step);
bool exec_atomic(const Step *step);
bool exec_mbarrier(const Step *step);
void exec_async_copy(const Step *step);
void async_copies_finish(Warp *warp, LaneMask lanes);

// choices.c: takes lanes that cannot decide a branch past it, where that does no harm, and gives them.
LaneMask choice_skip(const Step *step);

// narrow_atomics.c
void frame_note_narrow_atomic(Frame *frame);
size_t narrow_access(const Step *step, unsigned lane, size_t offset, Access *access); // gives the new offset

// guesses.c
void guesses_finish(Warp *warp, LaneMask lanes);

// barrier.c and collective.c put the lanes back, waiting or past the instruction.
void exec_barrier(const Step *step);
void barriers_recheck(Warp *warp);
void exec_warp_op(const Step *step);
bool warp_ops_complete(Warp *warp);
bool warp_ops_force(Warp *warp);

// meeting_faults.c
void report_divergent_barrier(Block *block, const Step *one, const Step *other);
void report_early_exit(Block *block, const Step *waiting);
void note_absent_source(const Step *step, LaneMask mask, unsigned source);
void report_outside_own_mask(const Step *step, LaneMask mask);
void report_odd_width(const Step *step, int width);
void report_missing_lanes(const Step *waiting, LaneMask mask, const Step *absent);
json_t *block_map(const Block *block);

// stillness.c
bool stillness_is_probing(const Launch *launch);
void stillness_note_warp(Warp *warp);
void stillness_end_round(Launch *launch, bool anything_ran, uint64_t work);

// tally.c
void tally_declare_measures(void);
void tally_accesses(Warp *warp, LaneMask lanes);
void tally_atomic_word(uint64_t address);
void tally_block(const Block *block);
void tally_launch(const Launch *launch);

// replay.c
bool replay_traces(Warp *warp);
LaneMask replay_step(const Step *step); // gives the lanes to hold back
bool replay_give_up(Launch *launch);
void replay_block_ends(const Block *block);
