#include "sim/runtime/players_values.h"

#include "sim/exec/order/step_log.h"
#include "sim/runtime/allocations.h"

#include <dwarf.h>
#include <inttypes.h>
#include <stdio.h>

enum { MOST_VALUES = 8, USUAL_ELEMENT_SIZE = 4 };

typedef struct {
    Allocation *allocation;
    uint64_t bits, defined; // when the last move began
} WatchedBuffer;

static LIST(WatchedBuffer) watched;

const char *players_buffer_name(Allocation *allocation)
{
    bool may_have_one = allocation && !allocation->variable && allocation->kind != MEMORY_PAGEABLE;
    return may_have_one ? source_name_of(&allocation_state(allocation)->source_name, allocation->address)
                        : NULL;
}

static MemoryTarget first_element(Allocation *allocation)
{
    size_t size = allocation->variable ? 0 : allocation_state(allocation)->source_name.element_size;
    size = size && size <= sizeof(uint64_t) ? size : USUAL_ELEMENT_SIZE;
    return (MemoryTarget){allocation, 0, size < allocation->size ? size : allocation->size};
}

static void watch(Allocation *allocation)
{
    if (!allocation || allocation->freed || allocation->kind == MEMORY_PAGEABLE)
        return;
    for (size_t i = 0; i < watched.count; i++)
        if (watched.items[i].allocation == allocation)
            return;
    MemoryTarget target = first_element(allocation);
    *LIST_ADD(watched) = (WatchedBuffer){allocation, target_bits(target), target_defined(target)};
}

// Variables are not among the allocations, but a copy names them.
static void watch_new_buffers(void)
{
    for (size_t i = 0; i < journal.count; i++) {
        const Task *task = journal.items[i];
        if (task->work.kind == WORK_COPY && task->state != TASK_DONE)
            watch(task->work.copy.to.allocation);
    }
    for (size_t i = 0; allocation_at(i); i++)
        watch(allocation_at(i));
}

void players_values_remember(void)
{
    watch_new_buffers();
    for (WatchedBuffer *buffer = watched.items; buffer < watched.items + watched.count; buffer++)
        if (!buffer->allocation->freed) {
            MemoryTarget target = first_element(buffer->allocation);
            *buffer = (WatchedBuffer){buffer->allocation, target_bits(target), target_defined(target)};
        }
}

// Until a kernel has used a buffer, only the host's pointer tells its type. Without one, the bits are all
// that is certain.
static void spell_as_host_type(MemoryTarget target, char text[VALUE_TEXT])
{
    union {
        uint64_t bits;
        float single;
        double twice;
    } value = {target_bits(target)};
    unsigned encoding = allocation_state(target.allocation)->source_name.element_encoding;
    if (encoding == DW_ATE_signed || encoding == DW_ATE_signed_char)
        memory_spell_value(target.allocation, 0, target.size, text, VALUE_TEXT);
    else if (encoding == DW_ATE_unsigned || encoding == DW_ATE_unsigned_char)
        snprintf(text, VALUE_TEXT, "%" PRIu64, value.bits);
    else if (encoding == DW_ATE_float && target.size >= sizeof(float))
        snprintf(text, VALUE_TEXT, "%g", target.size == sizeof(float) ? value.single : value.twice);
    else
        snprintf(text, VALUE_TEXT, "the bits 0x%" PRIx64, value.bits);
}

static json_t *value_json(const WatchedBuffer *buffer)
{
    Allocation *allocation = buffer->allocation;
    const char *name = players_buffer_name(allocation);
    bool has_type = memory_name(allocation, 0);
    if (!name && !has_type)
        return NULL;
    MemoryTarget target = first_element(allocation);
    char element[ELEMENT_TEXT], value[VALUE_TEXT];
    step_log_spell_element(target, element);
    step_log_spell_value(target, value);
    if (name)
        snprintf(element, sizeof element, "%s[0]", name);
    if (!has_type && strcmp(value, "undefined") != 0)
        spell_as_host_type(target, value);
    return json_pack("{so ss sb}", "name", text_json(element), "value", value, "changed",
                     buffer->bits != target_bits(target) || buffer->defined != target_defined(target));
}

json_t *players_values_json(void)
{
    watch_new_buffers();
    json_t *values = json_array();
    for (size_t i = 0; i < watched.count && json_array_size(values) < MOST_VALUES; i++)
        if (!watched.items[i].allocation->freed)
            json_array_append_new(values, value_json(&watched.items[i]));
    return values;
}
