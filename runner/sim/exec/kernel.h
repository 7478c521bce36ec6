// The code that a kernel can reach, and the paths of calls through it.
#pragma once
#include "sim/base/support.h"
#include "sim/model/sites.h"
#include "sim/ptx/ptx.h"

enum {
    // Each shared variable and each call's local memory has a slot of addresses to itself, and begins well
    // inside it, so that an index that runs off either end is caught and names the right variable.
    SHARED_SLOT_BITS = 19,
    SHARED_SLOT_START = 1 << 17,
    DYNAMIC_SHARED_SLOT = 1,
    LOCAL_SLOT_BITS = 20,
    LOCAL_SLOT_START = 1 << 18,
    DEEPEST_CALL = 4000,
};

// A call path. Lanes with the same CallFrame have the same stack, so it also fixes where their registers lie.
typedef struct CallFrame {
    const struct CallFrame *caller;
    const Instruction *call;
    const PtxFunction *function;
    SiteId site; // of the call
    uint32_t depth, register_base, local_base;
    size_t stack_bytes; // the least that the recursions on this path take on a GPU
    bool closes_cycle;
    uint32_t loop_depth;                  // the sum of its calls' Instruction.loop_depth
    const struct CallFrame *library_call; // the outermost call into the math library, if this is within one
    const struct CallFrame
        *narrow_atomic;   // the innermost call that may stand for an atomic of one or two bytes
    unsigned narrow_size; // in that call's own frame
} CallFrame;

// What a launch needs to know of all the code that a kernel can reach.
typedef struct {
    CallFrame entry;
    LIST(const PtxVariable *) shared;
    size_t static_shared_bytes;
    bool has_release, has_barrier,
        has_cas; // a fence or a release; a barrier or __syncwarp; a compare-and-swap
    bool has_wgmma;
    bool has_block_fence;      // fence.sc.cta
    bool has_unordered_signal; // other than an access, such as a shuffle: it informs without ordering
    bool calls_through_pointers;
    Table visited;
    size_t pointers_surveyed;
} KernelCode;

const KernelCode *kernel_of(PtxFunction *function);
const CallFrame *frame_of_call(const CallFrame *caller, const Instruction *call, PtxFunction *callee);
void frame_note_narrow_atomic(CallFrame *frame);
void frame_measure_stack(CallFrame *frame);
