// Reports the use of a value that nothing defined, at the load or shuffle that produced it.
#include "sim/model/memory.h"
#include "sim/report/findings.h"

// A copy: a shared variable's Allocation does not outlive its launch, and naming it now would cost every
// program that merely copies padding.
typedef struct {
    Allocation allocation;
    const void *subject;
    size_t offset, size;
} Unwritten;

static Table unwritten_by_origin;

void memory_note_unwritten(Origin origin, const Allocation *allocation, size_t offset, size_t size)
{
    void **slot = table_slot(&unwritten_by_origin, origin, 0);
    if (*slot)
        return;
    Unwritten *unwritten = *slot = sim_zeroed(sizeof *unwritten);
    *unwritten = (Unwritten){*allocation, memory_subject(allocation), offset, size};
}

json_t **undefined_picture(Origin origin)
{
    static Table pictures;
    return (json_t **)table_slot(&pictures, origin, 0);
}

static void describe_shuffle(Finding *finding, Origin origin, const char *use)
{
    finding_say(finding, "message",
                "A shuffle fetches a value from a lane that takes no part in it, and then %s.", use);
    finding_say(finding, "cause",
                "A lane that has exited, or is not in the mask, supplies an undefined value, not zero.");
    finding_label(finding, origin, "fetches from an absent lane");
    json_object_set(finding->json, "map", *undefined_picture(origin));
}

static void describe_async_copy(Finding *finding, Origin origin, const char *use)
{
    finding_say(finding, "message",
                "Memory is read while an asynchronous copy into it is under way, and then %s.", use);
    finding_say(finding, "cause",
                "The copy's data is there only after the thread that began it has waited for it.");
    finding_label(finding, origin, "begins the copy");
}

static void describe_local(Finding *finding, Origin origin, const char *use)
{
    finding_say(finding, "message", "A thread reads a local variable that it never set, and then %s.", use);
    finding_say(finding, "cause", "Local variables start with whatever was there before, not with zero.");
    finding_label(finding, origin, "has no value here");
}

static void describe_memory(Finding *finding, SiteId site, const Unwritten *unwritten, const char *use)
{
    char element[200];
    const Allocation *allocation = &unwritten->allocation;
    memory_spell_element(allocation, (int64_t)unwritten->offset, unwritten->size, element, sizeof element);
    finding_say(finding, "message", "Nothing has written %s when it is read, and then %s.", element, use);
    finding_say(finding, "cause", "%s starts with whatever was there before, not with zeros.",
                allocation->kind == MEMORY_SHARED ? "Shared memory" : "Newly allocated memory");
    finding_label(finding, site, "reads %s, which has no value", element);
    json_object_set_new(finding->json, "object",
                        memory_object_json(allocation, (int64_t)unwritten->offset, unwritten->size));
}

static void describe_never_written(Finding *finding, const Allocation *allocation, size_t offset,
                                   const char *use)
{
    char element[200] = "a piece of device memory";
    if (allocation) {
        memory_spell_element(allocation, (int64_t)offset, 1, element, sizeof element);
        json_object_set_new(finding->json, "object", memory_object_json(allocation, (int64_t)offset, 1));
        finding_label(finding, allocation->allocated_at, "allocated here");
        finding->subject = memory_subject(allocation);
    }
    finding_say(finding, "message", "Nothing has written %s, and then %s.", element, use);
    finding_say(finding, "cause",
                "Newly allocated memory starts with whatever was there before, not with zeros.");
}

void memory_report_undefined(Origin origin, SiteId used_at, const char *use, const Allocation *allocation,
                             size_t offset)
{
    if (origin == ORIGIN_KERNEL)
        origin = NO_SITE;
    const Instruction *in = site_instruction(origin);
    bool from_shuffle = in && in->op == OP_WARP;
    const char *kind = from_shuffle ? "warp-mask" : "uninitialized-read";
    Finding *finding = finding_open(kind, SEVERITY_ERROR, origin ? origin : used_at, NO_SITE);
    if (!finding)
        return;
    const Unwritten *unwritten = table_get(&unwritten_by_origin, origin, 0);
    if (unwritten)
        finding->subject = unwritten->subject;
    if (from_shuffle)
        describe_shuffle(finding, origin, use);
    else if (in && in->op == OP_ASYNC_COPY)
        describe_async_copy(finding, origin, use);
    else if (unwritten)
        describe_memory(finding, origin, unwritten, use);
    else if (in)
        describe_local(finding, origin, use);
    else
        describe_never_written(finding, allocation, offset, use);

    const SourceLine *made = site_user_line(origin), *used = site_user_line(used_at);
    if (used && (!made || made->line != used->line))
        finding_label(finding, used_at, "%s", use);
    // On a GPU, garbage that steers a kernel can send it anywhere.
    finding->steers = site_instruction(used_at);
    if (from_shuffle || finding->steers)
        finding_set_hazard(finding);
}
