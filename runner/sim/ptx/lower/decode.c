// From a body's text to the code that the interpreter runs.
#include "sim/ptx/lower/decoder.h"

#include <stdlib.h>

enum { MAX_PROMOTION_ROUNDS = 4 };

static void optimise(Draft *draft, Arena *arena)
{
    draft_inline_instructions(draft, arena);
    draft_tidy_jumps(draft);
    draft_simplify(draft);
    // Each round can free the variables that only the pointers promoted in the last one led to.
    for (unsigned round = 0; round < MAX_PROMOTION_ROUNDS && draft_promote_locals(draft); round++)
        draft_simplify(draft);
    draft_mark_flow(draft);
    draft_tag_arrays(draft);
    draft_allocate(draft);
    draft_tidy_jumps(draft);
}

// Gives rows to only those constants that are still read.
static const Row *publish_constants(Draft *draft, Arena *arena)
{
    Operand *renamed = ARENA_ARRAY(&draft->scratch, Operand, draft->constants.count), *operand;
    Operand count = 0;
    for (size_t i = 0; i < draft->code.count; i++) {
        for (uint32_t k = 0; (operand = read_at(draft, &draft->code.items[i], k)); k++) {
            if (!is_constant(*operand))
                continue;
            if (renamed[~*operand] == 0)
                renamed[~*operand] = ~count++;
            *operand = renamed[~*operand];
        }
    }
    Row *rows = ARENA_ARRAY(arena, Row, count);
    for (size_t i = 0; i < draft->constants.count; i++)
        for (unsigned lane = 0; renamed[i] != 0 && lane < WARP_SIZE; lane++)
            rows[~renamed[i]].lane[lane] = draft->constants.items[i];
    return rows;
}

static void publish(Decoder *d, AluLevel level)
{
    PtxFunction *function = d->function;
    Draft *draft = &d->draft;
    function->constants = publish_constants(draft, d->arena);
    for (size_t i = 0; i < draft->code.count; i++)
        if (draft->code.items[i].op == OP_ALU)
            draft->code.items[i].alu = alu_function(&draft->code.items[i], level);
    function->code = arena_copy(d->arena, draft->code.items, draft->code.count * sizeof(Instruction));
    function->code_length = (uint32_t)draft->code.count;
    function->register_count = draft->register_count;
    function->local_bytes = align_up(draft->local_bytes, 16);
    function->results = draft->results;
    function->shared = arena_copy(d->arena, d->shared.items, d->shared.count * sizeof(PtxVariable *));
    function->shared_count = d->shared.count;
    function->arrays = arena_copy(d->arena, draft->arrays.items, draft->arrays.count * sizeof(PtxLocalArray));
    function->array_count = draft->arrays.count;
}

static void decoder_free(Decoder *d)
{
    table_free(&d->names, NULL);
    table_free(&d->ranged_registers, NULL);
    table_free(&d->labels, NULL);
    table_free(&d->lines, NULL);
    free(d->bindings.items);
    free(d->enclosing_scopes.items);
    free(d->label_uses.items);
    free(d->line_marks.items);
    free(d->shared.items);
    draft_free(&d->draft);
}

// A call through a pointer may, and so may a recursive one.
static bool may_sync_block(const Instruction *in)
{
    if (in->op != OP_CALL)
        return is_syncthreads(in);
    PtxFunction *callee = in->call->callee;
    if (!callee || callee->body->is_being_decoded)
        return true;
    ptx_decode(callee);
    return callee->may_sync_block;
}

void ptx_decode(PtxFunction *function)
{
    if (function->code)
        return;
    PtxProgram *program = function->body->module->program;
    Decoder d = {.lexer = lexer_open(function->is_external ? text_of("") : function->body->text),
                 .function = function,
                 .module = function->body->module,
                 .arena = &program->arena,
                 .carry = NO_OPERAND,
                 .shared_window = NO_OPERAND,
                 .guard = NO_OPERAND};
    bind_formals(&d);
    if (function->is_external)
        emit(&d, OP_UNSUPPORTED)->spelling = function->name;
    parse_body(&d);
    assign_lines(&d);
    draft_splice(&d.draft, &d.prologue);
    function->body->is_being_decoded = true;
    function->may_sync_block = draft_mark_barrier_loops(&d.draft, may_sync_block);
    function->body->is_being_decoded = false;
    draft_mark_undefined(&d.draft);
    if (program->optimising)
        optimise(&d.draft, d.arena);
    else
        draft_mark_flow(&d.draft);
    publish(&d, program->optimising ? alu_best_level() : ALU_LANE_BY_LANE);
    decoder_free(&d);
}
