// Names pieces of memory in the words of the user's source.
#include "sim/model/memory.h"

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
} SourceName;

// A parameter that points past the byte in question would give it a negative index that nobody wrote.
static SourceName source_name_of(const Allocation *allocation, int64_t offset)
{
    if (allocation->variable)
        return (SourceName){allocation->variable->name, allocation->variable->type, false, 0};
    if (allocation->parameter && (offset < 0 || offset >= (int64_t)allocation->parameter_offset))
        return (SourceName){allocation->parameter->name, allocation->parameter->pointee, true,
                            (int64_t)allocation->parameter_offset};
    return (SourceName){0};
}

const char *memory_name(const Allocation *allocation, int64_t offset)
{
    return source_name_of(allocation, offset).name;
}

const char *memory_space_name(const Allocation *allocation)
{
    return SPACE_NAMES[allocation->kind];
}

void memory_spell_element(const Allocation *allocation, int64_t offset, size_t size, char *text, size_t room)
{
    SourceName named = source_name_of(allocation, (int64_t)offset);
    if (named.name && named.type) {
        char element[128];
        ptx_spell_element(named.type, named.is_pointer, offset - named.start, size, element, sizeof element);
        snprintf(text, room, "%s%s", named.name, element);
    } else if (named.name) {
        snprintf(text, room, "byte %" PRId64 " of %s", offset - named.start, named.name);
    } else {
        snprintf(text, room, "byte %" PRId64 " of a %s allocation of %zu bytes", offset,
                 allocation->kind == MEMORY_DEVICE ? "device" : SPACE_NAMES[allocation->kind],
                 allocation->size);
    }
}

void memory_spell_bits(const Allocation *allocation, size_t offset, size_t size, uint64_t bits, char *text,
                       size_t room)
{
    SourceName named = source_name_of(allocation, (int64_t)offset);
    ptx_spell_value(named.type, named.is_pointer, (int64_t)offset - named.start, size, bits, text, room);
}

void memory_spell_value(const Allocation *allocation, size_t offset, size_t size, char *text, size_t room)
{
    uint64_t bits = allocation_bits(allocation, offset, size), defined = UINT64_MAX;
    memcpy(&defined, allocation->defined + offset, size);
    if (defined == UINT64_MAX)
        memory_spell_bits(allocation, offset, size, bits, text, room);
    else
        snprintf(text, room, "undefined");
}

const void *memory_subject(const Allocation *allocation)
{
    return allocation->kind == MEMORY_SHARED ? (const void *)allocation->variable : allocation;
}
