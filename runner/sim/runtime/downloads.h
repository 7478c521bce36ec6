// Follows what copies bring into pageable host memory: which bytes are undefined, and which a kernel made.
#pragma once
#include "sim/model/memory.h"

// Whether a scalar with these defined bits counts as undefined. A small struct looks the same to us, and may
// have padding or unset members, so the test leans towards silence.
bool scalar_is_undefined(const uint8_t *defined, size_t size);

// Undefined bytes in host memory hold this. One that holds anything else was written by code that we cannot
// see.
enum { POISON = 0xa5 };

// A snapshot is an Allocation at no address: bytes in transit, with their defined bits and origins.
// `owner` is the allocation that they came from, if any, and `parameter_offset` their place in it.
Allocation *snapshot_new(size_t size); // all defined
Allocation *snapshot_of_allocation(Allocation *from, size_t offset, size_t size);
Allocation *snapshot_of_pageable(const void *from, size_t size);
void snapshot_free(Allocation *snapshot);
void snapshot_report_undefined(const Allocation *snapshot, size_t offset, SiteId site, const char *use);

// Gives whether there was anything to poison.
bool poison_undefined(Allocation *memory, size_t offset, size_t size);

// Part of the snapshot, or of an allocation, has just been stored at `to`.
void downloads_follow(void *to, const Allocation *snapshot, size_t offset, size_t size);

// Gives part of the snapshot what is known about the bytes at `from`.
void downloads_annotate(Allocation *snapshot, size_t offset, const void *from, size_t size);

bool downloads_overlap(uintptr_t address, size_t size);
void downloads_overwrite(uintptr_t address, size_t size);
void downloads_check_read(uintptr_t address, size_t size, uintptr_t caller);
