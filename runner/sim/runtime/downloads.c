#include "sim/runtime/downloads.h"

#include "sim/report/findings.h"
#include "sim/report/undefined_use.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/stack.h"
#include "sim/runtime/tasks.h"

#include <stdlib.h>
#include <string.h>

enum { SMALL_DOWNLOAD_BYTES = 1 << 12 };

// A stretch of pageable memory. Its `bytes` are the program's own.
typedef struct {
    Allocation memory;
    bool has_undefined;
} Download;

static LIST(Download) downloads; // by address, and apart from each other

bool scalar_is_undefined(const uint8_t *defined, size_t size)
{
    if (size > sizeof(uint64_t))
        return false;
    if (size > sizeof(uint32_t))
        return scalar_is_undefined(defined, 4) && scalar_is_undefined(defined + 4, size - 4);
    if (!(defined[0] & 1))
        return true; // padding never comes first
    return size > 1 && defined[0] != UINT8_MAX && !memchr(defined, UINT8_MAX, size);
}

static size_t origin_bytes(uintptr_t address, size_t size)
{
    return (address % 4 + size + 3) / 4 * sizeof(Origin);
}

static void give_metadata(Allocation *memory)
{
    memory->kind = MEMORY_PAGEABLE;
    memory->defined = memset(sim_resize(NULL, memory->size + 1), UINT8_MAX, memory->size);
    memory->origins = sim_zeroed(origin_bytes(memory->address, memory->size) + sizeof(Origin));
}

Allocation *snapshot_new(size_t size)
{
    Allocation *snapshot = sim_zeroed(sizeof *snapshot);
    snapshot->size = size;
    snapshot->bytes = sim_resize(NULL, size + 1);
    give_metadata(snapshot);
    return snapshot;
}

void snapshot_free(Allocation *snapshot)
{
    if (!snapshot)
        return;
    free(snapshot->bytes);
    free(snapshot->defined);
    free(snapshot->origins);
    free(snapshot);
}

Allocation *snapshot_of_allocation(Allocation *from, size_t offset, size_t size)
{
    Allocation *snapshot = snapshot_new(size);
    allocation_notice_unseen_writes(from, offset, size);
    memory_copy(snapshot, 0, from, offset, size);
    snapshot->owner = from;
    snapshot->parameter_offset = offset;
    return snapshot;
}

Allocation *snapshot_of_pageable(const void *from, size_t size)
{
    Allocation *snapshot = snapshot_new(size);
    memcpy(snapshot->bytes, from, size);
    downloads_annotate(snapshot, 0, from, size);
    return snapshot;
}

static uintptr_t end_of(const Download *download)
{
    return download->memory.address + download->memory.size;
}

