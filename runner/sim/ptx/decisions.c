// Finds the loads, atomics and calls whose values steer the function. Both answers err towards yes.
#include "sim/ptx/draft.h"

// What a register may point into.
enum { INTO_FRAME = 1, INTO_CALLER = 2 };

// Sweeps go against the flow of values, so each settles all but what goes round a loop.
enum { MAX_SWEEPS = 24 };

// Locals are followed in cells of this many bytes; those past the last cell share it.
enum { CELL_BYTES = 4, MAX_CELLS = 2000 };

typedef struct {
    Draft *draft;
    Definitions definitions;
    const int64_t *frame_offsets;
    uint8_t *points;
    // What is wanted holds the number of the question being asked.
    uint32_t question;
    uint32_t *registers, *cells;
    uint32_t some_cell, every_cell;
    bool changed;
} Search;

static bool accesses_memory(const Instruction *in)
{
    return in->op == OP_LOAD || in->op == OP_STORE || in->op == OP_ATOMIC;
}

static unsigned address_points(const Search *s, const Instruction *in)
{
    if (!accesses_memory(in) || (in->space != SPACE_GENERIC && in->space != SPACE_LOCAL))
        return 0;
    return is_register(in->sources[0]) ? s->points[in->sources[0]] : 0;
}

static unsigned operands_point(const Search *s, Instruction *in)
{
    unsigned points = 0;
    Operand *operand;
    FOR_READ_REGISTERS (operand, s->draft, in)
        points |= s->points[*operand];
    return points;
}

static unsigned result_points(const Search *s, Instruction *in)
{
    if (in->op == OP_LOCAL_ADDRESS)
        return INTO_FRAME;
    if (in->op == OP_LOAD)
        return in->size == 8 && address_points(s, in) ? address_points(s, in) | INTO_CALLER : 0;
    bool keeps_pointer = in->op == OP_CALL || is_alu(in, ALU_MULTIPLY_WIDE) || is_alu(in, ALU_MOVE) ||
                         (in->op == OP_ALU && type_bits(in->type) == 64 && in->mode != ALU_COMPARE);
    return keeps_pointer ? operands_point(s, in) : 0;
}

static void find_pointers(Search *s)
{
    memset(s->points, INTO_CALLER, s->draft->argument_count);
    Operand *operand;
    s->changed = true;
    for (unsigned sweep = 0; s->changed && sweep < MAX_SWEEPS; sweep++) {
        s->changed = false;
        for (size_t i = 0; i < s->draft->code.count; i++) {
            unsigned points = result_points(s, &s->draft->code.items[i]);
            FOR_WRITTEN_REGISTERS (operand, &s->draft->code.items[i]) {
                s->changed |= (points & ~s->points[*operand]) != 0;
                s->points[*operand] |= points;
            }
        }
    }
}

static void want(Search *s, uint32_t *mark)
{
    s->changed |= *mark != s->question;
    *mark = s->question;
}

// The cells of an access to a fixed place in the frame; false if it is no such access.
static bool cells_of(const Search *s, const Instruction *in, uint64_t *first, uint64_t *last)
{
    if (!(address_points(s, in) & INTO_FRAME) || s->frame_offsets[in->sources[0]] == NOT_IN_FRAME)
        return false;
    uint64_t offset = (uint64_t)s->frame_offsets[in->sources[0]] + (uint64_t)in->offset;
    *first = offset / CELL_BYTES;
    *last = (offset + (uint64_t)in->size * in->count - 1) / CELL_BYTES;
    *first = *first < MAX_CELLS ? *first : MAX_CELLS - 1;
    *last = *last < MAX_CELLS ? *last : MAX_CELLS - 1;
    return true;
}

static bool writes_wanted_local(const Search *s, Instruction *in)
{
    uint64_t first, last;
    if (in->op == OP_CALL)
        return s->some_cell == s->question && operands_point(s, in) & INTO_FRAME;
    if (in->op != OP_STORE || !(address_points(s, in) & INTO_FRAME))
        return false;
    if (!cells_of(s, in, &first, &last))
        return s->some_cell == s->question;
    for (; first <= last; first++)
        if (s->cells[first] == s->question)
            return true;
    return s->every_cell == s->question;
}

static void want_sources(Search *s, Instruction *in)
{
    Operand *operand;
    uint64_t first, last;
    FOR_READ_REGISTERS (operand, s->draft, in)
        want(s, &s->registers[*operand]);
    if (!(in->op == OP_CALL ? operands_point(s, in) & INTO_FRAME
                            : in->op == OP_LOAD && address_points(s, in) & INTO_FRAME))
        return;
    want(s, &s->some_cell);
    if (!cells_of(s, in, &first, &last)) {
        want(s, &s->every_cell);
        return;
    }
    for (; first <= last; first++)
        want(s, &s->cells[first]);
}

