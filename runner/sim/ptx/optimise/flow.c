// Finds where the values of loads, atomics and calls can go, through registers and the frame's local memory.
// Every answer errs towards yes.
#include "sim/ptx/optimise/draft.h"

// What a register may point into.
enum { INTO_FRAME = 1, INTO_CALLER = 2 };

// Sweeps go against the flow of values, so each settles all but what goes round a loop.
enum { MAX_SWEEPS = 24 };

enum { FLOW_BITS = 5 };

// Locals are followed in cells of this many bytes; those past the last cell share it.
enum { CELL_BYTES = 4, MAX_CELLS = 2000 };

typedef struct {
    Draft *draft;
    Definitions definitions;
    const int64_t *frame_offsets;
    uint8_t *points;
    // A mark is a set of flows, below the number of the question that it answers.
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

static unsigned marked(const Search *s, uint32_t mark)
{
    return mark >> FLOW_BITS == s->question ? mark & low_bits(FLOW_BITS) : 0;
}

static void add_mark(Search *s, uint32_t *mark, unsigned flow)
{
    unsigned before = marked(s, *mark);
    s->changed |= (flow & ~before) != 0;
    *mark = s->question << FLOW_BITS | before | flow;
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

// Where what the instruction may write to the frame goes on to.
static unsigned flow_through_frame(const Search *s, Instruction *in)
{
    uint64_t first, last;
    if (in->op == OP_CALL)
        return operands_point(s, in) & INTO_FRAME ? marked(s, s->some_cell) : 0;
    if (in->op != OP_STORE || !(address_points(s, in) & INTO_FRAME))
        return 0;
    if (!cells_of(s, in, &first, &last))
        return marked(s, s->some_cell);
    unsigned flow = marked(s, s->every_cell);
    for (; first <= last; first++)
        flow |= marked(s, s->cells[first]);
    return flow;
}

static unsigned flow_through_registers(const Search *s, Instruction *in)
{
    unsigned flow = 0;
    Operand *operand;
    FOR_WRITTEN_REGISTERS (operand, in)
        flow |= marked(s, s->registers[*operand]);
    return flow;
}

static unsigned flow_of_results(const Search *s, Instruction *in)
{
    return flow_through_frame(s, in) | flow_through_registers(s, in);
}

static void mark_operands(Search *s, Instruction *in, unsigned flow)
{
    Operand *operand;
    FOR_READ_REGISTERS (operand, s->draft, in)
        add_mark(s, &s->registers[*operand], flow);
}

static void mark_frame(Search *s, Instruction *in, unsigned flow)
{
    uint64_t first, last;
    unsigned points = in->op == OP_CALL   ? operands_point(s, in)
                      : in->op == OP_LOAD ? address_points(s, in)
                                          : 0;
    if (!(points & INTO_FRAME))
        return;
    add_mark(s, &s->some_cell, flow);
    if (!cells_of(s, in, &first, &last)) {
        add_mark(s, &s->every_cell, flow);
        return;
    }
    for (; first <= last; first++)
        add_mark(s, &s->cells[first], flow);
}

static void record(Instruction *in, unsigned flow)
{
    if (in->op == OP_LOAD || in->op == OP_ATOMIC || in->op == OP_CALL || in->op == OP_MBARRIER)
        in->flow |= flow;
}

// What it means for a value to be an operand of this instruction, whatever becomes of the results.
static unsigned flow_into(const Search *s, Instruction *in)
{
    uint64_t first, last;
    switch (in->op) {
    case OP_ALU:
        return 0;
    case OP_BRANCH:
    case OP_BRANCH_TABLE:
        return FLOW_BRANCH;
    case OP_RETURN:
        return FLOW_RETURNED;
    case OP_CALL:
        return FLOW_ESCAPES | (operands_point(s, in) & INTO_CALLER ? FLOW_STORED_FOR_CALLER : 0);
    case OP_STORE: // through a pointer from the caller, it is another way to return a value
        if (cells_of(s, in, &first, &last))
            return 0;
        return FLOW_ESCAPES | (address_points(s, in) & INTO_CALLER ? FLOW_STORED_FOR_CALLER : 0);
    default:
        return FLOW_ESCAPES;
    }
}

static void sweep_function(Search *s)
{
    for (size_t i = s->draft->code.count; i-- > 0;) {
        Instruction *in = &s->draft->code.items[i];
        unsigned onward = flow_of_results(s, in), inward = onward | flow_into(s, in);
        // A call that is given our caller's pointer can return a value through it on our behalf.
        bool lends = in->op == OP_CALL && operands_point(s, in) & INTO_CALLER;
        bool uses_result = in->op == OP_CALL && flow_through_registers(s, in);
        record(in, onward | (lends ? FLOW_LENDS_POINTER : 0) | (uses_result ? FLOW_RESULT_USED : 0));
        mark_operands(s, in, inward);
        mark_frame(s, in, in->op == OP_LOAD ? onward : inward);
        if (is_register(in->guard))
            add_mark(s, &s->registers[in->guard], FLOW_BRANCH);
    }
}

// A variable has several writes, so it also matters which of them runs.
static bool sets_variable(const Search *s, Instruction *in)
{
    Operand *operand;
    FOR_WRITTEN_REGISTERS (operand, in)
        if (!s->definitions.is_stable[*operand])
            return true;
    return flow_through_frame(s, in);
}

// A branch matters to a loop if it leaves, or passes over something that does or that sets a variable that
// does.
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
        bool steers = steers_loop(in, i, first, last, next_that_matters);
        if (!steers && !flow_of_results(s, in))
            continue;
        if (steers || sets_variable(s, in))
            next_that_matters = i;
        record(in, FLOW_LOOP_EXIT | FLOW_BRANCH);
        mark_operands(s, in, FLOW_LOOP_EXIT);
        mark_frame(s, in, FLOW_LOOP_EXIT);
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

void draft_mark_flow(Draft *draft)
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
