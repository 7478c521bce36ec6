// The calls that -fsanitize=thread puts around the program's functions, loads and stores.
#include "sim/runtime/host/access.h"
#include "sim/runtime/host/alone.h"
#include "sim/runtime/host/process.h"
#include "sim/runtime/scheduler.h"
#include "sim/runtime/stack.h"

EXPORT void __tsan_init(void)
{
    process_start();
}

static inline void push_frame(void *return_address)
{
    if (LIKELY(hot.depth < MAX_FRAMES))
        hot.frames[hot.depth] = (HostFrame){(uintptr_t)return_address, NO_SITE};
    hot.depth++;
}

// No steps are left at first, so the first of all instrumented functions comes here too.
static __attribute__((noinline)) void enter_at_end_of_slice(void *return_address, uintptr_t caller)
{
    process_start();
    push_frame(return_address);
    scheduler_charge(0, caller);
}

EXPORT void __tsan_func_entry(void *return_address)
{
    if (UNLIKELY(--hot.steps_left < 0))
        enter_at_end_of_slice(return_address, CALLER);
    else
        push_frame(return_address);
}

EXPORT void __tsan_func_exit(void)
{
    hot.depth--;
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
        (watched == WATCH_PAGEABLE || shortcut_access(address, size, kind == HOST_WRITE)))
        return;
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

ALWAYS_INLINE void on_update(const void *pointer, size_t size, HostAccessKind kind, uintptr_t caller)
{
    on_access(pointer, size, HOST_READ, caller);
    on_access(pointer, size, kind, caller);
}

#define HOOK(name, handler, size, kind)                                                                      \
    EXPORT void __tsan_##name##size(void *address)                                                           \
    {                                                                                                        \
        handler(address, size, kind, CALLER);                                                                \
    }

#define HOOKS_FOR(size)                                                                                      \
    HOOK(read, on_access, size, HOST_READ)                                                                   \
    HOOK(write, on_access, size, HOST_WRITE)                                                                 \
    HOOK(unaligned_read, on_access, size, HOST_READ)                                                         \
    HOOK(unaligned_write, on_access, size, HOST_WRITE)                                                       \
    HOOK(read_write, on_update, size, HOST_WRITE)                                                            \
    HOOK(unaligned_read_write, on_update, size, HOST_WRITE)                                                  \
    HOOK(unaligned_volatile_read, on_access, size, HOST_READ)                                                \
    HOOK(unaligned_volatile_write, on_access, size, HOST_WRITE)                                              \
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
    host_access((uintptr_t)address, size, HOST_MOVE, CALLER);
}

EXPORT void __tsan_write_range(void *address, size_t size)
{
    hot.trail += (uintptr_t)address;
    hot.steps_left--;
    host_access((uintptr_t)address, size, HOST_WRITE, CALLER);
}

// A destructor stores the table that is already there, which races with nothing.
EXPORT void __tsan_vptr_update(void **slot, void *table)
{
    if (*slot != table || (watch_bits((uintptr_t)slot) & WATCH_VISIBLE))
        on_access((void *)slot, sizeof *slot, HOST_WRITE, CALLER);
}

EXPORT void __tsan_vptr_read(void **slot)
{
    on_access((void *)slot, sizeof *slot, HOST_READ, CALLER);
}

// Libraries call these to tell ThreadSanitizer what to ignore or to assume. They order nothing in a real run,
// so they change nothing here.
#define ANNOTATION(name)                                                                                     \
    EXPORT void __tsan_##name(void)                                                                          \
    {                                                                                                        \
    }

ANNOTATION(acquire)
ANNOTATION(release)
ANNOTATION(ignore_thread_begin)
ANNOTATION(ignore_thread_end)
ANNOTATION(mutex_create)
ANNOTATION(mutex_destroy)
ANNOTATION(mutex_pre_lock)
ANNOTATION(mutex_post_lock)
ANNOTATION(mutex_pre_unlock)
ANNOTATION(mutex_post_unlock)
ANNOTATION(mutex_pre_signal)
ANNOTATION(mutex_post_signal)
ANNOTATION(mutex_pre_divert)
ANNOTATION(mutex_post_divert)
