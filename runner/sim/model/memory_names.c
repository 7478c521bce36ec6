// Names pieces of memory in the words of the user's source.
#include "sim/model/memory.h"
#include "sim/report/findings.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char *const SPACE_NAMES[] = {
    [MEMORY_DEVICE] = "global", [MEMORY_CONSTANT] = "constant", [MEMORY_HEAP] = "heap",
    [MEMORY_SHARED] = "shared", [MEMORY_PINNED] = "pinned",     [MEMORY_MANAGED] = "managed",
    [MEMORY_PAGEABLE] = "host",
};

// The source's name for an allocation, and the type that the name gives it.
typedef struct {
    const char *name;
    const PtxType *type;
    bool is_pointer;
    int64_t start;
} View;

// A parameter that points past the byte in question would give it a negative index that nobody wrote.
static View view_of(const Allocation *allocation, int64_t offset)
{
    if (allocation->variable)
        return (View){allocation->variable->name, allocation->variable->type, false, 0};
    if (allocation->parameter && (offset < 0 || offset >= (int64_t)allocation->parameter_offset))
        return (View){allocation->parameter->name, allocation->parameter->pointee, true,
                      (int64_t)allocation->parameter_offset};
    return (View){0};
}

void memory_spell_element(const Allocation *allocation, int64_t offset, size_t size, char *text, size_t room)
{
    View view = view_of(allocation, (int64_t)offset);
    if (view.name && view.type) {
        char element[128];
        ptx_spell_element(view.type, view.is_pointer, offset - view.start, size, element, sizeof element);
        snprintf(text, room, "%s%s", view.name, element);
    } else if (view.name) {
        snprintf(text, room, "byte %" PRId64 " of %s", offset - view.start, view.name);
    } else {
        snprintf(text, room, "byte %" PRId64 " of a %zu-byte %s allocation", offset, allocation->size,
                 allocation->kind == MEMORY_DEVICE ? "device" : SPACE_NAMES[allocation->kind]);
    }
}

void memory_spell_value(const Allocation *allocation, size_t offset, size_t size, char *text, size_t room)
{
    uint64_t bits = 0, defined = UINT64_MAX;
    memcpy(&bits, allocation->bytes + offset, size);
    memcpy(&defined, allocation->defined + offset, size);
    View view = view_of(allocation, (int64_t)offset);
    if (defined == UINT64_MAX)
        ptx_spell_value(view.type, view.is_pointer, (int64_t)offset - view.start, size, bits, text, room);
    else
        snprintf(text, room, "undefined");
}

json_t *memory_object_json(const Allocation *allocation, int64_t offset, size_t size)
{
    char element[200];
    memory_spell_element(allocation, offset, size, element, sizeof element);
    View view = view_of(allocation, (int64_t)offset);
    const SourceLine *declared = allocation->variable ? allocation->variable->where : NULL;
    json_t *allocated = declared && settings_owner(declared->file) == OWNER_USER
                            ? line_json(declared)
                            : site_json(allocation->allocated_at, NULL);
    return json_pack("{s:o*, s:o, s:s, s:I, s:I, s:o*}", "name", view.name ? text_json(view.name) : NULL,
                     "element", text_json(element), "space", SPACE_NAMES[allocation->kind], "offset",
                     (json_int_t)offset, "size", (json_int_t)size, "allocated", allocated);
}

const void *memory_subject(const Allocation *allocation)
{
    return allocation->kind == MEMORY_SHARED ? (const void *)allocation->variable : allocation;
}
