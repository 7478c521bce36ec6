// The families of instructions that interpret.c calls, by the file that holds each.
#pragma once
#include "sim/exec/step.h"

// calls.c
void warp_enter_frame(Warp *warp, const CallFrame *frame, LaneMask lanes);
void exec_call(const Step *step); // puts the lanes back, in the callee or after the call
void exec_return(const Step *step);

// stack.c: false if the call overflows the stack, which ends the launch.
bool stack_has_room(const Step *step, const CallFrame *frame);

// library/builtins.c
void exec_builtin(const Step *step, const PtxFunction *callee);
void exec_trap(const Step *step);

// library/printf.c
int exec_printf(const Step *step, unsigned lane, uint64_t format, uint64_t arguments);

// interpret.c
void exec_fence(const Step *step);

// special.c
void exec_special(const Step *step);
void exec_local_address(const Step *step);

// memory/. True if the lanes should let others run.
bool exec_load(const Step *step);
bool exec_store(const Step *step);
bool exec_atomic(const Step *step);
bool exec_mbarrier(const Step *step);
void exec_async_copy(const Step *step);
void async_copies_free(Warp *warp);
extern const Observer ASYNC_COPY_CHECKER; // goes after the race checker
void cas_seeds_finish(Warp *warp, LaneMask lanes);

// bulk/
void exec_bulk_copy(const Step *step);
void exec_bulk_group(const Step *step);
void exec_async_store(const Step *step);

// undefined_branch.c: takes lanes whose condition is undefined past a branch that only selects a value, and
// gives those lanes.
LaneMask skip_undefined_select(const Step *step);

// sync/barrier.c and sync/collective.c put the lanes back, waiting or past the instruction.
void exec_barrier(const Step *step);
void barriers_recheck(Warp *warp);
void exec_warp_op(const Step *step);
bool warp_ops_complete(Warp *warp);
bool warp_ops_force(Warp *warp);

// sync/register_pool.c: puts the lanes back.
void exec_set_registers(const Step *step);

// sync/grid_dependency.c
void exec_grid_dependency(const Step *step);

// sync/loop_counts.c
void exec_iteration(const Step *step);
void loop_counts_clear(Warp *warp);

// sync/waits.c
extern const Observer WAIT_RECORDER;
void polled_words_clear(Warp *warp);
