// Calls and returns: each lane's stack is the path of its CallFrame.
#include "sim/exec/instructions.h"
#include "sim/exec/registers.h"
#include "sim/exec/scheduling.h"

#include <stdlib.h>
#include <string.h>

static void make_room_for_registers(Warp *warp, uint32_t needed)
{
    uint32_t had = warp->register_room, room = needed + had / 2;
    Row *registers = sim_aligned(room * sizeof(Row));
    if (had)
        memcpy(registers, warp->registers, had * sizeof(Row));
    memset(registers + had, 0, (room - had) * sizeof(Row));
    free(warp->registers);
    warp->registers = registers;
    warp->undefined_lanes = sim_resize(warp->undefined_lanes, room * sizeof(LaneMask));
    memset(warp->undefined_lanes + had, 0, (room - had) * sizeof(LaneMask));
    if (warp->undefined)
        warp->undefined = sim_resize(warp->undefined, room * sizeof *warp->undefined);
    warp->register_room = room;
}

WIDE_VECTORS static void unset_local_rows(LocalRow *rows, size_t count, uint64_t lanes)
{
    for (LocalRow *row = rows; row < rows + count; row++)
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            uint64_t chosen = -(uint64_t)((lanes & LANE_BITS[lane]) != 0);
            row->undefined.bits[lane] |= chosen;
            row->undefined.origin[lane] &= ~chosen;
        }
}

void warp_enter_frame(Warp *warp, const CallFrame *frame, LaneMask lanes)
{
    uint32_t registers = frame->register_base + frame->function->register_count;
    if (UNLIKELY(registers > warp->register_room))
        make_room_for_registers(warp, registers);
    uint32_t rows = frame->function->local_bytes / 8, top = frame->local_base + rows;
    if (UNLIKELY(top > warp->local_room)) {
        uint32_t had = warp->local_room;
        warp->local_room = top + had / 2;
        warp->local = sim_resize(warp->local, warp->local_room * sizeof(LocalRow));
        memset(warp->local + had, 0, (warp->local_room - had) * sizeof(LocalRow));
    }
    if (rows)
        unset_local_rows(warp->local + frame->local_base, rows, lanes);
}

static void put_after(Warp *warp, const CallFrame *frame, const Instruction *call, LaneMask lanes)
{
    warp_put(warp, (LaneGroup){frame, call - frame->function->code + 1, lanes, GROUP_READY, 0});
}

static void call_function(const Step *step, PtxFunction *callee)
{
    if (callee->is_external) {
        exec_builtin(step, callee);
        put_after(step->warp, step->frame, step->in, step->lanes);
        return;
    }
    const CallFrame *frame = frame_of_call(step->frame, step->in, callee);
    if (!stack_has_room(step, frame))
        return;
    warp_enter_frame(step->warp, frame, step->lanes);
    const Call *call = step->in->call;
    for (uint32_t i = 0; i < call->argument_count && i < callee->register_count; i++)
        register_move(step->warp, frame, (Operand)i, step->frame, call->arguments[i], step->lanes);
    warp_put(step->warp, (LaneGroup){frame, 0, step->lanes, GROUP_READY, 0});
}

void exec_call(const Step *step)
{
    if (step->in->call->callee) {
        call_function(step, step->in->call->callee);
        return;
    }
    require_defined(step, step->in->sources[0], "it is called as a function");
    for (LaneMask left = step->lanes; left && !step_launch(step)->error;) {
        Step part = *step;
        uint64_t address = step_source(step, 0)[__builtin_ctz(left)];
        part.lanes = 0;
        EACH_LANE (lane, left)
            part.lanes |= (LaneMask)(step_source(step, 0)[lane] == address) << lane;
        left &= ~part.lanes;
        PtxFunction *callee = ptx_function_at(device_program(), address);
        if (callee && !callee->is_kernel)
            call_function(&part, callee);
        else
            launch_crash(&part, ERROR_INVALID_PC, "calls through a bad pointer",
                         "A thread calls through a pointer that is no device function.",
                         (Cause){.id = CAUSE_BAD_FUNCTION_POINTER});
    }
}

static void taint_library_results(const Step *step)
{
    const CallFrame *frame = step->frame;
    const Call *call = frame->call->call;
    Warp *warp = step->warp;
    for (uint32_t i = 0; i < call->result_count; i++)
        EACH_LANE (lane, step->lanes & warp->tainted_in_library) {
            uint64_t bits = register_read(warp, frame->caller, call->results[i], lane).bits;
            register_write(warp, frame->caller, call->results[i], lane,
                           (Value){bits, UINT64_MAX, warp->library_origins[lane]});
        }
    warp->tainted_in_library &= ~step->lanes;
}

void exec_return(const Step *step)
{
    const CallFrame *frame = step->frame;
    Warp *warp = step->warp;
    if (!frame->caller) {
        warp_exit_lanes(warp, step->lanes);
        return;
    }
    const Call *call = frame->call->call;
    for (uint32_t i = 0; i < call->result_count && i < frame->function->result_count; i++)
        register_move(warp, frame->caller, call->results[i], frame, frame->function->results[i], step->lanes);
    if (UNLIKELY(warp->tainted_in_library) && frame->library_call == frame)
        taint_library_results(step);
    // Undefined values left in a dead frame would keep the warp on the slow path.
    for (uint32_t r = 0; warp->undefined_registers && r < frame->function->register_count; r++)
        register_define(warp, frame, (Operand)r, step->lanes);
    put_after(warp, frame->caller, frame->call, step->lanes);
}
