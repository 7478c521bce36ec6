// The memory that the checker follows: its bytes, which of them have a value, and their access history.
#pragma once
#include "sim/model/sites.h"
#include "sim/ptx/ptx.h"

#include <string.h>

typedef enum {
    MEMORY_DEVICE,   // cudaMalloc and its kin, __device__ variables
    MEMORY_CONSTANT, // __constant__ variables
    MEMORY_HEAP,     // malloc and new in a kernel
    MEMORY_SHARED,   // one block's copy of a variable
    MEMORY_PINNED,   // mapped and registered too
    MEMORY_MANAGED,
    MEMORY_PAGEABLE, // ordinary host memory that the runtime chose to follow; kernels cannot reach it
} MemoryKind;

// Device addresses lie here. Nothing is mapped at them and none is handed out twice.
#define DEVICE_ADDRESS_FIRST UINT64_C(0x300000000000)
#define DEVICE_ADDRESS_END UINT64_C(0x400000000000)

// Of a word with undefined bits: the load or shuffle that first produced them, or NO_SITE if it was never
// written. Of a defined word: ORIGIN_KERNEL if a kernel stored it.
typedef uint32_t Origin;
#define ORIGIN_KERNEL UINT32_MAX

typedef struct Allocation {
    uint64_t address;
    size_t size;
    MemoryKind kind;
    uint8_t *bytes;
    uint8_t *defined; // a bit for each bit of `bytes`, set if it has a value
    Origin *origins;  // one for each aligned word of the address space that it touches: see allocation_origin
    bool freed;       // its three arrays are gone
    SiteId allocated_at, freed_at;
    const PtxVariable *variable;   // if it is one
    const PtxParameter *parameter; // a kernel parameter that last pointed into it, which lends it a name
    size_t parameter_offset;
    struct Shadow *shadow; // the checker's history of accesses, with its way to empty or free that
    void (*forget_history)(struct Allocation *allocation, bool keep_storage);
    size_t copies_in_flight; // asynchronous copies of a running kernel that read or write it
    void *owner;             // the runtime's; of shared memory, its block's CheckedBlock
    const void *last_user;   // the checker's launch that touched it last
    size_t last_use;         // its index among that launch's uses
} Allocation;

// Of at most 8 bytes. Spins ask for a word very often, and a copy of unknown size is a call.
static inline uint64_t allocation_bits(const Allocation *allocation, size_t offset, size_t size)
{
    uint64_t bits = 0;
    if (size == sizeof(uint32_t))
        memcpy(&bits, allocation->bytes + offset, sizeof(uint32_t));
    else
        memcpy(&bits, allocation->bytes + offset, size);
    return bits;
}

static inline Origin *allocation_origin(const Allocation *allocation, size_t offset)
{
    return &allocation->origins[(allocation->address % 4 + offset) / 4];
}

// Device memory with no defined bits. The runtime enforces the memory limit.
Allocation *memory_allocate(MemoryKind kind, size_t size, SiteId site);

// One block's copy of a shared variable. memory_find does not know it, and the next block can use it again.
Allocation *memory_new_shared(const PtxVariable *variable, size_t size);
void memory_reset_shared(Allocation *allocation);

// Follows host memory, which stays the caller's. It replaces any freed allocation that it overlaps.
Allocation *memory_adopt(MemoryKind kind, void *bytes, size_t size, bool defined, SiteId site);

// The Allocation lives on, so that later uses can be told from wild pointers.
void memory_free(Allocation *allocation, SiteId site);

// Frees it and forgets its addresses, which the host may use again.
void memory_forget(Allocation *allocation);

Allocation *memory_find(uint64_t address);    // the one that holds the address, freed or not
Allocation *memory_nearest(uint64_t address); // ... or that the address overshoots; NULL for a wild one

// These move values, undefined bits and origins; they check nothing.
void memory_copy(Allocation *to, size_t to_offset, const Allocation *from, size_t from_offset, size_t size);
void memory_define(Allocation *allocation, size_t offset, size_t size); // after the host wrote `bytes`

bool memory_word_is_undefined(const Allocation *allocation, size_t offset); // in any of its bits

// For messages. `element` is like "tile[3][17]" or "byte 12 of an allocation of 4096 bytes".
void memory_spell_element(const Allocation *allocation, int64_t offset, size_t size, char *text, size_t room);
const char *memory_name(const Allocation *allocation, int64_t offset); // "tile", or NULL
const char *memory_space_name(const Allocation *allocation);
void memory_spell_bits(const Allocation *allocation, size_t offset, size_t size, uint64_t bits, char *text,
                       size_t room);
void memory_spell_value(const Allocation *allocation, size_t offset, size_t size, char *text, size_t room);

// What findings about this allocation have as their subject: all blocks' copies of a variable are one.
const void *memory_subject(const Allocation *allocation);
