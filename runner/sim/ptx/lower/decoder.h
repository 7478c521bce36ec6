// The state of one function's decoding, shared by its parser and by the code that lowers each instruction.
#pragma once
#include "sim/ptx/lower/statement.h"
#include "sim/ptx/optimise/draft.h"
#include "sim/ptx/read/module.h"

// A label or a list of them. These may be used before they are defined, so they are looked up at the end.
typedef struct {
    Name *name;
    uint32_t scope;
} LabelUse;

typedef struct {
    uint32_t position;
    const LabelUse *targets; // of a .branchtargets
    uint32_t target_count;
} CodeLabel;

// A .loc, which holds from an instruction on.
typedef struct {
    uint32_t position;
    const SourceLine *where;
} LineMark;

typedef struct {
    Lexer lexer;
    PtxFunction *function;
    PtxModule *module;
    Arena *arena; // for what outlives the decoding
    Draft draft;

    Table names;            // text to its innermost NameBinding
    Table ranged_registers; // NameBinding and number to the NameBinding of that register
    Table labels;           // Name and scope to CodeLabel
    Table lines;            // file, line and column to the latest SourceLine
    LIST(NameBinding *) bindings;
    LIST(uint32_t) enclosing_scopes;
    uint32_t scope;
    LIST(LabelUse) label_uses; // until the end, a branch's target is an index into these
    LIST(LineMark) line_marks;
    LIST(PtxVariable *) shared;
    Insertions prologue;
    Operand carry, shared_window;

    Operand guard; // of the statement in hand
    bool guard_negated;
    const char *refusal; // why it cannot be run, or NULL
} Decoder;

// scope.c
void open_scope(Decoder *d);
void close_scope(Decoder *d);
void bind_formals(Decoder *d);
bool parse_body_declaration(Decoder *d);
const NameBinding *find_binding(Decoder *d, TextSpan name); // NULL if there is none
CodeLabel *define_label(Decoder *d, TextSpan name);
const CodeLabel *find_label(Decoder *d, LabelUse use);
LabelUse use_label(Decoder *d, TextSpan name);
uint64_t local_copy_of(Decoder *d, const NameBinding *parameter); // its offset
Operand shared_window_of(Decoder *d);

// lines.c
bool parse_location(Decoder *d);
void assign_lines(Decoder *d);

// body.c
void parse_body(Decoder *d);

// argument.c
bool parse_argument(Decoder *d, Argument *argument);

// instruction_set.c: parses one instruction, after its mnemonic, and lowers it.
void decode_instruction(Decoder *d, TextSpan name);

// lower_matrix.c: the same for the tensor cores' instructions; false for any other.
bool decode_matrix_instruction(Decoder *d, TextSpan name);

// emit.c. Lowering goes on after a refusal, with stand-ins for what was wrong; its output is then thrown
// away. An Instruction pointer lasts until the next one is emitted.
void refuse(Decoder *d, const char *why);
Instruction *emit(Decoder *d, Opcode op);
Instruction *emit_alu(Decoder *d, AluOperation operation, ValueType type, Operand result, Operand a,
                      Operand b, Operand c);
void emit_move(Decoder *d, Operand result, Operand from);

// Redirects the instruction's result to a new register, which needs no guard.
Operand into_temporary(Decoder *d, Instruction *in);

// Bits of `from`, of that type, extended into a register of `result_bits`.
Instruction *emit_extract(Decoder *d, Operand result, unsigned result_bits, Operand from, ValueType type,
                          unsigned shift);
Operand constant(Decoder *d, uint64_t value);
Operand negated(Decoder *d, Operand predicate);
Operand source_of(Decoder *d, const Argument *argument, ValueType type);
Operand result_of(Decoder *d, const Argument *argument);

// By the index of the statement's argument, which is thereby used.
const Argument *argument_at(Decoder *d, Statement *st, unsigned index);
Operand source_at(Decoder *d, Statement *st, unsigned index, ValueType type);
Operand result_at(Decoder *d, Statement *st, unsigned index);
Operand second_result(Decoder *d, Statement *st); // NO_OPERAND if there is none
ValueType type_at(Decoder *d, Statement *st, unsigned index);

// Each lowers a family of instructions; `variant` tells its members apart.
typedef void Lowering(Decoder *d, Statement *st, unsigned variant);

// lower_arithmetic.c; the variant is the AluOperation.
Lowering lower_unary, lower_binary, lower_ternary, lower_add, lower_add_with_carry, lower_multiply,
    lower_multiply_with_carry, lower_multiply_24, lower_dot, lower_not, lower_logical_not, lower_shift,
    lower_funnel, lower_field, lower_permute, lower_lookup, lower_classify;
// lower_convert.c
Lowering lower_move, lower_convert, lower_set_predicate, lower_set, lower_select, lower_select_by_sign;
unsigned take_comparison(Decoder *d, Statement *st);
void take_arithmetic_modifiers(Statement *st, Instruction *in);
// lower_video.c; the variant is the AluOperation.
Lowering lower_video, lower_video_2, lower_video_4;
// lower_memory.c
Lowering lower_load, lower_store, lower_atomic, lower_fence, lower_convert_address, lower_is_space;
// lower_async.c
Lowering lower_async_copy, lower_mbarrier;
// lower_bulk.c
Lowering lower_bulk, lower_async_store;
// lower_cluster.c
Lowering lower_cluster_barrier, lower_map_address, lower_rank_of_address, lower_set_registers,
    lower_grid_dependency;
// lower_control.c
Lowering lower_plain, lower_sleep, lower_barrier, lower_shuffle, lower_vote, lower_match, lower_reduce,
    lower_elect, lower_active_mask;
// These parse their own arguments.
Lowering lower_branch, lower_branch_table, lower_call, lower_policy;
