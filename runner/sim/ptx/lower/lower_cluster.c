// Clusters, and the other instructions with which sm_90 arranges its threads and launches.
#include "sim/ptx/lower/lower_memory.h"

void lower_cluster_barrier(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    Instruction *in = emit(d, OP_CLUSTER_BARRIER);
    in->mode = take(st, MOD_ARRIVE) ? BARRIER_ARRIVE : BARRIER_SYNC;
    if (in->mode == BARRIER_SYNC && !take(st, MOD_WAIT))
        refuse(d, "a mode is missing");
    take(st, MOD_ALIGNED);
    take_ordering(st, in, in->mode == BARRIER_ARRIVE ? ORDER_RELEASE : ORDER_ACQUIRE, SCOPE_CLUSTER);
}

// Shared and generic addresses have the rank in the same byte.
void lower_map_address(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    take_space(st);
    take(st, MOD_SHARED_CLUSTER);
    Operand address = source_at(d, st, 1, type_at(d, st, 0)), rank = source_at(d, st, 2, TYPE_U32);
    Instruction *in = emit_alu(d, ALU_INSERT, TYPE_U64, result_at(d, st, 0), address, rank, NO_OPERAND);
    in->size = 1;
    in->offset = CLUSTER_RANK_SHIFT;
}

void lower_rank_of_address(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    take_space(st);
    take(st, MOD_SHARED_CLUSTER);
    Operand address = source_at(d, st, 1, type_at(d, st, 0));
    emit_extract(d, result_at(d, st, 0), 32, address, TYPE_U8, CLUSTER_RANK_SHIFT);
}

void lower_set_registers(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    type_at(d, st, 0);
    if (take_among(st, MOD_INC, MOD_DEC) < 0 || !take(st, MOD_SYNC) || !take(st, MOD_ALIGNED))
        refuse(d, "a mode is missing");
    emit(d, OP_SET_REGISTERS)->target = (uint32_t)number_at(d, st, 0);
}

void lower_grid_dependency(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    bool waits = take(st, MOD_WAIT);
    if (!waits && !take(st, MOD_LAUNCH_DEPENDENTS))
        refuse(d, "a mode is missing");
    emit(d, OP_GRID_DEPENDENCY)->mode = waits ? DEPENDENCY_WAIT : DEPENDENCY_TRIGGER;
}
