// This is Bourdoncle's weak topological order: the strongly connected components in topological order, where
// each loop is its header followed by the order of the rest of it.
#include "sim/measure/block_order.h"

#include "sim/base/support.h"

#include <stdlib.h>

enum { MOST_BLOCKS = 20000 }; // the search is recursive

typedef struct {
    uint32_t first, end; // its instructions
    uint32_t region;     // the search that it is part of now
    uint32_t visit, lowest;
    bool is_on_stack;
    uint32_t place; // of its copy
    uint32_t latch; // for a loop's header, the place of the jump back to it; else 0
} BasicBlock;

typedef LIST(uint32_t) Indexes;

typedef struct {
    const PtxFunction *function;
    LIST(BasicBlock) blocks;
    uint32_t *block_at; // by instruction
    uint32_t regions, visits;
    Indexes stack;
    LIST(Instruction) code;
} Layout;

// A region's components, one after the other, each ending with its header. The last to run comes first.
typedef struct {
    Indexes members, ends;
} Components;

static bool is_jump(const Instruction *in)
{
    return in->op == OP_BRANCH || in->op == OP_BRANCH_TABLE;
}

static bool ends_block(const Instruction *in)
{
    return is_jump(in) || in->op == OP_RETURN || in->op == OP_EXIT || in->op == OP_TRAP;
}

static uint32_t target_count(const Instruction *in)
{
    return in->op == OP_BRANCH_TABLE ? in->table->count : in->op == OP_BRANCH;
}

static uint32_t target_of(const Instruction *in, uint32_t index)
{
    return in->op == OP_BRANCH_TABLE ? in->table->targets[index] : in->target;
}

static bool falls_through(const Layout *layout, const BasicBlock *block)
{
    const Instruction *last = &layout->function->code[block->end - 1];
    return block->end < layout->function->code_length && (!ends_block(last) || last->guard != NO_OPERAND);
}

static void find_blocks(Layout *layout)
{
    const PtxFunction *function = layout->function;
    bool *starts = sim_zeroed(function->code_length + 1);
    for (uint32_t i = 0; i < function->code_length; i++) {
        starts[i + 1] |= ends_block(&function->code[i]);
        for (uint32_t k = 0; k < target_count(&function->code[i]); k++)
            starts[target_of(&function->code[i], k)] = true;
    }
    for (uint32_t i = 0; i < function->code_length; i++) {
        if (i == 0 || starts[i])
            LIST_ADD(layout->blocks)->first = i;
        layout->blocks.items[layout->blocks.count - 1].end = i + 1;
        layout->block_at[i] = layout->blocks.count - 1;
    }
    free(starts);
}

// The block that can follow, by index; NULL past the last.
static BasicBlock *successor(const Layout *layout, const BasicBlock *block, uint32_t index)
{
    const Instruction *last = &layout->function->code[block->end - 1];
    if (index < target_count(last))
        return &layout->blocks.items[layout->block_at[target_of(last, index)]];
    return index == target_count(last) && falls_through(layout, block) ? (BasicBlock *)block + 1 : NULL;
}

// Tarjan's algorithm.
static void search(Layout *layout, BasicBlock *block, Components *found)
{
    block->visit = block->lowest = ++layout->visits;
    block->is_on_stack = true;
    *LIST_ADD(layout->stack) = block - layout->blocks.items;
    BasicBlock *next = NULL;
    for (uint32_t i = 0; (next = successor(layout, block, i)); i++) {
        if (next->region == block->region && !next->visit)
            search(layout, next, found);
        if (next->is_on_stack && next->lowest < block->lowest)
            block->lowest = next->lowest;
    }
    if (block->lowest != block->visit)
        return;
    do {
        next = &layout->blocks.items[*LIST_ADD(found->members) = layout->stack.items[--layout->stack.count]];
        next->is_on_stack = false;
    } while (next != block);
    *LIST_ADD(found->ends) = found->members.count;
}

