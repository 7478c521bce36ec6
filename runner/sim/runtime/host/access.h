// Checks the host's loads and stores.
#pragma once
#include "sim/check/agent.h"
#include "sim/model/memory.h"

typedef enum {
    HOST_READ, // of a value that the program goes on to use
    HOST_MOVE, // a read of bytes that may rightly hold padding
    HOST_WRITE,
} HostAccessKind;

// Call these just before the access is made.
void host_access(uintptr_t address, size_t size, HostAccessKind kind, uintptr_t caller);
void host_strong_access(uintptr_t address, size_t size, AtomicKind kind, Order order, uintptr_t caller);

// Checks and makes a memmove, which carries undefined values along.
void host_move(void *to, const void *from, size_t size, uintptr_t caller);
