// Memory and text for the simulator. Allocation never returns NULL: running out ends the run with a finding.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LIKELY(x) __builtin_expect(!!(x), 1)
#define UNLIKELY(x) __builtin_expect(!!(x), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// For loops over a warp's lanes: the loader picks the widest vectors that the processor has.
#ifdef __x86_64__
#define WIDE_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDE_VECTORS
#endif

#define EACH_LANE(lane, mask)                                                                                \
    for (uint32_t lane##s_left = (mask), lane; lane##s_left && (lane = __builtin_ctz(lane##s_left), 1);      \
         lane##s_left &= lane##s_left - 1)

// The handler ends the run with a finding. Without one, the process aborts.
typedef void LimitHandler(const char *message, bool is_memory);
void sim_set_limit_handler(LimitHandler *handler);
_Noreturn void sim_stop_at_limit(const char *message, bool is_memory);

void *sim_zeroed(size_t size);
void *sim_aligned(size_t size); // for Rows; not cleared
void *sim_resize(void *memory, size_t size);
char *sim_format(const char *format, ...) PRINTF_LIKE(1);

// A growing array. LIST_ADD appends a zeroed item and gives its address.
#define LIST(Type)                                                                                           \
    struct {                                                                                                 \
        Type *items;                                                                                         \
        size_t count, room;                                                                                  \
    }
#define LIST_ADD(list)                                                                                       \
    ((list).items = list_extend((list).items, (list).count, &(list).room, sizeof *(list).items),             \
     &(list).items[(list).count++])
void *list_extend(void *items, size_t count, size_t *room, size_t item_size);

// A hash table from a pair of integers to a pointer. A zeroed Table is empty; NULL stands for absent.
typedef struct {
    struct TableSlot {
        uint64_t a, b;
        void *value;
    } * slots;
    size_t used, room;
} Table;

void *table_get(const Table *table, uint64_t a, uint64_t b);
void **table_slot(Table *table, uint64_t a, uint64_t b); // valid until the next call that adds a key
void table_free(Table *table, void (*free_value)(void *));

static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}