static void add_jump(Layout *layout, uint32_t target)
{
    Instruction jump = {.op = OP_BRANCH, .guard = NO_OPERAND, .target = target};
    jump.where = layout->code.items[layout->code.count - 1].where;
    for (unsigned i = 0; i < MAX_RESULTS; i++)
        jump.results[i] = NO_OPERAND;
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        jump.sources[i] = NO_OPERAND;
    *LIST_ADD(layout->code) = jump;
}

static void copy_block(Layout *layout, BasicBlock *block)
{
    block->place = layout->code.count;
    for (uint32_t i = block->first; i < block->end; i++)
        *LIST_ADD(layout->code) = layout->function->code[i];
    if (falls_through(layout, block))
        add_jump(layout, block->end);
}

static bool follows_itself(const Layout *layout, const BasicBlock *block)
{
    const BasicBlock *next = NULL;
    for (uint32_t i = 0; (next = successor(layout, block, i)) && next != block;)
        i++;
    return next;
}

static void lay_out_components(Layout *layout, Components *found);

// `members` ends with the header.
static void lay_out_component(Layout *layout, const uint32_t *members, uint32_t count)
{
    BasicBlock *header = &layout->blocks.items[members[count - 1]], *next = NULL;
    copy_block(layout, header);
    if (count == 1 && !follows_itself(layout, header))
        return;
    uint32_t body = ++layout->regions;
    for (uint32_t i = 0; i + 1 < count; i++) {
        layout->blocks.items[members[i]].region = body;
        layout->blocks.items[members[i]].visit = 0;
    }
    Components found = {0};
    for (uint32_t i = 0; (next = successor(layout, header, i)); i++)
        if (next->region == body && !next->visit)
            search(layout, next, &found);
    lay_out_components(layout, &found);
    header->latch = layout->code.count;
    add_jump(layout, header->first);
}

static void lay_out_components(Layout *layout, Components *found)
{
    for (size_t i = found->ends.count; i-- > 0;) {
        uint32_t start = i ? found->ends.items[i - 1] : 0;
        lay_out_component(layout, found->members.items + start, found->ends.items[i] - start);
    }
    free(found->members.items);
    free(found->ends.items);
}

// Lanes that jump back wait at the latch for those that are still in the loop's body.
static uint32_t new_target(const Layout *layout, uint32_t from, uint32_t old_target)
{
    const BasicBlock *block = &layout->blocks.items[layout->block_at[old_target]];
    return block->place <= from && from < block->latch ? block->latch : block->place;
}

static void retarget(const Layout *layout, uint32_t at)
{
    Instruction *in = &layout->code.items[at];
    if (in->op == OP_BRANCH)
        in->target = new_target(layout, at, in->target);
    if (in->op != OP_BRANCH_TABLE)
        return;
    uint32_t *targets = sim_zeroed(in->table->count * sizeof *targets);
    for (uint32_t i = 0; i < in->table->count; i++)
        targets[i] = new_target(layout, at, in->table->targets[i]);
    BranchTable *table = sim_zeroed(sizeof *table);
    *table = (BranchTable){in->table->count, targets};
    in->table = table;
}

void block_order_restore(PtxFunction *function)
{
    static Table done;
    if (!function->code_length || table_get(&done, (uintptr_t)function, 0))
        return;
    *table_slot(&done, (uintptr_t)function, 0) = function;

    Layout layout = {function, .block_at = sim_zeroed(function->code_length * sizeof(uint32_t))};
    find_blocks(&layout);
    if (layout.blocks.count <= MOST_BLOCKS) {
        Components found = {0};
        search(&layout, layout.blocks.items, &found);
        lay_out_components(&layout, &found);
        for (uint32_t i = 0; i < layout.code.count; i++)
            retarget(&layout, i);
        function->code = layout.code.items;
        function->code_length = layout.code.count;
    }
    free(layout.blocks.items);
    free(layout.block_at);
    free(layout.stack.items);
}
