// A decoded instruction: what the PTX reader hands to the interpreter.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { WARP_SIZE = 32, MAX_RESULTS = 4, MAX_SOURCES = 6 };

typedef uint32_t LaneMask;

// One register across a warp. A value is zero-extended from its register's width; a predicate is 0 or 1.
typedef struct {
    _Alignas(64) uint64_t lane[WARP_SIZE];
} Row;

// From 0 up, a register of the function's frame; below 0, row ~operand of the function's constants.
typedef int32_t Operand;
#define NO_OPERAND INT32_MIN

typedef enum { SPACE_GENERIC, SPACE_GLOBAL, SPACE_SHARED, SPACE_LOCAL, SPACE_CONST, SPACE_PARAM } Space;

// Global and constant addresses are generic ones. The others are offsets into these 4 GiB windows, which
// lie far apart so that an unsigned index that has wrapped round does not reach the next.
#define SHARED_WINDOW UINT64_C(0x2f1000000000)
#define LOCAL_WINDOW UINT64_C(0x2f5000000000)
#define PARAM_WINDOW UINT64_C(0x2f9000000000)

// Above these bits, a generic shared address has a tag for its block, and a local one has tags for its thread
// and its array (exec/address_tags.h).
enum { ADDRESS_BITS = 48, THREAD_TAG_BITS = 10 };
#define ADDRESS_MASK ((UINT64_C(1) << ADDRESS_BITS) - 1)
enum { ARRAY_TAG_SHIFT = ADDRESS_BITS + THREAD_TAG_BITS, MAX_TAGGED_ARRAYS = 62 };

// With sm_90 code, a shared address has its block's rank in the cluster from this bit up.
enum { CLUSTER_RANK_SHIFT = 24 };

typedef enum { SCOPE_NONE, SCOPE_CTA, SCOPE_CLUSTER, SCOPE_GPU, SCOPE_SYS } Scope;

typedef enum {
    ORDER_WEAK,
    ORDER_VOLATILE,
    ORDER_RELAXED,
    ORDER_ACQUIRE,
    ORDER_RELEASE,
    ORDER_ACQ_REL, // fence.sc and membar too
} Order;

// `d` is results, `s` is sources. "The address" is s[0] + offset in `space`.
typedef enum {
    OP_ALU,       // `alu` computes d from s, each lane for itself
    OP_UNDEFINED, // the bits `offset` of d[0] have no value: the register may be read before it is written
    OP_SPECIAL,   // d[0] = the special register `mode`
    OP_LOCAL_ADDRESS, // d[0] = `offset` + the address of this frame's local memory, generic or local by
                      // `space`
    OP_LOAD,          // d[0..count) = `size` bytes each at the address; `is_signed` extends to `result_size`
    OP_STORE,         // s[1..count] go to the address
    OP_ATOMIC,        // d[0] = old value (NO_OPERAND for red); alu_atomic of it, s[1] and s[2] is stored
    OP_FENCE,         // `order`, `scope`
    OP_BRANCH,        // to `target`
    OP_BRANCH_TABLE,  // to table->targets[s[0]]
    OP_CALL,          // `call`; an indirect one has the function's address in s[0]
    OP_RETURN,        // ends a kernel too; every body ends with one
    OP_EXIT,
    OP_TRAP,
    OP_BARRIER,   // BarrierMode; s[0] number, s[1] thread count or none, s[2] predicate, d[0] reduction
    OP_WARP,      // WarpMode; s[0] member mask, s[1..3] the PTX operands a, b, c; d[0] value, d[1] predicate
    OP_ITERATION, // begins an iteration of a loop that can reach __syncthreads()
    OP_ACTIVE_MASK, // d[0]
    OP_SLEEP,       // for s[0] nanoseconds
    OP_ASYNC_COPY, // `size` bytes to the shared address from global s[1] + source_offset; s[2] source size or
                   // none
    OP_ASYNC_COMMIT, // cp.async.commit_group
    OP_ASYNC_WAIT,   // until at most `target` groups are pending; wait_all is a commit and a wait for 0
    OP_MBARRIER,     // MbarrierMode on the address; s[1] count, state or parity, s[2] bytes, d[0]: if any
    OP_BULK_COPY,  // BulkMode and `bulk`; s[0] shared address, s[1] the other or a tensor map, s[2] mbarrier,
                   // s[3..5] words
    OP_BULK_GROUP, // BulkGroupMode; a wait lets `target` groups be pending
    OP_ASYNC_STORE,     // s[1..count] go to the shared address s[0], or are reduced by `bulk`; s[5] mbarrier
    OP_CLUSTER_BARRIER, // BARRIER_ARRIVE, or BARRIER_SYNC for the wait; `order`
    OP_SET_REGISTERS,   // setmaxnreg to `target`
    OP_GRID_DEPENDENCY, // DependencyMode
    OP_MATRIX,          // MatrixMode, with more operands in `matrix` (base/matrix.h)
    OP_UNSUPPORTED,     // `spelling`; matters only if it is reached
} Opcode;

