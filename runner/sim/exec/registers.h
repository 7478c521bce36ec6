// Registers together with which of their bits are undefined.
#pragma once
#include "sim/exec/step.h"

static inline LaneMask undefined_lanes(const Warp *warp, const CallFrame *frame, Operand operand)
{
    return warp->undefined_registers && operand >= 0 ? warp->undefined_lanes[frame->register_base + operand]
                                                     : 0;
}

Value register_read(const Warp *warp, const CallFrame *frame, Operand operand, unsigned lane);
void register_write(Warp *warp, const CallFrame *frame, Operand operand, unsigned lane,
                    Value value); // NO_OPERAND too
void register_define(Warp *warp, const CallFrame *frame, Operand operand, LaneMask lanes);
void register_fill(const Step *step, const uint64_t values[WARP_SIZE]); // the step's first result
void register_fill_uniform(const Step *step, uint64_t value);
void register_move(Warp *warp, const CallFrame *to_frame, Operand to, const CallFrame *from_frame,
                   Operand from, LaneMask lanes);

// Reports the step's lanes in which the operand is undefined, and gives them.
LaneMask require_defined(const Step *step, Operand operand, const char *use);
void report_undefined(const Step *step, Origin origin, const char *use);

// An OP_ALU in a warp that holds undefined values.
void exec_alu_with_undefined(const Step *step);
