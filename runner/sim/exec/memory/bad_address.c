// Explains an access that lands outside the memory that a thread may use.
#include "sim/exec/access.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    NULL_PAGE_BYTES = 1 << 20,
    // A near miss is skipped so that the run can find the program's other faults, but not without end.
    MOST_BAD_ACCESSES = 1 << 18,
};

typedef struct {
    Finding *finding;
    SiteId site;
    ThreadName who;
    const char *verb;
    uint64_t address;
    size_t size;
} BadAccess;

static void describe_wild(const BadAccess *bad)
{
    uint64_t window = bad->address - (uint32_t)bad->address;
    bool on_device = (bad->address >= DEVICE_ADDRESS_FIRST && bad->address < DEVICE_ADDRESS_END) ||
                     window == SHARED_WINDOW || window == LOCAL_WINDOW;
    const char *what = bad->address < NULL_PAGE_BYTES ? "through a null pointer"
                       : on_device                    ? "far outside any allocation or variable"
                                                      : "through a pointer that is not to device memory";
    finding_say(bad->finding, "message", "In a kernel, %s %s %s.", bad->who.text, bad->verb, what);
    if (!on_device && bad->address >= NULL_PAGE_BYTES)
        finding_say(
            bad->finding, "cause",
            "A kernel can reach only memory that CUDA allocated or registered, not the host's stack, malloc "
            "or std::vector.");
    finding_label(bad->finding, bad->site, "%s %s %s", bad->who.text, bad->verb, what);
}

static void describe_in_allocation(const BadAccess *bad, const Allocation *allocation)
{
    Finding *finding = bad->finding;
    int64_t offset = (int64_t)(bad->address - allocation->address);
    char element[200];
    memory_spell_element(allocation, offset, bad->size, element, sizeof element);
    finding_label(finding, bad->site, "%s %s %s", bad->who.text, bad->verb, element);
    json_object_set_new(finding->json, "object", memory_object_json(allocation, offset, bad->size));
    finding->subject = memory_subject(allocation);

    char fault[128];
    if (allocation->freed) {
        snprintf(fault, sizeof fault, "after that memory was freed");
        finding_label(finding, allocation->freed_at, "freed here");
    } else if (offset < 0) {
        snprintf(fault, sizeof fault, "%" PRId64 " bytes before the start of that memory", -offset);
    } else if (offset + bad->size > allocation->size) {
        snprintf(fault, sizeof fault, "past the end of the %zu bytes that are there", allocation->size);
    } else if (bad->address % bad->size) {
        snprintf(fault, sizeof fault, "%zu bytes at an address that is not a multiple of %zu", bad->size,
                 bad->size);
    } else {
        snprintf(fault, sizeof fault, "but constant memory is read-only in a kernel");
    }
    finding_say(finding, "message", "In a kernel, %s %s %s, %s.", bad->who.text, bad->verb, element, fault);
    if (allocation->variable && allocation->variable->is_dynamic && offset >= 0 &&
        bad->address % bad->size == 0)
        finding_say(finding, "cause",
                    "The size of extern __shared__ memory is the launch's third argument, in bytes.");
}

static void describe_private(const BadAccess *bad, const Region *region)
{
    const char *what = region->kind == REGION_PARAMETERS ? "outside the kernel's parameters"
                       : bad->address % bad->size        ? "local memory at a misaligned address"
                                                         : "outside the local arrays of a function";
    finding_say(bad->finding, "message", "In a kernel, %s %s %s.", bad->who.text, bad->verb, what);
    finding_label(bad->finding, bad->site, "%s %s %s", bad->who.text, bad->verb, what);
}

void report_bad_address(const AccessBatch *batch, unsigned lane)
{
    const Step *step = batch->step;
    const Region *region = &batch->region;
    const Allocation *allocation = region->allocation;
    bool is_wild = region->kind == REGION_NONE || (allocation && allocation->kind == MEMORY_PAGEABLE);
    Launch *launch = step_launch(step);
    if (is_wild || ++launch->bad_accesses > MOST_BAD_ACCESSES)
        launch->error = ERROR_ILLEGAL_ADDRESS;

    SiteId site = step_site(step);
    Finding *finding =
        finding_open(!is_wild && allocation && allocation->freed ? "use-after-free" : "out-of-bounds",
                     SEVERITY_ERROR, site, NO_SITE);
    if (!finding)
        return;
    BadAccess bad = {finding,
                     site,
                     thread_name(step->warp, 1U << lane),
                     batch->writes ? "writes" : "reads",
                     batch->addresses[lane],
                     batch->size};
    finding_set_hazard(finding);
    if (is_wild)
        describe_wild(&bad);
    else if (allocation)
        describe_in_allocation(&bad, allocation);
    else
        describe_private(&bad, region);
}
