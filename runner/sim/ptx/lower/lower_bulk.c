// Bulk copies, tensor copies and asynchronous stores.
#include "sim/base/tensor_map.h"
#include "sim/ptx/lower/lower_memory.h"

static Operand whole_address_at(Decoder *d, Statement *st, unsigned index, Space space)
{
    Address address = address_at(d, st, index, space);
    uint64_t offset = (uint64_t)address.offset + (space == SPACE_GENERIC ? space_window(address.space) : 0);
    return into_temporary(
        d, emit_alu(d, ALU_ADD, TYPE_U64, NO_OPERAND, address.base, constant(d, offset), NO_OPERAND));
}

static Operand pair(Decoder *d, Operand low, Operand high)
{
    Instruction *in = emit_alu(d, ALU_INSERT, TYPE_U64, NO_OPERAND, low, high, NO_OPERAND);
    in->size = sizeof(uint32_t);
    in->offset = 32;
    return into_temporary(d, in);
}

static void take_coordinates(Decoder *d, Statement *st, unsigned index, unsigned rank, Operand words[])
{
    Argument *map = &st->arguments[index];
    if (map->count != rank)
        refuse(d, "a tensor copy with the wrong number of coordinates");
    for (unsigned i = 0; i < map->count; i++)
        words[i] = source_of(d, &map->items[i], TYPE_U32);
    map->count = 0;
}

static BulkMode take_direction(Decoder *d, Statement *st)
{
    bool has_global = take(st, MOD_GLOBAL), has_group = take(st, MOD_BULK_GROUP);
    if (!take(st, MOD_SHARED) || has_group == take(st, MOD_COMPLETE_BYTES) || (has_group && !has_global))
        refuse(d, "a form of bulk copy");
    return has_group ? BULK_STORE : has_global ? BULK_LOAD : BULK_TO_PEER;
}

// The operands are the destination, the source, the size unless it is a tensor copy, the mbarrier unless it
// is a store, and the mask of a multicast.
static void lower_copy(Decoder *d, Statement *st, bool reduces)
{
    BulkMode mode = take_direction(d, st);
    BulkForm form = {.reduction = reduces ? take_reduction(d, st) : ALU_MOVE,
                     .multicasts = take(st, MOD_MULTICAST)};
    unsigned other = mode != BULK_STORE, next = 2;
    Operand zero = constant(d, 0), words[] = {zero, zero, zero, zero, zero, zero};
    if (take(st, MOD_TENSOR)) {
        form.rank = (uint8_t)(take_among(st, MOD_1D, MOD_5D) + 1);
        take(st, MOD_TILE);
        take_coordinates(d, st, other, form.rank, words);
    } else {
        words[0] = source_at(d, st, next++, TYPE_U32);
    }
    Operand sources[MAX_SOURCES] = {
        whole_address_at(d, st, !other, SPACE_SHARED),
        whole_address_at(d, st, other, mode == BULK_TO_PEER ? SPACE_SHARED : SPACE_GENERIC),
        mode == BULK_STORE ? NO_OPERAND : whole_address_at(d, st, next++, SPACE_SHARED)};
    if (form.multicasts)
        words[BULK_MASK_WORD] = source_at(d, st, next, TYPE_U16);
    for (size_t i = 0; i < COUNT_OF(words); i += 2)
        sources[BULK_FIRST_WORDS + i / 2] = pair(d, words[i], words[i + 1]);
    Instruction *in = emit_access(d, st, OP_BULK_COPY, (Address){.space = SPACE_SHARED}, 0);
    memcpy(in->sources, sources, sizeof sources);
    in->mode = mode;
    in->bulk = form;
    in->type = reduces && !form.rank ? type_at(d, st, 0) : TYPE_NONE;
    take(st, MOD_NOFTZ);
}

// It changes nothing that a program can see.
static void ignore_prefetch(Statement *st)
{
    *st = (Statement){0};
}

void lower_bulk(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    if (take(st, MOD_PREFETCH)) {
        ignore_prefetch(st);
    } else if (take(st, MOD_COMMIT_GROUP)) {
        emit(d, OP_BULK_GROUP)->mode = BULK_COMMIT;
    } else if (take(st, MOD_WAIT_GROUP)) {
        Instruction *in = emit(d, OP_BULK_GROUP);
        in->mode = take(st, MOD_READ) ? BULK_WAIT_FOR_READS : BULK_WAIT;
        in->target = (uint32_t)number_at(d, st, 0);
    } else {
        lower_copy(d, st, take(st, MOD_REDUCE));
    }
}

// The variant is whether it reduces.
void lower_async_store(Decoder *d, Statement *st, unsigned variant)
{
    ValueType type = type_at(d, st, 0);
    if (!take(st, MOD_COMPLETE_BYTES) || take_space(st) != SPACE_SHARED)
        refuse(d, "a form of asynchronous store");
    unsigned count;
    const Argument *from = data_at(d, st, 1, &count);
    Operand sources[MAX_SOURCES] = {whole_address_at(d, st, 0, SPACE_SHARED)};
    for (unsigned i = 0; i < MAX_RESULTS; i++)
        sources[1 + i] = i < count ? source_of(d, &from[i], type) : NO_OPERAND;
    sources[ASYNC_STORE_BARRIER] = whole_address_at(d, st, 2, SPACE_SHARED);
    Instruction *in =
        emit_access(d, st, OP_ASYNC_STORE, (Address){.space = SPACE_SHARED}, type_bits(type) / 8);
    memcpy(in->sources, sources, sizeof sources);
    in->count = (uint8_t)count;
    in->type = type;
    in->bulk = (BulkForm){.reduction = variant ? take_reduction(d, st) : ALU_MOVE};
    take_ordering(st, in, ORDER_WEAK, SCOPE_CLUSTER);
}
