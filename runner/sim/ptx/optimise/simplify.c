// Takes the padding out of -G code. Accesses, calls and synchronisation stay as they are, in their
// order and on their lines, and an undefined value still reaches all that it did.
#include "sim/ptx/optimise/draft.h"

typedef struct {
    Draft *draft;
    Definitions definitions;
    uint32_t *read_counts;
} Simplifier;

static bool is_stable(const Simplifier *s, Operand operand)
{
    return !is_register(operand) || s->definitions.is_stable[operand];
}

static bool is_constant_of(const Simplifier *s, Operand operand, uint64_t value)
{
    return is_constant(operand) && draft_value(s->draft, operand) == value;
}

static bool is_plain_integer(const Instruction *in)
{
    return !type_is_float(in->type) && in->flags == 0;
}

// The integer operation that an operand is always the result of, if its sources can be read in its place.
static const Instruction *computed_by(const Simplifier *s, Operand operand, AluOperation operation)
{
    const Instruction *in = is_register(operand) ? s->definitions.writer[operand] : NULL;
    if (!in || !is_alu(in, operation) || (operation != ALU_MOVE && !is_plain_integer(in)))
        return NULL;
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        if (!is_stable(s, in->sources[i]))
            return NULL;
    return in;
}

static void propagate_copies(Simplifier *s, Instruction *in)
{
    Operand *operand;
    FOR_READ_REGISTERS (operand, s->draft, in) {
        const Instruction *move = computed_by(s, *operand, ALU_MOVE);
        if (move && (in->op != OP_RETURN || operand == &in->guard))
            *operand = move->sources[0];
    }
}

// Replaces the result of a not.pred by its source, and says whether it did.
static bool strip_negation(const Simplifier *s, Operand *predicate)
{
    const Instruction *negation = computed_by(s, *predicate, ALU_XOR);
    if (!negation || negation->type != TYPE_PRED || !is_constant_of(s, negation->sources[1], 1))
        return false;
    *predicate = negation->sources[0];
    return true;
}

static void drop(Instruction *in)
{
    *in = instruction_new((Opcode)OP_DROPPED, in->where);
}

static void simplify_guard(Simplifier *s, Instruction *in)
{
    in->guard_negated ^= strip_negation(s, &in->guard);
    if (!is_constant(in->guard))
        return;
    bool runs = is_constant_of(s, in->guard, 0) == in->guard_negated;
    in->guard = NO_OPERAND;
    in->guard_negated = false;
    if (!runs)
        drop(in);
}

static void become_move(Instruction *in, Operand from)
{
    *in = instruction_move(in->results[0], from, in);
}

static bool fold_constants(Simplifier *s, Instruction *in)
{
    uint64_t sources[MAX_SOURCES] = {0}, results[MAX_RESULTS] = {0};
    for (unsigned i = 0; i < MAX_SOURCES; i++) {
        if (is_register(in->sources[i]))
            return false;
        if (is_constant(in->sources[i]))
            sources[i] = draft_value(s->draft, in->sources[i]);
    }
    alu_evaluate(in, sources, results);
    become_move(in, draft_constant(s->draft, results[0]));
    return true;
}

static void swap_sources(Instruction *in)
{
    Operand first = in->sources[0];
    in->sources[0] = in->sources[1];
    in->sources[1] = first;
}

static void become_product(Instruction *in, AluOperation operation, ValueType type, Operand a, Operand b,
                           Operand c)
{
    in->mode = operation;
    in->type = type;
    in->sources[0] = a;
    in->sources[1] = b;
    in->sources[2] = c;
}

// base + (int64_t)index * stride, which is how every array is indexed.
static void fuse_scaled(Simplifier *s, Instruction *in, Operand index, uint64_t stride, Operand base)
{
    const Instruction *widening = computed_by(s, index, ALU_CONVERT);
    Operand scale = draft_constant(s->draft, stride);
    if (widening && widening->source_type == TYPE_S32 && type_bits(widening->type) == 64 &&
        widening->offset == 0 && widening->size == 4 && stride <= INT32_MAX)
        become_product(in, ALU_MULTIPLY_WIDE, TYPE_S32, widening->sources[0], scale, base);
    else
        become_product(in, ALU_MULTIPLY_ADD, in->type, index, scale, base);
}

static bool fuse_term(Simplifier *s, Instruction *in, Operand term, Operand base)
{
    unsigned bits = type_bits(in->type);
    const Instruction *shift = computed_by(s, term, ALU_SHIFT_LEFT),
                      *product = computed_by(s, term, ALU_MULTIPLY);
    const Instruction *wide = computed_by(s, term, ALU_MULTIPLY_WIDE);
    if (shift && type_bits(shift->type) == bits && is_constant(shift->sources[1]) &&
        draft_value(s->draft, shift->sources[1]) < bits)
        fuse_scaled(s, in, shift->sources[0], UINT64_C(1) << draft_value(s->draft, shift->sources[1]), base);
    else if (product && type_bits(product->type) == bits && is_constant(product->sources[1]))
        fuse_scaled(s, in, product->sources[0], draft_value(s->draft, product->sources[1]), base);
    else if (product && type_bits(product->type) == bits)
        become_product(in, ALU_MULTIPLY_ADD, in->type, product->sources[0], product->sources[1], base);
    else if (wide && type_bits(wide->type) * 2 == bits && is_constant_of(s, wide->sources[2], 0))
        become_product(in, ALU_MULTIPLY_WIDE, wide->type, wide->sources[0], wide->sources[1], base);
    else
        return false;
    return true;
}