// The index of the first download that ends after the address.
static size_t first_after(uintptr_t address)
{
    size_t low = 0, high = downloads.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (end_of(&downloads.items[middle]) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The part of a range that one download holds.
typedef struct {
    Download *download;
    size_t offset, size; // in the download
    size_t skipped;      // bytes of the range before it
} DownloadPart;

static bool overlap_at(size_t index, uintptr_t address, size_t size, DownloadPart *overlap)
{
    if (index >= downloads.count || downloads.items[index].memory.address >= address + size)
        return false;
    Download *download = &downloads.items[index];
    uintptr_t first = address > download->memory.address ? address : download->memory.address;
    uintptr_t end = address + size < end_of(download) ? address + size : end_of(download);
    *overlap = (DownloadPart){download, first - download->memory.address, end - first, first - address};
    return true;
}

bool downloads_overlap(uintptr_t address, size_t size)
{
    DownloadPart overlap;
    return overlap_at(first_after(address), address, size, &overlap);
}

static void drop(size_t index)
{
    Download *download = &downloads.items[index];
    free(download->memory.defined);
    free(download->memory.origins);
    memmove(download, download + 1, (--downloads.count - index) * sizeof *download);
}

void downloads_overwrite(uintptr_t address, size_t size)
{
    DownloadPart part;
    for (size_t i = first_after(address); overlap_at(i, address, size, &part);) {
        if (part.size == part.download->memory.size) {
            drop(i);
            continue;
        }
        memory_define(&part.download->memory, part.offset, part.size);
        i++;
    }
}

static bool all_defined(const uint8_t *defined, size_t size)
{
    return size == 0 || (defined[0] == UINT8_MAX && memcmp(defined, defined + 1, size - 1) == 0);
}

static bool any_origin(const Allocation *memory, size_t offset, size_t size)
{
    for (const Origin *at = allocation_origin(memory, offset);
         at <= allocation_origin(memory, offset + size - 1); at++)
        if (*at != NO_SITE)
            return true;
    return false;
}

bool poison_undefined(Allocation *memory, size_t offset, size_t size)
{
    if (all_defined(memory->defined + offset, size))
        return false;
    for (size_t i = offset; i < offset + size; i++)
        memory->bytes[i] =
            (uint8_t)((memory->bytes[i] & memory->defined[i]) | (POISON & ~memory->defined[i]));
    return true;
}

// Defines the words whose poison is gone.
static void notice_unseen_writes(Download *download, size_t offset, size_t size)
{
    Allocation *memory = &download->memory;
    for (size_t i = offset; download->has_undefined && i < offset + size; i++) {
        if (!((memory->bytes[i] ^ POISON) & ~memory->defined[i] & UINT8_MAX))
            continue;
        size_t in_word = (memory->address + i) % 4, first = i < in_word ? 0 : i - in_word;
        size_t end = i + 4 - in_word < memory->size ? i + 4 - in_word : memory->size;
        memory_define(memory, first, end - first);
    }
}

static Download *insert(void *at, size_t size)
{
    size_t index = first_after((uintptr_t)at);
    LIST_ADD(downloads);
    Download *download = &downloads.items[index];
    memmove(download + 1, download, (downloads.count - 1 - index) * sizeof *download);
    *download = (Download){.memory = {.address = (uintptr_t)at, .size = size, .bytes = at}};
    give_metadata(&download->memory);
    return download;
}

static void fill(Download *download, size_t at, const Allocation *snapshot, size_t offset, size_t size)
{
    memory_copy(&download->memory, at, snapshot, offset, size);
    bool is_source = snapshot->kind != MEMORY_PAGEABLE;
    download->memory.owner = is_source ? (void *)snapshot : snapshot->owner;
    download->memory.parameter_offset = (is_source ? 0 : snapshot->parameter_offset) + offset - at;
    download->has_undefined |= poison_undefined(&download->memory, at, size);
    watch_pages(download->memory.address + at, size,
                WATCH_DOWNLOAD_WRITE | (download->has_undefined ? WATCH_DOWNLOAD_READ : 0));
}

void downloads_follow(void *to, const Allocation *snapshot, size_t offset, size_t size)
{
    uintptr_t address = (uintptr_t)to;
    downloads_overwrite(address, size);
    // Only an exercise asks which words a kernel made, and following that costs twice the download's size.
    bool needs_origins = settings.has_driver || size <= SMALL_DOWNLOAD_BYTES;
    if (all_defined(snapshot->defined + offset, size) &&
        !(needs_origins && any_origin(snapshot, offset, size)))
        return;
    for (size_t done = 0; done < size;) {
        DownloadPart part;
        bool overlaps = overlap_at(first_after(address + done), address + done, size - done, &part);
        if (!overlaps || part.skipped > 0) {
            size_t gap = overlaps ? part.skipped : size - done;
            part = (DownloadPart){.download = insert((uint8_t *)to + done, gap), .size = gap};
        }
        fill(part.download, part.offset, snapshot, offset + done, part.size);
        done += part.size;
    }
}

void downloads_annotate(Allocation *snapshot, size_t offset, const void *from, size_t size)
{
    DownloadPart part;
    for (size_t i = first_after((uintptr_t)from); overlap_at(i, (uintptr_t)from, size, &part); i++) {
        const Allocation *memory = &part.download->memory;
        notice_unseen_writes(part.download, part.offset, part.size);
        memory_copy(snapshot, offset + part.skipped, memory, part.offset, part.size);
        snapshot->owner = memory->owner;
        snapshot->parameter_offset = memory->parameter_offset + part.offset - part.skipped - offset;
    }
}

void downloads_check_read(uintptr_t address, size_t size, uintptr_t caller)
{
    DownloadPart part;
    if (device_error || !overlap_at(first_after(address), address, size, &part))
        return;
    Download *download = part.download;
    const Allocation *memory = &download->memory;
    if (part.size != size || !scalar_is_undefined(memory->defined + part.offset, size))
        return;
    notice_unseen_writes(download, part.offset, size);
    if (scalar_is_undefined(memory->defined + part.offset, size))
        snapshot_report_undefined(memory, part.offset, stack_site(caller), "the host reads it");
}

void snapshot_report_undefined(const Allocation *snapshot, size_t offset, SiteId site, const char *use)
{
    const Allocation *source = snapshot->owner;
    size_t source_offset = snapshot->parameter_offset + offset;
    bool is_known = source && source_offset < source->size;
    undefined_report_use(*allocation_origin(snapshot, offset), site, use, is_known ? source : NULL,
                         is_known ? source_offset : 0);
}
