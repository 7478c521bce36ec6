#include "sim/runtime/host/host_heap.h"

#include "sim/report/findings.h"
#include "sim/runtime/cuda/api.h"

#include <dlfcn.h>
#include <stdlib.h>

// A program with this many blocks is building lists or trees, whose nodes are not worth the room.
enum { MANY_BLOCKS = 1 << 16, LARGEST_NODE = 256 };

static Table sizes;

static void *remember(void *block, size_t size)
{
    if (block && this_thread && (sizes.used < MANY_BLOCKS || size > LARGEST_NODE))
        *table_slot(&sizes, (uintptr_t)block, 0) = (void *)size;
    return block;
}

void host_heap_forget(uintptr_t block)
{
    if (table_get(&sizes, block, 0))
        *table_slot(&sizes, block, 0) = NULL;
}

void host_heap_check(const void *start, size_t size, bool writes)
{
    size_t room = (size_t)table_get(&sizes, (uintptr_t)start, 0);
    if (!room || size <= room)
        return;
    const char *verb = writes ? "writes" : "reads";
    Finding *finding = finding_open("out-of-bounds", SEVERITY_ERROR, call_site(), NO_SITE);
    if (finding) {
        finding_say(finding, "message", "%s %s %zu bytes of a host buffer that has only %zu.",
                    running->call.name, verb, size, room);
        finding_label(finding, call_site(), "%s past the end", verb);
        finding_set_hazard(finding);
    }
    if (writes)
        report_and_stop();
}

EXPORT void *__wrap_malloc(size_t size)
{
    return remember(malloc(size), size);
}

EXPORT void *__wrap_calloc(size_t count, size_t size)
{
    return remember(calloc(count, size), count * size);
}

// operator new and new[]. The program may have its own, whose blocks need not come back through free.
#define WRAP_NEW(name)                                                                                       \
    EXPORT void *__wrap_##name(size_t size)                                                                  \
    {                                                                                                        \
        static void *(*library)(size_t), *(*chosen)(size_t);                                                 \
        if (!chosen)                                                                                         \
            chosen = (void *(*)(size_t))dlsym(RTLD_DEFAULT, #name);                                          \
        return chosen == FIND_HIDDEN(library, #name) ? remember(chosen(size), size) : chosen(size);          \
    }

WRAP_NEW(_Znwm)
WRAP_NEW(_Znam)
