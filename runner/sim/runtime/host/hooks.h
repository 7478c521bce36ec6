// The quick part of the hooks, and the library's two calls for all that it cannot settle.
#pragma once
#include "sim/runtime/host/access.h"
#include "sim/runtime/host/alone.h"

EXPORT void warpbook_sim_access(uintptr_t address, size_t size, HostAccessKind kind, uintptr_t caller);
EXPORT void warpbook_sim_enter(void *return_address, uintptr_t caller);

ALWAYS_INLINE void push_frame(void *return_address)
{
    if (LIKELY(hot.depth < MAX_FRAMES))
        hot.frames[hot.depth] = (HostFrame){(uintptr_t)return_address, NO_SITE};
    hot.depth++;
}

ALWAYS_INLINE void on_access(const void *pointer, size_t size, HostAccessKind kind, uintptr_t caller)
{
    uintptr_t address = (uintptr_t)pointer;
    uint8_t ignored = kind == HOST_WRITE ? WATCH_DOWNLOAD_READ : WATCH_DOWNLOAD_WRITE;
    uint8_t watched = (watch_bits(address) | hot.always) & ~ignored;
    hot.trail += address;
    if (LIKELY(--hot.steps_left >= 0 && !watched))
        return;
    if (hot.steps_left >= 0 && hot.shortcuts.is_on &&
        (watched == WATCH_PAGEABLE || (kind == HOST_READ && shortcut_read(address, size))))
        return;
    warpbook_sim_access(address, size, kind, caller);
}

#define HOOK(name, handler, size, kind)                                                                      \
    EXPORT void __tsan_##name##size(void *address)                                                           \
    {                                                                                                        \
        handler(address, size, kind, CALLER);                                                                \
    }
