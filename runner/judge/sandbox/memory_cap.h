// One cap on the memory of all the processes that work on a verdict, however many run together.
//
// Only a process that exceeds the cap alone has run out of memory. If several exceed it together, the later
// ones are stopped and then run again one at a time, so a verdict does not depend on the number of cores.
#pragma once
#include <gio/gio.h>
#include <stdbool.h>

enum { DEFAULT_MEMORY_CAP_MB = 3072 };

typedef struct MemoryCap MemoryCap;

MemoryCap *memory_cap_new(gint64 megabytes);
void memory_cap_free(MemoryCap *cap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MemoryCap, memory_cap_free)
gint64 memory_cap_megabytes(const MemoryCap *cap);

typedef enum {
    MEMORY_FITS,
    MEMORY_CROWDED,  // it fits alone, but not beside the processes that started before it
    MEMORY_EXCEEDED, // it does not fit alone
} MemoryState;

// What one running process, with its descendants, counts against the cap.
typedef struct {
    gint64 kilobytes;
} MemoryUse;

// Call before the process starts. Once processes have been crowded, this waits until no other is running, or
// until it is cancelled.
void memory_cap_enter(MemoryCap *cap, MemoryUse *use, GCancellable *cancellable);
MemoryState memory_cap_update(MemoryCap *cap, MemoryUse *use, gint64 kilobytes);
void memory_cap_leave(MemoryCap *cap, MemoryUse *use);

// Whether any process has exceeded the cap alone.
bool memory_cap_was_exceeded(MemoryCap *cap);

// The memory, resident or swapped out, of a process and its descendants.
gint64 memory_kilobytes_of(GPid process);
