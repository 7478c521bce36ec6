// Follows each register back from its reads, so the cost is in proportion to the ranges and not to registers
// times blocks.
#include "sim/ptx/optimise/liveness.h"

#include <stdlib.h>

// Lists of numbers by key, in the order in which they were added: all are counted first, then all are added.
typedef struct {
    uint32_t *starts, *items;
} Buckets;

static void bucket_add(Buckets *buckets, uint32_t key, uint32_t item)
{
    if (buckets->items)
        buckets->items[buckets->starts[key + 1]++] = item;
    else
        buckets->starts[key + 2]++;
}

// The marks hold the number, from 1, of the last register for which they were true.
typedef struct {
    uint32_t first, last; // instructions
    uint32_t live_in, live_out, overwrites;
} BasicBlock;

typedef struct {
    Draft *draft;
    Arena arena;
    LIST(BasicBlock) blocks;
    uint32_t *block_of;
    Buckets predecessors; // by block
    Buckets mentions;     // by register: position * 2, plus 1 for a write
    uint32_t *pending;
    LIST(Segment) segments;
} Flow;

static void fill_buckets(Flow *flow, Buckets *buckets, size_t keys, void (*add_all)(Flow *))
{
    buckets->starts = ARENA_ARRAY(&flow->arena, uint32_t, keys + 2);
    add_all(flow);
    for (size_t key = 1; key <= keys; key++)
        buckets->starts[key + 1] += buckets->starts[key];
    buckets->items = ARENA_ARRAY(&flow->arena, uint32_t, buckets->starts[keys + 1]);
    add_all(flow);
}

static void find_blocks(Flow *flow)
{
    Draft *draft = flow->draft;
    bool *leads = ARENA_ARRAY(&flow->arena, bool, draft->code.count + 1);
    uint32_t *target;
    for (size_t i = 0; i < draft->code.count; i++) {
        leads[i + 1] |= transfers_control(&draft->code.items[i]);
        for (uint32_t k = 0; (target = target_at(&draft->code.items[i], k)); k++)
            leads[*target] = true;
    }
    flow->block_of = ARENA_ARRAY(&flow->arena, uint32_t, draft->code.count);
    for (uint32_t i = 0; i < draft->code.count; i++) {
        if (i == 0 || leads[i])
            LIST_ADD(flow->blocks)->first = i;
        flow->block_of[i] = (uint32_t)flow->blocks.count - 1;
        flow->blocks.items[flow->block_of[i]].last = i;
    }
}

static void add_predecessors(Flow *flow)
{
    for (uint32_t block = 0; block < flow->blocks.count; block++) {
        Instruction *last = &flow->draft->code.items[flow->blocks.items[block].last];
        uint32_t *target;
        for (uint32_t k = 0; (target = target_at(last, k)); k++)
            bucket_add(&flow->predecessors, flow->block_of[*target], block);
        if ((!transfers_control(last) || last->guard != NO_OPERAND) && block + 1 < flow->blocks.count)
            bucket_add(&flow->predecessors, block + 1, block);
    }
}

static void add_mentions(Flow *flow)
{
    Draft *draft = flow->draft;
    Operand *operand;
    for (uint32_t i = 0; i < draft->code.count; i++) {
        Instruction *in = &draft->code.items[i];
        // Only the ALU promises that a result may share a register with a source.
        uint32_t written = 2 * i + 3, read = written - (in->op == OP_ALU);
        FOR_READ_REGISTERS (operand, draft, in)
            bucket_add(&flow->mentions, (uint32_t)*operand, read * 2);
        // A guarded write may leave the old value, so it counts as a read.
        FOR_WRITTEN_REGISTERS (operand, in)
            bucket_add(&flow->mentions, (uint32_t)*operand, written * 2 + (in->guard == NO_OPERAND));
    }
}

static uint32_t block_of_mention(const Flow *flow, uint32_t mention)
{
    return flow->block_of[instruction_at(mention / 2)];
}

typedef struct {
    const uint32_t *mention, *end;
    uint32_t mark;
    uint32_t lowest, highest; // blocks
} LivenessWalk;

static void mark_blocks(Flow *flow, LivenessWalk *trace, Life *life)
{
    size_t count = 0;
    for (const uint32_t *mention = trace->mention; mention < trace->end; mention++) {
        BasicBlock *block = &flow->blocks.items[block_of_mention(flow, *mention)];
        if (*mention & 1) {
            block->overwrites = trace->mark;
        } else if (block->overwrites != trace->mark && block->live_in != trace->mark) {
            if (count == 0)
                life->first_read = instruction_at(*mention / 2);
            block->live_in = trace->mark;
            flow->pending[count++] = block_of_mention(flow, *mention);
        }
    }
    while (count > 0) {
        uint32_t successor = flow->pending[--count];
        for (uint32_t k = flow->predecessors.starts[successor]; k < flow->predecessors.starts[successor + 1];
             k++) {
            uint32_t index = flow->predecessors.items[k];
            BasicBlock *block = &flow->blocks.items[index];
            block->live_out = trace->mark;
            trace->lowest = index < trace->lowest ? index : trace->lowest;
            trace->highest = index > trace->highest ? index : trace->highest;
            if (block->overwrites != trace->mark && block->live_in != trace->mark) {
                block->live_in = trace->mark;
                flow->pending[count++] = index;
            }
        }
    }
    life->is_live_at_entry = flow->blocks.items[0].live_in == trace->mark;
}