typedef enum {
    FENCE_ORDINARY,
    FENCE_SEQUENTIAL,    // fence.sc or membar
    FENCE_PROXY_ASYNC,   // for `space`; SPACE_GENERIC stands for both shared and global memory
    FENCE_MBARRIER_INIT, // releases only the thread's mbarrier.init
} FenceMode;

typedef enum { BARRIER_SYNC, BARRIER_ARRIVE, BARRIER_POPC, BARRIER_AND, BARRIER_OR } BarrierMode;

typedef enum {
    WARP_SYNC,
    WARP_SHUFFLE_UP,
    WARP_SHUFFLE_DOWN,
    WARP_SHUFFLE_BUTTERFLY,
    WARP_SHUFFLE_INDEX,
    WARP_VOTE_ALL,
    WARP_VOTE_ANY,
    WARP_VOTE_UNIFORM,
    WARP_BALLOT,
    WARP_MATCH_ANY,
    WARP_MATCH_ALL,
    WARP_REDUCE_ADD,
    WARP_REDUCE_MIN, // `is_signed`
    WARP_REDUCE_MAX,
    WARP_REDUCE_AND,
    WARP_REDUCE_OR,
    WARP_REDUCE_XOR,
    WARP_ELECT,
} WarpMode;

typedef enum {
    MBARRIER_INIT,
    MBARRIER_INVALIDATE,
    MBARRIER_ARRIVE,
    MBARRIER_ARRIVE_DROP,
    MBARRIER_TEST,
    MBARRIER_TEST_PARITY,
    MBARRIER_PENDING_COUNT, // of the state in s[1]; has no address
    MBARRIER_ASYNC_ARRIVE,  // cp.async.mbarrier.arrive
    MBARRIER_ASYNC_ARRIVE_NOINC,
    MBARRIER_EXPECT_BYTES,
    MBARRIER_COMPLETE_BYTES,
} MbarrierMode;

typedef enum { BULK_LOAD, BULK_STORE, BULK_TO_PEER } BulkMode;
typedef enum { BULK_COMMIT, BULK_WAIT, BULK_WAIT_FOR_READS } BulkGroupMode;
typedef enum { DEPENDENCY_WAIT, DEPENDENCY_TRIGGER } DependencyMode;

// A bulk copy's last sources hold two 32-bit words each: its size or its coordinates, then its multicast
// mask.
enum { BULK_FIRST_WORDS = 3, BULK_MASK_WORD = 5, ASYNC_STORE_BARRIER = 5 };

typedef struct {
    uint8_t reduction; // AluOperation; ALU_MOVE for a plain copy
    uint8_t rank;      // of the tensor; 0 for a linear copy
    bool multicasts;
} BulkForm;

// Where the value of a load, an atomic or a call can go within its function.
enum {
    FLOW_BRANCH = 1,    // to a branch or a guard
    FLOW_LOOP_EXIT = 2, // ... that can end a loop around the instruction
    FLOW_RETURNED = 4,
    FLOW_ESCAPES = 8,            // to anything else but arithmetic
    FLOW_STORED_FOR_CALLER = 16, // through a pointer from the caller
    FLOW_LENDS_POINTER = 32,     // of a call only: it passes such a pointer on
    FLOW_RESULT_USED = 64,       // of a call only: the value that it returns goes somewhere
};

