// Branches, calls, barriers and what a warp does together.
#include "sim/ptx/lower/decoder.h"

#include <stdlib.h>

// The variant is the Opcode.
void lower_plain(Decoder *d, Statement *st, unsigned variant)
{
    take(st, MOD_UNI);
    emit(d, variant);
}

void lower_sleep(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    Operand nanoseconds = source_at(d, st, 0, type_at(d, st, 0));
    emit(d, OP_SLEEP)->sources[0] = nanoseconds;
}

static void emit_jump(Decoder *d, Statement *st, Opcode op, Operand index)
{
    TextSpan name;
    take(st, MOD_UNI);
    if (!lexer_name(&d->lexer, &name))
        return;
    Instruction *in = emit(d, op);
    in->sources[0] = index;
    in->target = (uint32_t)d->label_uses.count;
    *LIST_ADD(d->label_uses) = use_label(d, name);
}

// branch = "bra" name
void lower_branch(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    emit_jump(d, st, OP_BRANCH, NO_OPERAND);
}

// branch table = "brx.idx" argument "," name
void lower_branch_table(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    Argument index;
    take(st, MOD_IDX);
    if (parse_argument(d, &index) && lexer_expect(&d->lexer, ','))
        emit_jump(d, st, OP_BRANCH_TABLE, source_of(d, &index, TYPE_U32));
}

typedef LIST(Operand) Operands;

// actuals = "(" (argument ("," argument)*)? ")"
static bool parse_actuals(Decoder *d, Operands *operands, bool are_results)
{
    enum { MAX_OPERANDS = 1 << 16 };
    Lexer *lexer = &d->lexer;
    if (lexer_accept(lexer, ')'))
        return true;
    do {
        Argument actual;
        if (!parse_argument(d, &actual))
            return false;
        if (operands->count > MAX_OPERANDS)
            return lexer_fail(lexer, "too many arguments");
        if (actual.kind != ARGUMENT_ADDRESS_OF || actual.binding->kind != BOUND_SLOTS) {
            Operand operand = are_results ? result_of(d, &actual) : source_of(d, &actual, TYPE_U64);
            *LIST_ADD(*operands) = operand;
            continue;
        }
        for (uint32_t i = 0; i < slots_for(&actual.binding->declaration); i++)
            *LIST_ADD(*operands) = actual.binding->first + (Operand)i;
    } while (lexer_accept(lexer, ','));
    return lexer_expect(lexer, ')');
}

// call = "call" (actuals ",")? argument ("," actuals)? ("," prototype)?
static bool parse_call(Decoder *d, Operands *results, Argument *callee, Operands *arguments)
{
    Lexer *lexer = &d->lexer;
    if (lexer_accept(lexer, '(') && (!parse_actuals(d, results, true) || !lexer_expect(lexer, ',')))
        return false;
    if (!parse_argument(d, callee))
        return false;
    while (lexer_accept(lexer, ','))
        if (lexer_accept(lexer, '(') ? !parse_actuals(d, arguments, false) : !lexer_expect(lexer, TOKEN_NAME))
            return false;
    return true;
}

static PtxFunction *direct_callee(Decoder *d, const NameBinding *binding, const Call *call)
{
    PtxFunction *callee =
        binding->kind == BOUND_SYMBOL ? symbol_resolve(d->module->program, binding->symbol)->function : NULL;
    if (!callee || callee->is_kernel)
        refuse(d, "a call of something that is no device function");
    else if (callee->argument_count != call->argument_count || callee->result_count != call->result_count)
        refuse(d, "a call that does not match the function's parameters");
    else if (callee->is_external && (text_starts(text_of(callee->symbol), "__cudaCDP") ||
                                     text_starts(text_of(callee->symbol), "cuda")))
        refuse(d, "the CUDA runtime in device code, as for dynamic parallelism");
    return callee;
}

static void emit_call(Decoder *d, const Operands *results, const Argument *callee, const Operands *arguments)
{
    Call *call = ARENA_NEW(d->arena, Call);
    call->argument_count = (uint32_t)arguments->count;
    call->result_count = (uint32_t)results->count;
    call->arguments = arena_copy(d->arena, arguments->items, arguments->count * sizeof(Operand));
    call->results = arena_copy(d->arena, results->items, results->count * sizeof(Operand));
    Operand address = NO_OPERAND;
    if (callee->kind == ARGUMENT_ADDRESS_OF)
        call->callee = direct_callee(d, callee->binding, call);
    else
        address = source_of(d, callee, TYPE_U64);
    Instruction *in = emit(d, OP_CALL);
    in->call = call;
    in->sources[0] = address;
}