static void begin_segment(Flow *flow, uint32_t position)
{
    Segment *last = flow->segments.count ? &flow->segments.items[flow->segments.count - 1] : NULL;
    if (last && last->last + 1 >= position)
        last->last = position;
    else
        *LIST_ADD(flow->segments) = (Segment){position, position};
}

static void extend_segment(Flow *flow, uint32_t position)
{
    if (flow->segments.count > 0)
        flow->segments.items[flow->segments.count - 1].last = position;
}

static void collect_segments(Flow *flow, LivenessWalk *trace)
{
    for (uint32_t index = trace->lowest; index <= trace->highest; index++) {
        const BasicBlock *block = &flow->blocks.items[index];
        if (block->live_in == trace->mark)
            begin_segment(flow, 2 * block->first + 2);
        for (; trace->mention < trace->end && block_of_mention(flow, *trace->mention) == index;
             trace->mention++)
            (*trace->mention & 1 ? begin_segment : extend_segment)(flow, *trace->mention / 2);
        if (block->live_out == trace->mark)
            extend_segment(flow, 2 * block->last + 3);
    }
}

static void find_life(Flow *flow, uint32_t number, Life *life)
{
    LivenessWalk trace = {.mention = &flow->mentions.items[flow->mentions.starts[number]],
                          .end = &flow->mentions.items[flow->mentions.starts[number + 1]],
                          .mark = number + 1};
    flow->segments.count = 0;
    if (number < flow->draft->argument_count)
        *LIST_ADD(flow->segments) = (Segment){0, 1};
    if (trace.mention < trace.end) {
        trace.lowest = block_of_mention(flow, trace.mention[0]);
        trace.highest = block_of_mention(flow, trace.end[-1]);
        mark_blocks(flow, &trace, life);
        collect_segments(flow, &trace);
    }
    life->range.count = (uint32_t)flow->segments.count;
    life->range.segments =
        arena_copy(&flow->draft->scratch, flow->segments.items, life->range.count * sizeof(Segment));
}

Life *draft_lives(Draft *draft)
{
    Flow flow = {.draft = draft};
    find_blocks(&flow);
    fill_buckets(&flow, &flow.predecessors, flow.blocks.count, add_predecessors);
    fill_buckets(&flow, &flow.mentions, draft->register_count, add_mentions);
    flow.pending = ARENA_ARRAY(&flow.arena, uint32_t, flow.blocks.count);
    Life *lives = ARENA_ARRAY(&draft->scratch, Life, draft->register_count);
    for (uint32_t number = 0; number < draft->register_count; number++)
        find_life(&flow, number, &lives[number]);
    free(flow.blocks.items);
    free(flow.segments.items);
    arena_free(&flow.arena);
    return lives;
}

// Bits above the register's width stay defined, since a widening conversion may have become a mere move.
static Insertion undefining(const Draft *draft, uint32_t before, Operand operand, uint32_t reader)
{
    ValueType type =
        (size_t)operand < draft->register_types.count ? draft->register_types.items[operand] : TYPE_NONE;
    Insertion insertion = {before, instruction_new(OP_UNDEFINED, draft->code.items[reader].where)};
    insertion.instruction.results[0] = operand;
    insertion.instruction.offset = (int64_t)type_mask(type == TYPE_NONE ? TYPE_U64 : type);
    return insertion;
}

void draft_mark_undefined(Draft *draft)
{
    const Life *lives = draft_lives(draft);
    Definitions definitions = draft_definitions(draft);
    bool *never_written = ARENA_ARRAY(&draft->scratch, bool, draft->register_count);
    Insertions insertions = {0};
    for (uint32_t number = draft->argument_count; number < draft->register_count; number++) {
        never_written[number] = definitions.is_stable[number] && !definitions.writer[number];
        if (lives[number].is_live_at_entry && !never_written[number])
            *LIST_ADD(insertions) = undefining(draft, ENTRY, (Operand)number, lives[number].first_read);
    }
    // These need no value until they are read, and on many paths they never are.
    Operand *operand;
    for (uint32_t i = 0; i < draft->code.count; i++)
        FOR_READ_REGISTERS (operand, draft, &draft->code.items[i])
            if (never_written[*operand])
                *LIST_ADD(insertions) = undefining(draft, i, *operand, i);
    draft_splice(draft, &insertions);
}
