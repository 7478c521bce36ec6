// The calls that -fsanitize=thread puts around the program's functions, loads and stores.
#include "sim/runtime/host/access.h"
#include "sim/runtime/scheduler.h"
#include "sim/runtime/stack.h"

Hot hot;

EXPORT void __tsan_init(void)
{
    // The library's own constructor has run by now.
}

EXPORT void __tsan_func_entry(void *return_address)
{
    if (LIKELY(hot.depth < MAX_FRAMES))
        hot.frames[hot.depth] = (Frame){(uintptr_t)return_address, NO_SITE};
    hot.depth++;
    if (UNLIKELY(--hot.steps_left < 0))
        scheduler_charge(0, CALLER);
}

EXPORT void __tsan_func_exit(void)
{
    hot.depth--;
}

static inline void on_access(const void *pointer, size_t size, AccessKind kind, uintptr_t caller)
{
    uintptr_t address = (uintptr_t)pointer;
    uint8_t ignored = kind == ACCESS_WRITE ? WATCH_DOWNLOAD_READ : WATCH_DOWNLOAD_WRITE;
    hot.trail += address;
    if (UNLIKELY(--hot.steps_left < 0 || ((watch_bits(address) | hot.always) & ~ignored)))
        host_access(address, size, kind, caller);
}

static void on_volatile(const void *pointer, size_t size, AtomicKind kind, uintptr_t caller)
{
    uintptr_t address = (uintptr_t)pointer;
    hot.trail += address;
    scheduler_charge(1, caller);
    if (kind == ATOMIC_LOAD)
        scheduler_watch_spin(address, caller);
    else
        scheduler_note_progress();
    host_strong_access(address, size, kind, ORDER_VOLATILE, caller);
}

#define HOOK(name, handler, size, kind)                                                                      \
    EXPORT void __tsan_##name##size(void *address)                                                           \
    {                                                                                                        \
        handler(address, size, kind, CALLER);                                                                \
    }

#define HOOKS_FOR(size)                                                                                      \
    HOOK(read, on_access, size, ACCESS_READ)                                                                 \
    HOOK(write, on_access, size, ACCESS_WRITE)                                                               \
    HOOK(unaligned_read, on_access, size, ACCESS_READ)                                                       \
    HOOK(unaligned_write, on_access, size, ACCESS_WRITE)                                                     \
    HOOK(volatile_read, on_volatile, size, ATOMIC_LOAD)                                                      \
    HOOK(volatile_write, on_volatile, size, ATOMIC_STORE)

HOOKS_FOR(1)
HOOKS_FOR(2)
HOOKS_FOR(4)
HOOKS_FOR(8)
HOOKS_FOR(16)

EXPORT void __tsan_read_range(void *address, size_t size)
{
    hot.trail += (uintptr_t)address;
    hot.steps_left--;
    host_access((uintptr_t)address, size, ACCESS_MOVE, CALLER);
}

EXPORT void __tsan_write_range(void *address, size_t size)
{
    hot.trail += (uintptr_t)address;
    hot.steps_left--;
    host_access((uintptr_t)address, size, ACCESS_WRITE, CALLER);
}

// A destructor stores the table that is already there, which races with nothing.
EXPORT void __tsan_vptr_update(void **slot, void *table)
{
    if (*slot != table || (watch_bits((uintptr_t)slot) & WATCH_VISIBLE))
        on_access((void *)slot, sizeof *slot, ACCESS_WRITE, CALLER);
}
