// What the lowering of all memory instructions shares.
#pragma once
#include "sim/ptx/lower/decoder.h"

typedef struct {
    Space space;
    Operand base;
    int64_t offset;
} Address;

Space take_space(Statement *st); // .shared::cluster is SPACE_SHARED too
void take_ordering(Statement *st, Instruction *in, Order order, Scope scope);
AluOperation take_reduction(Decoder *d, Statement *st);
Address address_at(Decoder *d, Statement *st, unsigned index, Space space);
Instruction *emit_access(Decoder *d, Statement *st, Opcode op, Address address, unsigned size);
uint64_t number_at(Decoder *d, Statement *st, unsigned index);

// The registers or values that a load or store moves.
const Argument *data_at(Decoder *d, Statement *st, unsigned index, unsigned *count);
