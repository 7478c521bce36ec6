// Checks the host's loads and stores.
#pragma once
#include "sim/check/agent.h"
#include "sim/model/memory.h"

typedef enum {
    ACCESS_READ, // of a value that the program goes on to use
    ACCESS_MOVE, // a read of bytes that may rightly hold padding
    ACCESS_WRITE,
} AccessKind;

// Call these just before the access is made.
void host_access(uintptr_t address, size_t size, AccessKind kind, uintptr_t caller);
void host_strong_access(uintptr_t address, size_t size, AtomicKind kind, Order order, uintptr_t caller);

// Checks and makes a memmove, which carries undefined values along.
void host_move(void *to, const void *from, size_t size, uintptr_t caller);

// Whether a scalar with these defined bits counts as undefined. A small struct looks the same to us, and may
// have padding or unset members, so the test leans towards silence.
bool scalar_is_undefined(const uint8_t *defined, size_t size);

// Undefined bytes in host memory hold this. One that holds anything else was written by code that we cannot
// see.
enum { POISON = 0xa5 };
