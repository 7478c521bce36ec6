#include "sim/runtime/stack.h"

#include "sim/runtime/debug_info.h"

#include <unwind.h>

HookState hot;

static size_t pages_in(uintptr_t address, size_t size)
{
    size_t count = size ? ((address + size - 1) >> WATCH_PAGE_BITS) - (address >> WATCH_PAGE_BITS) + 1 : 0;
    return count < WATCH_PAGES ? count : WATCH_PAGES;
}

uint8_t watch_bits_in(uintptr_t address, size_t size)
{
    uint8_t bits = 0;
    for (size_t i = pages_in(address, size); i-- > 0;)
        bits |= watch_bits(address + (i << WATCH_PAGE_BITS));
    return bits;
}

void watch_pages(uintptr_t address, size_t size, uint8_t bits)
{
    for (size_t i = pages_in(address, size); i-- > 0;)
        hot.watched[((address >> WATCH_PAGE_BITS) + i) % WATCH_PAGES] |= bits;
}

// A recursive call takes the site of its first occurrence; otherwise a quicksort would have no end of paths.
static SiteId frame_site(const HostFrame *frames, unsigned index)
{
    for (unsigned i = 0; i < index; i++)
        if (frames[i].return_address == frames[index].return_address)
            return frames[i].site;
    return site_on_host(index ? frames[index - 1].site : NO_SITE, frames[index].return_address);
}

// Every access to pinned or managed memory asks for its site.
static SiteId recent_site(SiteId parent, uintptr_t caller)
{
    static struct {
        uintptr_t caller;
        SiteId parent, site;
    } recent[256];
    size_t slot = (caller ^ parent) % COUNT_OF(recent);
    if (UNLIKELY(recent[slot].caller != caller || recent[slot].parent != parent ||
                 recent[slot].site == NO_SITE)) {
        recent[slot].caller = caller;
        recent[slot].parent = parent;
        recent[slot].site = site_on_host(parent, caller);
    }
    return recent[slot].site;
}

SiteId stack_site_of(HostThread *thread, uintptr_t caller)
{
    HostFrame *frames = thread->frames;
    unsigned depth = thread == running ? hot.depth : thread->depth;
    if (depth > MAX_FRAMES)
        depth = MAX_FRAMES;
    unsigned known = depth;
    while (known > 0 && frames[known - 1].site == NO_SITE)
        known--;
    for (; known < depth; known++)
        frames[known].site = frame_site(frames, known);
    return recent_site(depth ? frames[depth - 1].site : NO_SITE, caller);
}

SiteId stack_site(uintptr_t caller)
{
    return stack_site_of(running, caller);
}

Owner site_author(SiteId site)
{
    while (site != NO_SITE && site_owner(site) == OWNER_TOOLKIT)
        site = site_caller(site);
    return site_owner(site);
}

typedef struct {
    NativeStack *stack;
    bool is_open; // the last frame's end is the next one's stack pointer
} Unwinding;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data)
{
    Unwinding *unwinding = data;
    NativeStack *stack = unwinding->stack;
    uintptr_t return_address = _Unwind_GetIP(context), stack_pointer = _Unwind_GetCFA(context);
    if (unwinding->is_open)
        stack->frames[stack->count++].end = stack_pointer;
    if (stack->count == COUNT_OF(stack->frames))
        return _URC_END_OF_STACK;
    unwinding->is_open = address_is_in_program(return_address);
    if (unwinding->is_open)
        stack->frames[stack->count] = (NativeFrame){
            .return_address = return_address,
            .function = _Unwind_GetRegionStart(context),
            .start = stack_pointer,
            .frame_pointer = _Unwind_GetGR(context, FRAME_POINTER_REGISTER),
        };
    return _URC_NO_REASON;
}

void stack_unwind(NativeStack *stack)
{
    stack->count = 0;
    _Unwind_Backtrace(add_frame, &(Unwinding){stack, false});
}

const NativeFrame *stack_frame_holding(const NativeStack *stack, uintptr_t address)
{
    for (size_t i = 0; i < stack->count; i++)
        if (address >= stack->frames[i].start && address < stack->frames[i].end)
            return &stack->frames[i];
    return NULL;
}
