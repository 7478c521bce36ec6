// Explains an access that lands outside the memory that a thread may use.
#include "sim/exec/access.h"
#include "sim/exec/address_tags.h"
#include "sim/exec/shared_memory.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    NULL_PAGE_BYTES = 1 << 20,
    LARGEST_VECTOR_BYTES = 16,
    // A near miss is skipped so that the run can find the program's other faults, but not without end.
    MOST_BAD_ACCESSES = 1 << 18,
};

typedef struct {
    Finding *finding;
    SiteId site;
    ThreadName who;
    const char *verb;
    uint64_t address;
    size_t size, alignment;
} BadAccess;

static void describe(const BadAccess *bad, const char *what, const char *fault, Cause cause)
{
    finding_set_message(bad->finding, "In a kernel, %s %s %s%s%s.", bad->who.text, bad->verb, what,
                        *fault ? ", " : "", fault);
    finding_label(bad->finding, bad->site, "%s %s %s", bad->who.text, bad->verb, what);
    finding_set_cause(bad->finding, cause);
}

static void describe_wild(const BadAccess *bad)
{
    // An unsigned index that has wrapped round takes an address many gigabytes past its window.
    uint64_t address = bad->address, untagged = address & ADDRESS_MASK;
    if (address < NULL_PAGE_BYTES)
        describe(bad, "through a null pointer", "", (Cause){.id = CAUSE_NULL_POINTER_IN_KERNEL});
    else if (address_window(address) == LOCAL_WINDOW)
        describe(bad, "local memory that belongs to no running function", "",
                 (Cause){.id = CAUSE_LOCAL_POINTER_OUTLIVES_CALL});
    else if (untagged >= SHARED_WINDOW - (UINT64_C(1) << 40) && untagged < DEVICE_ADDRESS_END)
        describe(bad, "far outside any allocation or variable", "",
                 (Cause){.id = CAUSE_INDEX_FAR_OUT_OF_RANGE});
    else
        describe(bad, "through a pointer that is not to device memory", "",
                 (Cause){.id = CAUSE_HOST_POINTER_IN_KERNEL});
}

// False if the access lies within the `size` bytes, and is aligned.
static bool describe_misplaced(const BadAccess *bad, const char *element, int64_t offset, size_t size,
                               CauseId past_end)
{
    char fault[128];
    Cause cause = {.id = CAUSE_INDEX_OUT_OF_RANGE};
    if (offset < 0) {
        snprintf(fault, sizeof fault, "%" PRId64 " bytes before the start of that memory", -offset);
    } else if (offset + bad->size > size) {
        snprintf(fault, sizeof fault, "past the end of the %zu bytes that are there", size);
        cause.id = past_end;
    } else if (bad->address % bad->alignment) {
        int lead =
            bad->size > LARGEST_VECTOR_BYTES ? 0 : snprintf(fault, sizeof fault, "%zu bytes ", bad->size);
        snprintf(fault + lead, sizeof fault - lead, "at an address that is not a multiple of %zu",
                 bad->alignment);
        bool is_bulk = site_instruction(bad->site)->op == OP_BULK_COPY;
        cause = (Cause){is_bulk ? CAUSE_BULK_COPY_MISALIGNED : CAUSE_MISALIGNED_ACCESS,
                        .number = (int64_t)bad->alignment};
    } else {
        return false;
    }
    describe(bad, element, fault, cause);
    return true;
}

static void describe_in_allocation(const BadAccess *bad, const Allocation *allocation, int64_t offset)
{
    char element[200];
    bool is_range = bad->size > LARGEST_VECTOR_BYTES;
    int lead = is_range ? snprintf(element, sizeof element, "%zu bytes from ", bad->size) : 0;
    memory_spell_element(allocation, offset, is_range ? 1 : bad->size, element + lead, sizeof element - lead);
    finding_set_object(bad->finding, allocation, offset, bad->size);
    bool is_dynamic = allocation->variable && allocation->variable->is_dynamic;
    if (allocation->freed) {
        describe(bad, element, "after that memory was freed", (Cause){.id = CAUSE_KERNEL_USES_FREED_MEMORY});
        finding_label(bad->finding, allocation->freed_at, "freed here");
    } else if (!describe_misplaced(bad, element, offset, allocation->size,
                                   is_dynamic ? CAUSE_DYNAMIC_SHARED_TOO_SMALL : CAUSE_INDEX_OUT_OF_RANGE)) {
        describe(bad, element, "which is constant memory", (Cause){.id = CAUSE_READ_ONLY_MEMORY_WRITTEN});
    }
}

