// A tensor-core instruction as it is written. Its modifiers are ordered, and its vectors are long.
#pragma once
#include "sim/ptx/lower/decoder.h"

enum { MAX_MATRIX_WORDS = 16, MAX_MATRIX_ARGUMENTS = 8, MAX_FRAGMENT_REGISTERS = 128 };

// As with a Statement, lowering takes what it understands, and anything left makes the form unsupported.
typedef struct {
    Decoder *d;
    TextSpan words[MAX_MATRIX_WORDS];
    unsigned word_count;
    Argument arguments[MAX_MATRIX_ARGUMENTS];
    unsigned argument_count, arguments_taken;
} MatrixStatement;

bool parse_matrix_statement(MatrixStatement *st);
void require_form(MatrixStatement *st, bool is_known);

// Each takes the first modifier that fits.
bool take_word(MatrixStatement *st, const char *word);
int take_word_among(MatrixStatement *st, const char *const *words, size_t count); // -1 if there is none
bool take_element_type(MatrixStatement *st, ElementType *type);
void take_shape(MatrixStatement *st, MatrixForm *form);

const Argument *take_argument(MatrixStatement *st);
Operand take_source(MatrixStatement *st, ValueType type);
int64_t take_integer(MatrixStatement *st);
