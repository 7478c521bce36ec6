// C++ atomics. Only one thread runs at a time, so plain loads and stores carry them out.
#include "sim/runtime/host/access.h"
#include "sim/runtime/host/cas_seeds.h"
#include "sim/runtime/scheduler.h"
#include "sim/runtime/stack.h"
#include "sim/schedule/schedule.h"

static Order order_of(int memory_order, AtomicKind kind)
{
    switch (memory_order & 0x7fff) { // the upper bits are hints for lock elision
    case __ATOMIC_RELAXED:
        return ORDER_RELAXED;
    case __ATOMIC_CONSUME:
    case __ATOMIC_ACQUIRE:
        return ORDER_ACQUIRE;
    case __ATOMIC_RELEASE:
        return ORDER_RELEASE;
    default:
        return kind == ATOMIC_LOAD ? ORDER_ACQUIRE : kind == ATOMIC_STORE ? ORDER_RELEASE : ORDER_ACQ_REL;
    }
}

// Lets others run, before the operation looks at memory.
static void approach(const volatile void *address, bool may_be_polling, uintptr_t caller)
{
    hot.trail += (uintptr_t)address;
    scheduler_charge(1, caller);
    if (may_be_polling)
        scheduler_watch_spin((uintptr_t)address, caller);
    if (host_is_concurrent && schedule_ask(CHOICE_YIELD_ATOMIC, false))
        scheduler_offer_turn();
}

static void record(const volatile void *address, size_t size, AtomicKind kind, int memory_order, bool changes,
                   uintptr_t caller)
{
    host_strong_access((uintptr_t)address, size, kind, order_of(memory_order, kind), caller);
    if (changes)
        scheduler_note_progress();
}

#define UPDATE(bits, Type, name, result)                                                                     \
    EXPORT Type __tsan_atomic##bits##_##name(volatile Type *address, Type value, int order)                  \
    {                                                                                                        \
        Type old = *address;                                                                                 \
        approach(address, (Type)(result) == old, CALLER);                                                    \
        old = *address;                                                                                      \
        record(address, sizeof old, ATOMIC_UPDATE, order, (Type)(result) != old, CALLER);                    \
        *address = (Type)(result);                                                                           \
        return old;                                                                                          \
    }

// GCC calls the strong and weak forms, and clang the one that gives the old value.
#define COMPARE_EXCHANGE(bits, Type)                                                                         \
    static Type compare_exchange##bits(volatile Type *address, Type expected, Type value, int order,         \
                                       int failure_order, uintptr_t caller)                                  \
    {                                                                                                        \
        seeds_note_compare_and_swap((uintptr_t)address, (uint64_t)expected);                                 \
        approach(address, *address != expected, caller);                                                     \
        Type old = *address;                                                                                 \
        if (old != expected) {                                                                               \
            record(address, sizeof value, ATOMIC_LOAD, failure_order, false, caller);                        \
            return old;                                                                                      \
        }                                                                                                    \
        record(address, sizeof value, ATOMIC_UPDATE, order, old != value, caller);                           \
        *address = value;                                                                                    \
        return old;                                                                                          \
    }                                                                                                        \
    EXPORT Type __tsan_atomic##bits##_compare_exchange_val(volatile Type *address, Type expected,            \
                                                           Type value, int order, int failure_order)         \
    {                                                                                                        \
        return compare_exchange##bits(address, expected, value, order, failure_order, CALLER);               \
    }                                                                                                        \
    EXPORT int __tsan_atomic##bits##_compare_exchange_strong(volatile Type *address, Type *expected,         \
                                                             Type value, int order, int failure_order)       \
    {                                                                                                        \
        Type wanted = *expected;                                                                             \
        Type old = compare_exchange##bits(address, wanted, value, order, failure_order, CALLER);             \
        if (old != wanted)                                                                                   \
            *expected = old;                                                                                 \
        return old == wanted;                                                                                \
    }                                                                                                        \
    SAME_AS(__tsan_atomic##bits##_compare_exchange_weak, __tsan_atomic##bits##_compare_exchange_strong);

#define ATOMICS_FOR(bits, Type)                                                                              \
    EXPORT Type __tsan_atomic##bits##_load(const volatile Type *address, int order)                          \
    {                                                                                                        \
        approach(address, true, CALLER);                                                                     \
        record(address, sizeof(Type), ATOMIC_LOAD, order, false, CALLER);                                    \
        return *address;                                                                                     \
    }                                                                                                        \
    EXPORT void __tsan_atomic##bits##_store(volatile Type *address, Type value, int order)                   \
    {                                                                                                        \
        approach(address, false, CALLER);                                                                    \
        record(address, sizeof value, ATOMIC_STORE, order, *address != value, CALLER);                       \
        *address = value;                                                                                    \
    }                                                                                                        \
    UPDATE(bits, Type, exchange, value)                                                                      \
    UPDATE(bits, Type, fetch_add, old + value)                                                               \
    UPDATE(bits, Type, fetch_sub, old - value)                                                               \
    UPDATE(bits, Type, fetch_and, (old & value))                                                             \
    UPDATE(bits, Type, fetch_or, old | value)                                                                \
    UPDATE(bits, Type, fetch_xor, old ^ value)                                                               \
    UPDATE(bits, Type, fetch_nand, ~(old & value))                                                           \
    COMPARE_EXCHANGE(bits, Type)

ATOMICS_FOR(8, uint8_t)
ATOMICS_FOR(16, uint16_t)
ATOMICS_FOR(32, uint32_t)
ATOMICS_FOR(64, uint64_t)
ATOMICS_FOR(128, __uint128_t)

EXPORT void __tsan_atomic_thread_fence(int memory_order)
{
    Order order = order_of(memory_order, ATOMIC_UPDATE);
    if (order != ORDER_RELAXED)
        agent_fence(running->agent, order);
}

EXPORT void __tsan_atomic_signal_fence(int memory_order)
{
    (void)memory_order; // it orders nothing between threads
}