// Each of the first four and the last four stands for its .x; .y and .z follow it.
typedef enum {
    SPECIAL_TID = 0,
    SPECIAL_NTID = 3,
    SPECIAL_CTAID = 6,
    SPECIAL_NCTAID = 9,
    SPECIAL_LANEID = 12,
    SPECIAL_WARPID,
    SPECIAL_NWARPID,
    SPECIAL_SMID,
    SPECIAL_NSMID,
    SPECIAL_GRIDID,
    SPECIAL_LANEMASK_EQ,
    SPECIAL_LANEMASK_LE,
    SPECIAL_LANEMASK_LT,
    SPECIAL_LANEMASK_GE,
    SPECIAL_LANEMASK_GT,
    SPECIAL_CLOCK,
    SPECIAL_CLOCK64,
    SPECIAL_GLOBALTIMER,
    SPECIAL_ENVREG1,
    SPECIAL_ENVREG2,
    SPECIAL_ENVREG_OTHER,
    SPECIAL_DYNAMIC_SMEM_SIZE,
    SPECIAL_TOTAL_SMEM_SIZE,
    SPECIAL_SHARED_WINDOW,  // what makes the block's shared addresses generic
    SPECIAL_SHARED_ADDRESS, // of the variable whose slot has the address `offset`
    SPECIAL_CLUSTER_CTARANK,
    SPECIAL_CLUSTER_NCTARANK,
    SPECIAL_IS_EXPLICIT_CLUSTER,
    SPECIAL_CLUSTERID,
    SPECIAL_NCLUSTERID = SPECIAL_CLUSTERID + 3,
    SPECIAL_CLUSTER_CTAID = SPECIAL_NCLUSTERID + 3,
    SPECIAL_CLUSTER_NCTAID = SPECIAL_CLUSTER_CTAID + 3,
} Special;

// A line of source, and through `inlined_at` the lines of the same PTX function that led to it.
typedef struct SourceLine {
    const char *file; // NULL if unknown
    const char *function;
    uint32_t line, column;
    const struct SourceLine *inlined_at;
} SourceLine;

// Parameters travel in registers, eight bytes to each, so a call touches no memory.
typedef struct {
    struct PtxFunction *callee; // NULL if indirect
    uint32_t argument_count, result_count;
    const Operand *arguments; // become the callee's first registers
    const Operand *results;   // receive the registers that the callee's `results` name
} Call;

typedef struct {
    uint32_t count;
    const uint32_t *targets;
} BranchTable;

// How a video instruction (vadd, vabsdiff4, ...) takes its operands apart.
typedef struct {
    uint16_t a_parts, b_parts; // a hexadecimal digit to each part: its index within b:a
    uint8_t part_mask;         // the parts of the result that are written
    uint8_t operation;         // AluOperation
    uint8_t secondary;         // the AluOperation that combines with c; ALU_MOVE for none
    uint8_t b_type;
} VideoForm;

typedef struct Instruction Instruction;

// Writes only the lanes in `active`. A result may be the same register as a source.
typedef void AluFunction(const Instruction *in, Row *registers, const Row *constants, LaneMask active);

struct Instruction {
    uint8_t op;   // Opcode
    uint8_t mode; // by opcode; the ALU's own for OP_ALU and OP_ATOMIC
    uint8_t space, order, scope;
    uint8_t size, count, result_size; // sizes in bytes
    bool is_signed;
    bool aligned;         // a barrier that the whole block must reach by the same instruction
    bool is_non_coherent; // ld.global.nc
    bool reaches_peers;   // .shared::cluster
    bool guard_negated;
    uint8_t flow;       // of a load, atomic, call or mbarrier: a set of FLOW_ values
    uint8_t loop_depth; // how many loops of its function with an OP_ITERATION it is in; a loop's own is not
                        // counted
    uint8_t type, source_type, rounding, comparison; // for OP_ALU and OP_ATOMIC; see alu/alu_operation.h
    uint16_t flags;                                  // likewise
    Operand guard;
    Operand results[MAX_RESULTS], sources[MAX_SOURCES]; // NO_OPERAND where unused
    uint32_t target;                                    // an index into the function's code
    union {
        int64_t offset;
        VideoForm video;
        BulkForm bulk;
    };
    union {
        AluFunction *alu;
        const Call *call;
        const BranchTable *table;
        const struct MatrixForm *matrix;
        int64_t source_offset;
        const char *spelling;
    };
    const SourceLine *where; // never NULL
};

// __syncthreads() and its voting forms: a barrier that the whole block reaches by one instruction.
static inline bool is_syncthreads(const Instruction *in)
{
    return in->op == OP_BARRIER && in->aligned && in->sources[1] == NO_OPERAND;
}

static inline const Row *operand_row(Operand operand, const Row *registers, const Row *constants)
{
    return operand >= 0 ? &registers[operand] : &constants[~operand];
}