static void simplify_sum(Simplifier *s, Instruction *in)
{
    if (is_constant(in->sources[0]))
        swap_sources(in);
    Operand a = in->sources[0], b = in->sources[1];
    const Instruction *frame = s->definitions.writer[a];
    if (frame && frame->op == OP_LOCAL_ADDRESS && frame->space == SPACE_LOCAL &&
        is_constant_of(s, b, LOCAL_WINDOW)) {
        in->op = OP_LOCAL_ADDRESS;
        in->space = SPACE_GENERIC;
        in->offset = frame->offset;
        in->sources[0] = in->sources[1] = NO_OPERAND;
    } else if (type_bits(in->type) >= 32 && !fuse_term(s, in, b, a)) {
        fuse_term(s, in, a, b);
    }
}

static void simplify_arithmetic(Simplifier *s, Instruction *in)
{
    bool has_one_result =
        is_register(in->results[0]) && in->mode != ALU_UNPACK && in->results[1] == NO_OPERAND;
    if (!has_one_result || fold_constants(s, in))
        return;
    if (in->mode == ALU_ADD && is_plain_integer(in)) {
        simplify_sum(s, in);
    } else if (in->mode == ALU_SELECT && strip_negation(s, &in->sources[2])) {
        swap_sources(in);
    } else if (in->mode == ALU_XOR && in->type == TYPE_PRED && is_constant_of(s, in->sources[1], 1)) {
        Operand twice_negated = in->sources[0];
        if (strip_negation(s, &twice_negated))
            become_move(in, twice_negated);
    }
}

static void simplify_address(Simplifier *s, Instruction *in)
{
    const Instruction *sum = computed_by(s, in->sources[0], ALU_ADD);
    if (!sum || type_bits(sum->type) != 64 || !is_constant(sum->sources[1]))
        return;
    int64_t distance = (int64_t)draft_value(s->draft, sum->sources[1]);
    if (distance < INT32_MIN || distance > INT32_MAX)
        return;
    in->sources[0] = sum->sources[0];
    in->offset = (int64_t)((uint64_t)in->offset + (uint64_t)distance);
}

static bool is_dead(const Simplifier *s, Instruction *in)
{
    if (in->op != OP_ALU && in->op != OP_UNDEFINED && in->op != OP_SPECIAL && in->op != OP_LOCAL_ADDRESS)
        return false;
    Operand *operand;
    FOR_WRITTEN_REGISTERS (operand, in)
        if (s->read_counts[*operand] > 0)
            return false;
    return in->guard == NO_OPERAND;
}

static void drop_dead_code(Simplifier *s)
{
    Draft *draft = s->draft;
    Operand *operand;
    for (size_t i = 0; i < draft->code.count; i++)
        FOR_READ_REGISTERS (operand, draft, &draft->code.items[i])
            s->read_counts[*operand]++;
    for (size_t i = draft->code.count; i-- > 0;) {
        if (!is_dead(s, &draft->code.items[i]))
            continue;
        FOR_READ_REGISTERS (operand, draft, &draft->code.items[i])
            s->read_counts[*operand]--;
        drop(&draft->code.items[i]);
    }
}

void draft_simplify(Draft *draft)
{
    Simplifier s = {draft, draft_definitions(draft),
                    ARENA_ARRAY(&draft->scratch, uint32_t, draft->register_count)};
    for (size_t i = 0; i < draft->code.count; i++) {
        Instruction *in = &draft->code.items[i];
        propagate_copies(&s, in);
        simplify_guard(&s, in);
        if (in->op == OP_ALU)
            simplify_arithmetic(&s, in);
        else if (in->op == OP_LOAD || in->op == OP_STORE || in->op == OP_ATOMIC)
            simplify_address(&s, in);
    }
    drop_dead_code(&s);
    draft_splice(draft, NULL);
}

static bool is_jump(const Instruction *in)
{
    return in->op == OP_BRANCH && in->guard == NO_OPERAND;
}

// A jump to a jump is left alone: the second is where diverged lanes meet again. So is a guarded jump to the
// next instruction, since its guard may be undefined.
void draft_tidy_jumps(Draft *draft)
{
    Instruction *code = draft->code.items;
    bool *is_target = ARENA_ARRAY(&draft->scratch, bool, draft->code.count);
    uint32_t *target;
    for (size_t i = 0; i < draft->code.count; i++)
        for (uint32_t k = 0; (target = target_at(&code[i], k)); k++)
            is_target[*target] = true;
    for (size_t i = 0; i + 1 < draft->code.count; i++) {
        if (is_jump(&code[i]) && code[i].target == i + 1) {
            drop(&code[i]);
        } else if (code[i].op == OP_BRANCH && !is_jump(&code[i]) && code[i].target == i + 2 &&
                   is_jump(&code[i + 1]) && !is_target[i + 1]) {
            code[i].target = code[i + 1].target;
            code[i].guard_negated = !code[i].guard_negated;
            drop(&code[i + 1]);
        }
    }
    draft_splice(draft, NULL);
}