static void describe_private(const BadAccess *bad, const Region *region, int64_t offset)
{
    char element[200];
    snprintf(element, sizeof element, "%s",
             region->kind == REGION_PARAMETERS ? "the kernel's parameters" : "a function's local variables");
    if (region->array) {
        int length = snprintf(element, sizeof element, "%.80s", region->array->name);
        ptx_spell_element(region->array->type, false, offset, bad->size, element + length,
                          sizeof element - length);
    }
    if (!describe_misplaced(bad, element, offset, region->size, CAUSE_INDEX_OUT_OF_RANGE))
        describe(bad, element, "", (Cause){.id = CAUSE_READ_ONLY_MEMORY_WRITTEN});
}

// Whether the address has the tag of another block or thread.
static bool is_foreign(const Step *step, unsigned lane, uint64_t address)
{
    uint64_t tag = address & ~ADDRESS_MASK, thread_bits = (UINT64_C(1) << ARRAY_TAG_SHIFT) - 1;
    if (tag && address_window(address) == SHARED_WINDOW)
        return tag != block_tag(step->warp->block);
    return tag && address_window(address) == LOCAL_WINDOW &&
           (tag & thread_bits) != warp_tag(step->warp) + LANE_TAGS[lane];
}

static void describe_foreign(const BadAccess *bad)
{
    if (address_window(bad->address) == SHARED_WINDOW)
        describe(bad, "through a pointer to another block's shared memory", "",
                 (Cause){.id = CAUSE_SHARED_POINTER_OF_ANOTHER_BLOCK});
    else
        describe(bad, "through a pointer to another thread's local variable", "",
                 (Cause){.id = CAUSE_LOCAL_POINTER_OF_ANOTHER_THREAD});
}

// False unless it is the address that a variable would have in a block that the cluster lacks.
static bool describe_bad_rank(const BadAccess *bad, const Block *block)
{
    uint32_t address = (uint32_t)bad->address, rank = address >> CLUSTER_RANK_SHIFT;
    size_t offset;
    if (address_window(bad->address) != SHARED_WINDOW || !block->launch->layout.count ||
        rank < block->launch->cluster_size || !shared_at_offset(block, address, &offset))
        return false;
    describe(bad, "the shared memory of a block that is not in its cluster", "",
             (Cause){CAUSE_CLUSTER_RANK_OUT_OF_RANGE, .number = (int8_t)rank,
                     .limit = block->launch->cluster_size});
    return true;
}

void report_bad_address(const AccessBatch *batch, unsigned lane)
{
    const Step *step = batch->step;
    const Region *region = &batch->region;
    const Allocation *allocation = region->allocation;
    bool is_wild = region->kind == REGION_NONE || (allocation && allocation->kind == MEMORY_PAGEABLE) ||
                   is_foreign(step, lane, batch->addresses[lane]) || batch_strays_to_peer(batch);
    Launch *launch = step_launch(step);
    if (is_wild || ++launch->bad_accesses > MOST_BAD_ACCESSES)
        launch->error = ERROR_ILLEGAL_ADDRESS;

    SiteId site = step_site(step);
    bool is_freed = !is_wild && allocation && allocation->freed;
    Finding *finding =
        finding_open(is_freed ? KIND_USE_AFTER_FREE : KIND_OUT_OF_BOUNDS, SEVERITY_ERROR, site, NO_SITE);
    if (!finding)
        return;
    BadAccess bad = {finding,
                     site,
                     thread_name(step->warp, 1U << lane),
                     batch->writes ? "writes" : "reads",
                     batch->addresses[lane],
                     batch->size,
                     batch->alignment};
    int64_t offset = (int64_t)((bad.address & ADDRESS_MASK) - (region->base & ADDRESS_MASK) - region->first);
    finding->hazard = true;
    if (describe_bad_rank(&bad, step->warp->block))
        return;
    if (is_foreign(step, lane, bad.address))
        describe_foreign(&bad);
    else if (batch_strays_to_peer(batch))
        describe(&bad, "another block's shared memory",
                 "with an instruction that reaches only its own block's",
                 (Cause){.id = CAUSE_INSTRUCTION_NOT_FOR_PEERS});
    else if (is_wild)
        describe_wild(&bad);
    else if (allocation)
        describe_in_allocation(&bad, allocation, offset);
    else
        describe_private(&bad, region, offset);
}
