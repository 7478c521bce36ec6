// The calls that -fsanitize=thread puts around the program's functions, loads and stores.
#include "sim/runtime/host/hooks.h"
#include "sim/runtime/debug_info.h"

#include "sim/runtime/host/process.h"
#include "sim/runtime/scheduler.h"
#include "sim/runtime/stack.h"

EXPORT void __tsan_init(void)
{
    process_start();
    debug_info_add_object(CALLER);
}

void warpbook_sim_enter(void *return_address, uintptr_t caller)
{
    process_start();
    push_frame(return_address);
    scheduler_charge(0, caller);
}

void warpbook_sim_access(uintptr_t address, size_t size, HostAccessKind kind, uintptr_t caller)
{
    Allocation *allocation =
        kind == HOST_WRITE && hot.steps_left >= 0 ? shortcut_to(address, size, true) : NULL;
    if (allocation)
        memory_define(allocation, address - allocation->address, size);
    else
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

static void on_update(const void *pointer, size_t size, HostAccessKind kind, uintptr_t caller)
{
    on_access(pointer, size, HOST_READ, caller);
    on_access(pointer, size, kind, caller);
}

#define HOOKS_FOR(size)                                                                                      \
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
