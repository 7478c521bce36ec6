#include "sim/base/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Given back when memory runs out, so that the report can still be built.
enum { RESERVE_BYTES = 8 << 20 };
static void *reserve;
static LimitHandler *limit_handler;

void sim_set_limit_handler(LimitHandler *handler)
{
    limit_handler = handler;
}

_Noreturn void sim_stop_at_limit(const char *message, bool is_memory)
{
    if (limit_handler)
        limit_handler(message, is_memory);
    abort();
}

__attribute__((constructor)) static void set_reserve_aside(void)
{
    reserve = malloc(RESERVE_BYTES);
}

static void *or_stop(void *memory)
{
    if (memory)
        return memory;
    if (!reserve)
        abort();
    free(reserve);
    reserve = NULL;
    sim_stop_at_limit("The simulator ran out of memory while following this program.", true);
}

void *sim_zeroed(size_t size)
{
    return or_stop(calloc(1, size ? size : 1));
}

void *sim_aligned(size_t size)
{
    return or_stop(aligned_alloc(64, (size | 63) + 1));
}

void *sim_resize(void *memory, size_t size)
{
    return or_stop(realloc(memory, size ? size : 1));
}

char *sim_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_stop(length < 0 ? NULL : text);
}

void *list_extend(void *items, size_t count, size_t *room, size_t item_size)
{
    if (count == *room) {
        *room = *room ? *room * 2 : 4;
        items = sim_resize(items, *room * item_size);
    }
    memset((char *)items + count * item_size, 0, item_size);
    return items;
}

// Key (0, 0) marks a free slot, so stored keys are offset by a constant that no caller's key comes near.
#define KEY_OFFSET UINT64_C(0xd1b54a32d192ed03)

static struct TableSlot *probe(const Table *table, uint64_t a, uint64_t b)
{
    for (size_t at = hash_mix(hash_mix(0, a), b);; at++) {
        struct TableSlot *slot = &table->slots[at & (table->room - 1)];
        if ((slot->a == a && slot->b == b) || (!slot->a && !slot->b))
            return slot;
    }
}

static void grow(Table *table)
{
    Table larger = {.room = table->room ? table->room * 2 : 16};
    larger.slots = sim_zeroed(larger.room * sizeof *larger.slots);
    for (size_t i = 0; i < table->room; i++)
        if (table->slots[i].value) {
            *probe(&larger, table->slots[i].a, table->slots[i].b) = table->slots[i];
            larger.used++;
        }
    free(table->slots);
    *table = larger;
}

void *table_get(const Table *table, uint64_t a, uint64_t b)
{
    return table->room ? probe(table, a, b + KEY_OFFSET)->value : NULL;
}

void **table_slot(Table *table, uint64_t a, uint64_t b)
{
    b += KEY_OFFSET;
    struct TableSlot *slot = table->room ? probe(table, a, b) : NULL;
    if (slot && (slot->a || slot->b))
        return &slot->value;
    if (!slot || table->used * 2 >= table->room) {
        grow(table);
        slot = probe(table, a, b);
    }
    *slot = (struct TableSlot){a, b, NULL};
    table->used++;
    return &slot->value;
}

void table_free(Table *table, void (*free_value)(void *))
{
    for (size_t i = 0; free_value && i < table->room; i++)
        if (table->slots[i].value)
            free_value(table->slots[i].value);
    free(table->slots);
    *table = (Table){0};
}