typedef enum { UNWANTED, WANTED, WANTED_VARIABLE } Need;

// A variable has several writes, so it also matters which of them runs.
static Need need_of(const Search *s, Instruction *in)
{
    Need need = writes_wanted_local(s, in) ? WANTED_VARIABLE : UNWANTED;
    Operand *operand;
    FOR_WRITTEN_REGISTERS (operand, in)
        if (s->registers[*operand] == s->question && need != WANTED_VARIABLE)
            need = s->definitions.is_stable[*operand] ? WANTED : WANTED_VARIABLE;
    return need;
}

static bool gives_value(const Instruction *in)
{
    return in->op == OP_LOAD || in->op == OP_ATOMIC || in->op == OP_CALL || in->op == OP_MBARRIER;
}

static bool is_outcome(const Search *s, Instruction *in)
{
    if (in->op == OP_STORE || in->op == OP_CALL)
        return (in->op == OP_STORE ? address_points(s, in) : operands_point(s, in)) & INTO_CALLER;
    return transfers_control(in);
}

static void sweep_function(Search *s)
{
    for (size_t i = s->draft->code.count; i-- > 0;) {
        Instruction *in = &s->draft->code.items[i];
        if (is_register(in->guard))
            want(s, &s->registers[in->guard]);
        if (!is_outcome(s, in) && need_of(s, in) == UNWANTED)
            continue;
        want_sources(s, in);
        in->decides = gives_value(in);
    }
}

// A branch matters to a loop if it leaves, or passes over something that does or that sets a wanted variable.
static bool steers_loop(Instruction *in, uint32_t index, uint32_t first, uint32_t last,
                        uint32_t next_that_matters)
{
    uint32_t *target;
    for (uint32_t k = 0; (target = target_at(in, k)); k++) {
        if (*target < first || *target > last || *target > next_that_matters)
            return true;
        if (*target == first && (index == last || next_that_matters <= last))
            return in->guard != NO_OPERAND || index != last;
    }
    return in->op == OP_RETURN || in->op == OP_EXIT;
}

static void sweep_loop(Search *s, uint32_t first, uint32_t last)
{
    uint32_t next_that_matters = UINT32_MAX;
    for (uint32_t i = last + 1; i-- > first;) {
        Instruction *in = &s->draft->code.items[i];
        Need need = steers_loop(in, i, first, last, next_that_matters) ? WANTED_VARIABLE : need_of(s, in);
        if (need == UNWANTED)
            continue;
        if (need == WANTED_VARIABLE)
            next_that_matters = i;
        want_sources(s, in);
        in->polls = gives_value(in);
        in->decides |= in->polls;
    }
}

static void begin_question(Search *s)
{
    s->question++;
    s->changed = true;
}

static bool sweep_again(Search *s, unsigned sweep)
{
    bool again = s->changed && sweep < MAX_SWEEPS;
    s->changed = false;
    return again;
}

// nvcc keeps the blocks of a loop together: from the target of a backward branch to the last such branch.
static void search_loops(Search *s)
{
    Draft *draft = s->draft;
    uint32_t *loop_end = ARENA_ARRAY(&draft->scratch, uint32_t, draft->code.count), *target;
    for (uint32_t i = 0; i < draft->code.count; i++)
        for (uint32_t k = 0; (target = target_at(&draft->code.items[i], k)); k++)
            if (*target < i)
                loop_end[*target] = i;
    for (uint32_t first = 0; first < draft->code.count; first++) {
        begin_question(s);
        for (unsigned sweep = 0; loop_end[first] && sweep_again(s, sweep); sweep++)
            sweep_loop(s, first, loop_end[first]);
    }
}

void draft_mark_decisions(Draft *draft)
{
    Search s = {.draft = draft,
                .definitions = draft_definitions(draft),
                .points = ARENA_ARRAY(&draft->scratch, uint8_t, draft->register_count),
                .registers = ARENA_ARRAY(&draft->scratch, uint32_t, draft->register_count),
                .cells = ARENA_ARRAY(&draft->scratch, uint32_t, MAX_CELLS)};
    s.frame_offsets = draft_frame_offsets(draft, &s.definitions);
    find_pointers(&s);
    begin_question(&s);
    for (unsigned sweep = 0; sweep_again(&s, sweep); sweep++)
        sweep_function(&s);
    search_loops(&s);
}