void lower_call(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    Operands results = {0}, arguments = {0};
    Argument callee;
    take(st, MOD_UNI);
    if (parse_call(d, &results, &callee, &arguments))
        emit_call(d, &results, &callee, &arguments);
    free(results.items);
    free(arguments.items);
}

// The member mask is the last operand; `count` others lie between it and the result.
static Instruction *emit_warp(Decoder *d, Statement *st, int mode, ValueType type, unsigned count)
{
    Operand sources[4] = {source_at(d, st, mode == WARP_SYNC ? 0 : count + 1, TYPE_U32)};
    for (unsigned i = 1; i <= count; i++)
        sources[i] = source_at(d, st, i, type);
    if (!take(st, MOD_SYNC))
        refuse(d, "a warp instruction without .sync");
    Instruction *in = emit(d, OP_WARP);
    in->mode = (uint8_t)mode;
    in->size = (uint8_t)(type_bits(type) / 8);
    in->is_signed = type_is_signed(type);
    memcpy(in->sources, sources, (count + 1) * sizeof *sources);
    in->results[0] = mode == WARP_SYNC ? NO_OPERAND : result_at(d, st, 0);
    in->results[1] = second_result(d, st);
    return in;
}

static int take_mode(Decoder *d, Statement *st, Modifier first, Modifier last)
{
    int mode = take_among(st, first, last);
    if (mode < 0)
        refuse(d, "a mode is missing");
    return mode < 0 ? 0 : mode;
}

// The variant is whether it is aligned without saying so.
void lower_barrier(Decoder *d, Statement *st, unsigned variant)
{
    if (take(st, MOD_WARP)) {
        emit_warp(d, st, WARP_SYNC, TYPE_U32, 0);
        return;
    }
    if (take(st, MOD_CLUSTER)) {
        lower_cluster_barrier(d, st, 0);
        return;
    }
    unsigned reduces = take(st, MOD_RED);
    int mode = !reduces             ? (take(st, MOD_SYNC) ? BARRIER_SYNC
                                                          : BARRIER_ARRIVE + take_mode(d, st, MOD_ARRIVE, MOD_ARRIVE))
               : take(st, MOD_POPC) ? BARRIER_POPC
                                    : BARRIER_AND + take_mode(d, st, MOD_AND, MOD_OR);
    bool has_count = st->argument_count > 1 + 2 * reduces;
    Operand number = source_at(d, st, reduces, TYPE_U32);
    Operand count = has_count ? source_at(d, st, reduces + 1, TYPE_U32) : NO_OPERAND;
    Operand predicate = reduces ? source_at(d, st, 2 + has_count, TYPE_PRED) : NO_OPERAND;
    Instruction *in = emit(d, OP_BARRIER);
    in->mode = (uint8_t)mode;
    in->aligned = take(st, MOD_ALIGNED) || variant;
    in->sources[0] = number;
    in->sources[1] = count;
    in->sources[2] = predicate;
    take(st, MOD_CTA);
    if (reduces) {
        type_at(d, st, 0);
        in->results[0] = result_at(d, st, 0);
    }
}

void lower_shuffle(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    emit_warp(d, st, WARP_SHUFFLE_UP + take_mode(d, st, MOD_UP, MOD_IDX), type_at(d, st, 0), 3);
}

void lower_vote(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    type_at(d, st, 0);
    int mode = take(st, MOD_BALLOT) ? WARP_BALLOT
               : take(st, MOD_UNI)  ? WARP_VOTE_UNIFORM
                                    : WARP_VOTE_ALL + take_mode(d, st, MOD_ALL, MOD_ANY);
    emit_warp(d, st, mode, TYPE_PRED, 1);
}

void lower_match(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    emit_warp(d, st, take_mode(d, st, MOD_ALL, MOD_ANY) ? WARP_MATCH_ANY : WARP_MATCH_ALL, type_at(d, st, 0),
              1);
}

void lower_reduce(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    emit_warp(d, st, WARP_REDUCE_ADD + take_mode(d, st, MOD_ADD, MOD_XOR), type_at(d, st, 0), 1);
}

void lower_elect(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    emit_warp(d, st, WARP_ELECT, TYPE_U32, 0);
}

void lower_active_mask(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    type_at(d, st, 0);
    emit(d, OP_ACTIVE_MASK)->results[0] = result_at(d, st, 0);
}
