#include "sim/exec/shared_memory.h"

#include <stdlib.h>

enum {
    DESCRIPTOR_REACH = 1 << 18,
    SWIZZLE_PERIOD = 1024,
    VECTOR_ALIGNMENT = 16,
    TENSOR_ALIGNMENT = 128,
    WIDEST_GAP = 1 << 18,
};

static uint32_t slot_of(const PtxVariable *variable)
{
    return (uint32_t)(variable->address >> SHARED_SLOT_BITS);
}

static size_t size_of(const Launch *launch, const PtxVariable *variable)
{
    return variable->is_dynamic ? launch->request.dynamic_shared : variable->size;
}

static uint32_t round_up(size_t offset, size_t alignment)
{
    return (uint32_t)((offset + alignment - 1) / alignment * alignment);
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

// A static variable is fit for tensor copies only if it is declared so. Dynamic memory has the alignment that
// it gets on a GPU, where it follows the static variables directly. Gives the end of the last variable.
static uint32_t pack(Launch *launch)
{
    uint32_t end = gpu_target()->reserved_shared_per_block, end_on_gpu = end;
    size_t dynamic_alignment = 0;
    for (size_t i = 0; i < launch->kernel->shared.count; i++) {
        const PtxVariable *variable = launch->kernel->shared.items[i];
        size_t alignment = larger(variable->alignment, VECTOR_ALIGNMENT);
        if (variable->is_dynamic) {
            dynamic_alignment = larger(dynamic_alignment, alignment);
            continue;
        }
        uint32_t start = round_up(end, alignment);
        if (alignment < TENSOR_ALIGNMENT && start % TENSOR_ALIGNMENT == 0)
            start += alignment;
        end = start + variable->size;
        *LIST_ADD(launch->layout) = (SharedPlace){slot_of(variable), start, end};
        if (!variable->is_reserved)
            end_on_gpu = round_up(end_on_gpu, larger(variable->alignment, 1)) + variable->size;
    }
    if (!dynamic_alignment)
        return end;
    uint32_t start = round_up(end_on_gpu, dynamic_alignment);
    if (start < end)
        start += round_up(end - start, larger(dynamic_alignment, SWIZZLE_PERIOD));
    end = start + launch->request.dynamic_shared;
    *LIST_ADD(launch->layout) = (SharedPlace){DYNAMIC_SHARED_SLOT, start, end};
    return end;
}

static void spread(Launch *launch, uint32_t used)
{
    size_t count = launch->layout.count, unit = SWIZZLE_PERIOD;
    for (size_t i = 0; i < launch->kernel->shared.count; i++)
        unit = larger(unit, launch->kernel->shared.items[i]->alignment);
    size_t reach = launch->kernel->has_wgmma ? DESCRIPTOR_REACH : 1 << CLUSTER_RANK_SHIFT;
    size_t gap = (reach - (used < reach ? used : reach)) / (count + 1);
    gap = (gap < WIDEST_GAP ? gap : WIDEST_GAP) / unit * unit;
    for (size_t i = 0; i < count; i++) {
        launch->layout.items[i].start += (i + 1) * gap;
        launch->layout.items[i].limit += (i + 1) * gap + gap / 2;
    }
    launch->layout.items[count - 1].limit = 1 << CLUSTER_RANK_SHIFT;
}

void shared_lay_out(Launch *launch)
{
    for (size_t i = 0; i < launch->kernel->shared.count; i++)
        launch->shared_slots = larger(launch->shared_slots, slot_of(launch->kernel->shared.items[i]) + 1);
    if (launch->kernel->shared.count && gpu_target()->blocks_per_cluster)
        spread(launch, pack(launch));
}

void shared_create(Block *block)
{
    const Launch *launch = block->launch;
    block->shared = sim_zeroed(launch->shared_slots * sizeof(Allocation *));
    for (size_t i = 0; i < launch->kernel->shared.count; i++) {
        const PtxVariable *variable = launch->kernel->shared.items[i];
        Allocation **slot = &block->shared[slot_of(variable)];
        if (!*slot)
            *slot = memory_new_shared(variable, size_of(launch, variable));
        (*slot)->owner = &block->checked;
    }
}

void shared_begin(Block *block)
{
    for (size_t i = 0; i < block->launch->layout.count; i++) {
        const SharedPlace *place = &block->launch->layout.items[i];
        block->shared[place->slot]->address =
            SHARED_WINDOW + ((uint64_t)block->rank << CLUSTER_RANK_SHIFT) + place->start;
    }
}

void shared_end(Block *block)
{
    const KernelCode *kernel = block->launch->kernel;
    for (size_t i = 0; i < kernel->shared.count; i++)
        memory_reset_shared(block->shared[slot_of(kernel->shared.items[i])]);
}

void shared_free(Block *block)
{
    for (size_t slot = 0; slot < block->launch->shared_slots; slot++)
        if (block->shared[slot]) {
            memory_free(block->shared[slot], NO_SITE);
            free(block->shared[slot]);
        }
    free(block->shared);
}

Allocation *shared_near(const Block *block, uint32_t address)
{
    const Launch *launch = block->launch;
    if (!launch->layout.count)
        return address >> SHARED_SLOT_BITS < launch->shared_slots ? block->shared[address >> SHARED_SLOT_BITS]
                                                                  : NULL;
    uint32_t rank = address >> CLUSTER_RANK_SHIFT;
    if (rank >= launch->cluster_size)
        return NULL;
    const SharedPlace *place = launch->layout.items;
    while (address % (1 << CLUSTER_RANK_SHIFT) >= place->limit)
        place++;
    return block->cluster->blocks[rank]->shared[place->slot];
}

Allocation *shared_at_offset(const Block *block, uint32_t address, size_t *offset)
{
    address = address % (1 << CLUSTER_RANK_SHIFT) | block->rank << CLUSTER_RANK_SHIFT;
    Allocation *allocation = shared_near(block, address);
    *offset = allocation ? SHARED_WINDOW + address - allocation->address : 0;
    return allocation && *offset < allocation->size ? allocation : NULL;
}
