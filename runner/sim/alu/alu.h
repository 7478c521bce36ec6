// What the interpreter needs from arithmetic beyond Instruction.alu.
#pragma once
#include "sim/base/instruction.h"

// The value that an OP_ATOMIC stores, given the old one and its sources 1 and 2.
uint64_t alu_atomic(const Instruction *in, uint64_t old, uint64_t b, uint64_t c);

// The same where the address lies in shared memory, whose float sums keep subnormals that global ones flush.
uint64_t alu_shared_atomic(const Instruction *in, uint64_t old, uint64_t b, uint64_t c);

// Whether the atomic stores `b` whatever was there.
bool alu_atomic_is_exchange(const Instruction *in);
bool alu_atomic_is_compare_and_swap(const Instruction *in);

// Whether it adds floats, so that the order of several changes their sum.
bool alu_atomic_rounds(const Instruction *in);

// For one lane of an OP_ALU: which bits of each result are undefined, given the sources' values and undefined
// bits. Exact for moves, packing, selection, masks and shifts, so that padding copied beside a field is
// harmless.
void alu_undefined(const Instruction *in, const uint64_t values[MAX_SOURCES],
                   const uint64_t undefined[MAX_SOURCES], uint64_t results[MAX_RESULTS]);

// False for an OP_ALU that only moves bits about, as in copying a struct with its padding.
bool alu_is_arithmetic(const Instruction *in);
