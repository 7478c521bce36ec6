#include "sim/runtime/heap.h"

#include "sim/runtime/signals.h"
#include "sim/runtime/stack.h"

#include <dlfcn.h>
#include <stdlib.h>

// A program with this many blocks is building lists or trees, whose nodes are not worth the room.
enum { MANY_BLOCKS = 1 << 16, LARGEST_NODE = 256 };

static Table sizes;

// A size that no machine has comes of a bug, such as a negative count. Any other failure comes of our limit.
static size_t note_request(size_t size)
{
    if (this_thread)
        this_thread->asked_for_absurd_size = size >> 40;
    return size;
}

static void *remember(void *block, size_t size, uintptr_t caller)
{
    if (!block && size && this_thread && !this_thread->asked_for_absurd_size)
        stop_out_of_memory(stack_site(caller));
    if (block && this_thread && (sizes.used < MANY_BLOCKS || size > LARGEST_NODE))
        *table_slot(&sizes, (uintptr_t)block, 0) = (void *)size;
    return block;
}

void heap_forget(uintptr_t block)
{
    if (table_get(&sizes, block, 0))
        *table_slot(&sizes, block, 0) = NULL;
}

size_t heap_block_size(uintptr_t block)
{
    return (size_t)table_get(&sizes, block, 0);
}

EXPORT void *__wrap_malloc(size_t size)
{
    return remember(malloc(note_request(size)), size, CALLER);
}

EXPORT void *__wrap_calloc(size_t count, size_t size)
{
    size_t total = 0;
    note_request(__builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total);
    return remember(calloc(count, size), total, CALLER);
}

// operator new and new[]. The program may have its own, whose blocks need not come back through free.
#define WRAP_NEW(name)                                                                                       \
    EXPORT void *__wrap_##name(size_t size)                                                                  \
    {                                                                                                        \
        static void *(*library)(size_t), *(*chosen)(size_t);                                                 \
        if (!chosen)                                                                                         \
            chosen = (void *(*)(size_t))dlsym(RTLD_DEFAULT, #name);                                          \
        void *block = chosen(note_request(size));                                                            \
        return chosen == FIND_HIDDEN(library, #name) ? remember(block, size, CALLER) : block;                \
    }

WRAP_NEW(_Znwm)
WRAP_NEW(_Znam)
