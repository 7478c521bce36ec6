// Packs the registers into as few rows as their lives allow, so that a frame stays in the processor's cache.
#include "sim/ptx/optimise/liveness.h"

// Registers that a move joins become one where their lives do not meet; the lowest number leads the group.
typedef struct {
    Draft *draft;
    Life *lives;
    uint32_t *leader;
} Groups;

static uint32_t leader_of(Groups *groups, Operand operand)
{
    uint32_t number = (uint32_t)operand;
    while (groups->leader[number] != number)
        number = groups->leader[number] = groups->leader[groups->leader[number]];
    return number;
}

static bool overlap(LiveRange a, LiveRange b)
{
    for (uint32_t i = 0, j = 0; i < a.count && j < b.count;) {
        if (a.segments[i].last < b.segments[j].first)
            i++;
        else if (b.segments[j].last < a.segments[i].first)
            j++;
        else
            return true;
    }
    return false;
}

static LiveRange united(Arena *arena, LiveRange a, LiveRange b)
{
    LiveRange both = {ARENA_ARRAY(arena, Segment, a.count + b.count), 0};
    for (uint32_t i = 0, j = 0; i < a.count || j < b.count;) {
        bool from_a = j == b.count || (i < a.count && a.segments[i].first < b.segments[j].first);
        Segment next = from_a ? a.segments[i++] : b.segments[j++];
        if (both.count > 0 && both.segments[both.count - 1].last + 1 == next.first)
            both.segments[both.count - 1].last = next.last;
        else
            both.segments[both.count++] = next;
    }
    return both;
}

static void coalesce(Groups *groups, Instruction *move)
{
    enum { MAX_SEGMENTS = 256 }; // so that a long chain of moves does not take quadratic time
    uint32_t a = leader_of(groups, move->results[0]), b = leader_of(groups, move->sources[0]);
    LiveRange *kept = &groups->lives[a < b ? a : b].range, *merged = &groups->lives[a < b ? b : a].range;
    if (a != b) {
        if (kept->count + merged->count > MAX_SEGMENTS || overlap(*kept, *merged))
            return;
        *kept = united(&groups->draft->scratch, *kept, *merged);
        merged->count = 0;
        groups->leader[a < b ? b : a] = a < b ? a : b;
    }
    *move = instruction_new((Opcode)OP_DROPPED, move->where);
}

// Linear scan. The lists hold register numbers plus 1, by the position where their lives begin and end.
static Operand *assign_rows(Draft *draft, const Life *lives, uint32_t *row_count)
{
    Arena *arena = &draft->scratch;
    size_t positions = 2 * draft->code.count + 2;
    uint32_t *beginning = ARENA_ARRAY(arena, uint32_t, positions),
             *ending = ARENA_ARRAY(arena, uint32_t, positions);
    uint32_t *next_beginning = ARENA_ARRAY(arena, uint32_t, draft->register_count);
    uint32_t *next_ending = ARENA_ARRAY(arena, uint32_t, draft->register_count);
    // Counting down leaves the arguments in order at the head of position 0, so they get the first rows.
    for (uint32_t number = draft->register_count; number-- > 0;) {
        LiveRange range = lives[number].range;
        if (range.count == 0)
            continue;
        uint32_t first = range.segments[0].first, last = range.segments[range.count - 1].last;
        next_beginning[number] = beginning[first];
        next_ending[number] = ending[last];
        beginning[first] = ending[last] = number + 1;
    }
    Operand *rows = ARENA_ARRAY(arena, Operand, draft->register_count);
    Operand *spare = ARENA_ARRAY(arena, Operand, draft->register_count);
    size_t spare_count = 0;
    for (size_t position = 0; position < positions; position++) {
        for (uint32_t item = beginning[position]; item; item = next_beginning[item - 1])
            rows[item - 1] = spare_count ? spare[--spare_count] : (Operand)(*row_count)++;
        for (uint32_t item = ending[position]; item; item = next_ending[item - 1])
            spare[spare_count++] = rows[item - 1];
    }
    return rows;
}

void draft_allocate(Draft *draft)
{
    Groups groups = {draft, draft_lives(draft),
                     ARENA_ARRAY(&draft->scratch, uint32_t, draft->register_count)};
    for (uint32_t number = 0; number < draft->register_count; number++)
        groups.leader[number] = number;
    for (size_t i = 0; i < draft->code.count; i++)
        if (is_alu(&draft->code.items[i], ALU_MOVE) && is_register(draft->code.items[i].sources[0]))
            coalesce(&groups, &draft->code.items[i]);

    uint32_t row_count = 0;
    const Operand *rows = assign_rows(draft, groups.lives, &row_count);
    Operand *operand;
    for (size_t i = 0; i < draft->code.count; i++) {
        Instruction *in = &draft->code.items[i];
        // All returns share one list of results, which must be renamed only once.
        FOR_READ_REGISTERS (operand, draft, in)
            if (in->op != OP_RETURN || operand == &in->guard)
                *operand = rows[leader_of(&groups, *operand)];
        FOR_WRITTEN_REGISTERS (operand, in)
            *operand = rows[leader_of(&groups, *operand)];
    }
    for (uint32_t i = 0; i < draft->result_count; i++)
        draft->results[i] = rows[leader_of(&groups, draft->results[i])];
    draft->register_count = row_count;
    draft_splice(draft, NULL);
}
