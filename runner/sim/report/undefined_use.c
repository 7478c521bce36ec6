#include "sim/report/undefined_use.h"

typedef struct {
    SiteId site;
    const Allocation *allocation; // NULL if there is none
    size_t offset, size;
    bool is_left; // it was still there when a block ended
} UndefinedStore;

typedef struct {
    Origin origin;
    // A copy: a shared variable's Allocation does not outlive its launch, and naming it now would cost every
    // program that merely copies padding.
    Allocation allocation;
    const void *subject;
    size_t offset, size;
    bool is_computed_with;
    UndefinedStore store;
} UnwrittenLoad;

static Table loads_by_origin;
static LIST(UnwrittenLoad *) stored_loads;

void undefined_note_unwritten(Origin origin, const Allocation *allocation, size_t offset, size_t size)
{
    void **slot = table_slot(&loads_by_origin, origin, 0);
    if (*slot)
        return;
    UnwrittenLoad *load = *slot = sim_zeroed(sizeof *load);
    *load = (UnwrittenLoad){.origin = origin,
                            .allocation = *allocation,
                            .subject = memory_subject(allocation),
                            .offset = offset,
                            .size = size};
}

Finding *undefined_shuffle_picture(Origin origin)
{
    static Table pictures;
    void **slot = table_slot(&pictures, origin, 0);
    return *slot ? *slot : (*slot = finding_create(KIND_WARP_MASK, SEVERITY_ERROR));
}

static void describe_shuffle(Finding *finding, Origin origin, const char *use)
{
    finding_set_message(finding,
                        "A shuffle fetches a value from a lane that takes no part in it, and then %s.", use);
    finding_set_cause(finding, (Cause){.id = CAUSE_SHUFFLE_FROM_ABSENT_LANE});
    finding_label(finding, origin, "fetches from an absent lane");
    finding->map = undefined_shuffle_picture(origin)->map;
}

static void describe_local(Finding *finding, Origin origin, const char *use)
{
    finding_set_message(finding, "A thread reads a local variable that it never set, and then %s.", use);
    finding_set_cause(finding, (Cause){.id = CAUSE_LOCAL_NOT_INITIALIZED});
    finding_label(finding, origin, "has no value here");
}

static void describe_memory(Finding *finding, const UnwrittenLoad *load, const char *use)
{
    const Allocation *allocation = &load->allocation;
    finding_set_object(finding, allocation, (int64_t)load->offset, load->size);
    finding->subject = load->subject;
    const char *element = finding->object->element;
    finding_set_message(finding, "Nothing has written %s when it is read, and then %s.", element, use);
    finding_set_cause(finding,
                      (Cause){.id = allocation->kind == MEMORY_SHARED ? CAUSE_SHARED_NOT_INITIALIZED
                                                                      : CAUSE_ALLOCATION_NOT_INITIALIZED});
    finding_label(finding, load->origin, "reads %s, which has no value", element);
}

static void describe_never_written(Finding *finding, const Allocation *allocation, size_t offset,
                                   const char *use)
{
    if (allocation) {
        finding_set_object(finding, allocation, (int64_t)offset, 1);
        finding_label(finding, allocation->allocated_at, "allocated here");
    }
    finding_set_message(finding, "Nothing has written %s, and then %s.",
                        allocation ? finding->object->element : "a piece of device memory", use);
    finding_set_cause(finding, (Cause){.id = CAUSE_ALLOCATION_NOT_INITIALIZED});
}

static void label_use(Finding *finding, Origin origin, SiteId used_at, const char *use)
{
    const SourceLine *made = site_user_line(origin), *used = site_user_line(used_at);
    if (used && (!made || made->line != used->line))
        finding_label(finding, used_at, "%s", use);
}

void undefined_report_use(Origin origin, SiteId used_at, const char *use, const Allocation *allocation,
                          size_t offset)
{
    if (origin == ORIGIN_KERNEL)
        origin = NO_SITE;
    const Instruction *in = site_instruction(origin);
    bool from_shuffle = in && in->op == OP_WARP;
    Finding *finding = finding_open(from_shuffle ? KIND_WARP_MASK : KIND_UNINITIALIZED_READ, SEVERITY_ERROR,
                                    origin ? origin : used_at, NO_SITE);
    if (!finding)
        return;
    const UnwrittenLoad *load = table_get(&loads_by_origin, origin, 0);
    if (from_shuffle)
        describe_shuffle(finding, origin, use);
    else if (load)
        describe_memory(finding, load, use);
    else if (in)
        describe_local(finding, origin, use);
    else
        describe_never_written(finding, allocation, offset, use);
    label_use(finding, origin, used_at, use);
    // On a GPU, garbage that steers a kernel can send it anywhere.
    finding->steers = site_instruction(used_at);
    finding->hazard = from_shuffle || finding->steers;
}

void undefined_note_arithmetic(Origin origin)
{
    UnwrittenLoad *load = table_get(&loads_by_origin, origin, 0);
    if (load)
        load->is_computed_with = true;
}

static bool is_still_stored(const UnwrittenLoad *load)
{
    const UndefinedStore *store = &load->store;
    if (store->allocation->freed)
        return store->is_left;
    return *allocation_origin(store->allocation, store->offset) == load->origin;
}

static void report_leftover(const UnwrittenLoad *load)
{
    Finding *finding = finding_open(KIND_UNINITIALIZED_READ, SEVERITY_NOTE, load->origin, NO_SITE);
    if (!finding)
        return;
    const UndefinedStore *store = &load->store;
    char element[200];
    memory_spell_element(store->allocation, (int64_t)store->offset, store->size, element, sizeof element);
    const char *use = finding_text(finding, "a value computed from it is left in %s", element);
    describe_memory(finding, load, use);
    label_use(finding, load->origin, store->site, use);
}

// After an error, such values are most likely its consequences.
static void report_leftovers(void)
{
    for (size_t i = 0; i < stored_loads.count && !findings_have_error(); i++)
        if (is_still_stored(stored_loads.items[i]) && site_user_line(stored_loads.items[i]->origin))
            report_leftover(stored_loads.items[i]);
}

void undefined_note_store(Origin origin, SiteId site, const Allocation *allocation, size_t offset,
                          size_t size)
{
    UnwrittenLoad *load = table_get(&loads_by_origin, origin, 0);
    if (!load || !load->is_computed_with || (load->store.allocation && is_still_stored(load)))
        return;
    if (!stored_loads.count)
        report_before_writing(report_leftovers);
    if (!load->store.allocation)
        *LIST_ADD(stored_loads) = load;
    load->store = (UndefinedStore){site, allocation, offset, size, false};
}

void undefined_settle_stores(void)
{
    for (size_t i = 0; i < stored_loads.count; i++)
        stored_loads.items[i]->store.is_left = is_still_stored(stored_loads.items[i]);
}
