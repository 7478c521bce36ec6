// Follows what copies bring into pageable host memory: which bytes are undefined, and which a kernel made.
#pragma once
#include "sim/model/memory.h"

struct Clock;
struct Task;

// A snapshot is an Allocation at no address: bytes in transit, with their defined bits and origins.
// `owner` is the allocation that they came from, if any, and `parameter_offset` their place in it.
Allocation *snapshot_new(size_t size); // all defined
Allocation *snapshot_of_allocation(Allocation *from, size_t offset, size_t size);
Allocation *snapshot_of_pageable(const void *from, size_t size);
void snapshot_free(Allocation *snapshot);
void snapshot_report_undefined(const Allocation *snapshot, size_t offset, SiteId site, const char *use);

// Gives whether there was anything to poison.
bool poison_undefined(Allocation *memory, size_t offset, size_t size);

// Part of the snapshot, or of an allocation, has just been stored at `to`. `unawaited` is the asynchronous
// copy that did it, if one did.
void downloads_follow(void *to, const Allocation *snapshot, size_t offset, size_t size,
                      struct Task *unawaited);

// Gives part of the snapshot what is known about the bytes at `from`.
void downloads_annotate(Allocation *snapshot, size_t offset, const void *from, size_t size);

bool downloads_overlap(uintptr_t address, size_t size);
void downloads_overwrite(uintptr_t address, size_t size);
void downloads_check_read(uintptr_t address, size_t size, bool uses_value, uintptr_t caller);

// Clears what was asynchronous about the downloads that a wait with this clock covers.
void downloads_confirm(const struct Clock *clock);
