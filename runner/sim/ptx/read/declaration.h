// Declarations of registers, parameters and variables, which share one grammar.
#pragma once
#include "sim/alu/alu_operation.h"
#include "sim/ptx/read/lexer.h"

enum { MAX_PARAMETER_BYTES = 64 * 1024 };

typedef struct {
    TextSpan name;
    Space space; // SPACE_GENERIC for a register
    ValueType type;
    uint32_t vector_length; // 1 if it is no vector
    uint64_t size, alignment;
    uint64_t range; // the N of %r<N>, or 0
    bool is_array, is_unsized, is_managed;
    bool is_opaque; // a texture, sampler or surface
} Declaration;

// The type that a word such as "u32" names, or TYPE_NONE.
ValueType type_named(TextSpan word);

bool starts_declaration(const Lexer *lexer);

// All that comes before the first name.
bool parse_specifiers(Lexer *lexer, Declaration *declaration);
bool parse_declarator(Lexer *lexer, Declaration *declaration);

// The bits of a number as an operand of that type.
uint64_t number_as(Number number, ValueType type);

static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & -alignment;
}
