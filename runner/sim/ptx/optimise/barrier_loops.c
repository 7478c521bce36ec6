// Marks the loops that can reach __syncthreads(), so that the interpreter can count their iterations: a
// block's threads must reach that barrier in the same iteration. nvcc keeps the blocks of a loop together,
// from the target of a backward branch to the last such branch.
#include "sim/ptx/optimise/draft.h"

typedef struct {
    Draft *draft;
    bool *syncs, *is_member; // by instruction
    uint32_t first, last;
} LoopSearch;

static bool has_side_entry(const LoopSearch *loop)
{
    uint32_t *target;
    for (uint32_t i = 0; i < loop->draft->code.count; i++)
        for (uint32_t k = 0; (target = target_at(&loop->draft->code.items[i], k)); k++)
            if ((i < loop->first || i > loop->last) && *target > loop->first && *target <= loop->last)
                return true;
    return false;
}

static bool leads_to_member(const LoopSearch *loop, uint32_t index)
{
    Instruction *in = &loop->draft->code.items[index];
    uint32_t *target;
    for (uint32_t k = 0; (target = target_at(in, k)); k++)
        if (*target == loop->first ||
            (*target > loop->first && *target <= loop->last && loop->is_member[*target]))
            return true;
    bool falls_through = !transfers_control(in) || in->guard != NO_OPERAND;
    return falls_through && index < loop->last && loop->is_member[index + 1];
}

// Code that can only leave the loop, as before a `break`, is no part of it.
static void find_members(const LoopSearch *loop)
{
    memset(loop->is_member + loop->first, false, loop->last + 1 - loop->first);
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t i = loop->last + 1; i-- > loop->first;)
            if (!loop->is_member[i] && leads_to_member(loop, i))
                grew = loop->is_member[i] = true;
    }
}

static bool holds_barrier(const LoopSearch *loop)
{
    if (!memchr(loop->syncs + loop->first, true, loop->last + 1 - loop->first) || has_side_entry(loop))
        return false;
    find_members(loop);
    for (uint32_t i = loop->first; i <= loop->last; i++)
        if (loop->syncs[i] && loop->is_member[i])
            return true;
    return false;
}

static void mark_loop(const LoopSearch *loop, Insertions *insertions)
{
    Instruction *code = loop->draft->code.items;
    Insertion *header = LIST_ADD(*insertions);
    *header = (Insertion){loop->first, instruction_new(OP_ITERATION, code[loop->last].where)};
    header->instruction.loop_depth = code[loop->first].loop_depth;
    for (uint32_t i = loop->first; i <= loop->last; i++)
        code[i].loop_depth += loop->is_member[i] && code[i].loop_depth < UINT8_MAX;
}

bool draft_mark_barrier_loops(Draft *draft, bool (*may_sync)(const Instruction *))
{
    size_t count = draft->code.count;
    LoopSearch loop = {.draft = draft,
                       .syncs = ARENA_ARRAY(&draft->scratch, bool, count),
                       .is_member = ARENA_ARRAY(&draft->scratch, bool, count)};
    uint32_t *loop_end = ARENA_ARRAY(&draft->scratch, uint32_t, count), *target;
    for (uint32_t i = 0; i < count; i++) {
        loop.syncs[i] = may_sync(&draft->code.items[i]);
        for (uint32_t k = 0; (target = target_at(&draft->code.items[i], k)); k++)
            if (*target < i)
                loop_end[*target] = i;
    }
    if (!memchr(loop.syncs, true, count))
        return false;
    Insertions insertions = {0};
    for (; loop.first < count; loop.first++)
        if ((loop.last = loop_end[loop.first]) && holds_barrier(&loop))
            mark_loop(&loop, &insertions);
    draft_splice(draft, &insertions);
    return true;
}
