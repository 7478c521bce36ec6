// The calls of harness/warpbook_sim.h, for an exercise's driver.
#include "sim/report/findings.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/cuda/modules.h"
#include "sim/runtime/cuda/streams.h"
#include "sim/runtime/debug_info.h"
#include "sim/runtime/downloads.h"
#include "sim/runtime/host/access.h"
#include "sim/runtime/measures.h"
#include "sim/runtime/overlap.h"
#include "sim/runtime/stack.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#pragma GCC visibility push(default)
#include "../../../../harness/warpbook_sim.h"
#pragma GCC visibility pop

static LIST(WarpbookSimKernel) loaded;

static void note_driver(void)
{
    if (host_code == HOST_CODE_USERS)
        host_code = HOST_CODE_MIXED;
}

static PtxModule *read_module(const char *path)
{
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    const char *text = MAP_FAILED;
    if (file >= 0 && fstat(file, &status) == 0)
        text = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (text == MAP_FAILED)
        stop_unsupported(NO_SITE, "device code whose PTX file cannot be read");
    close(file);
    return module_read(text, (size_t)status.st_size);
}

void warpbook_sim_load(const char *ptx_path)
{
    // Only the device code is the user's, so no host line is worth looking up.
    host_code = HOST_CODE_DRIVERS;
    debug_info_skip();
    const PtxModule *module = read_module(ptx_path);
    PtxFunction *function = NULL;
    for (size_t i = 0; (function = ptx_kernel(module, i)); i++) {
        size_t *sizes = sim_zeroed((function->parameter_count + 1) * sizeof *sizes);
        for (size_t j = 0; j < function->parameter_count; j++)
            sizes[j] = function->parameters[j].size;
        *LIST_ADD(loaded) = (WarpbookSimKernel){kernel_register(NULL, function), function->symbol,
                                                function->parameter_count, sizes};
    }
}

int warpbook_sim_kernel(size_t index, WarpbookSimKernel *kernel)
{
    if (index < loaded.count)
        *kernel = loaded.items[index];
    return index < loaded.count;
}

static void grade(const Allocation *snapshot, SiteId site, const char *name)
{
    int64_t host_made = 0;
    Origin reported = ORIGIN_KERNEL;
    char *use = sim_format("it ends up in the graded output %s", name);
    for (size_t at = 0; at < snapshot->size; at += 4) {
        Origin origin = *allocation_origin(snapshot, at);
        if (!scalar_is_undefined(snapshot->defined + at, snapshot->size - at < 4 ? snapshot->size - at : 4)) {
            host_made += origin != ORIGIN_KERNEL;
        } else if (origin != reported) {
            reported = origin;
            snapshot_report_undefined(snapshot, at, site, use);
        }
    }
    measure_add("host_made_outputs", host_made);
    free(use);
}

void warpbook_sim_output(const void *address, size_t size, const char *name)
{
    note_driver();
    Allocation *allocation = memory_find((uintptr_t)address);
    size_t offset = allocation ? (uintptr_t)address - allocation->address : 0;
    // Where the memory is not there to look at, the driver's own copy of it fails and says why.
    if (allocation ? allocation->freed || size > allocation->size - offset
                   : address_is_on_device((uintptr_t)address))
        return;
    if (device_error || !address)
        return;
    if (allocation)
        overlap_note_needed(allocation);
    Allocation *snapshot =
        allocation ? snapshot_of_allocation(allocation, offset, size) : snapshot_of_pageable(address, size);
    grade(snapshot, stack_site(CALLER), name);
    snapshot_free(snapshot);
}

// Event records and waits need no waiting for.
static Task *last_work(void *handle)
{
    const Stream *stream = stream_of_handle(handle);
    return stream ? stream_last_work(stream) : NULL;
}

int warpbook_sim_has_waited_for(void *stream)
{
    note_driver();
    const Task *last = last_work(stream);
    return !last || task_is_covered(last, running->agent->seen);
}

int warpbook_sim_streams_ordered(void *earlier, void *later)
{
    note_driver();
    Task *first = last_work(earlier), *second = last_work(later);
    if (!first || !second)
        return !first;
    task_await(second, CALLER);
    return task_is_covered(first, second->done);
}

void warpbook_sim_measure(const char *name, long long amount)
{
    note_driver();
    measure_add(name, amount);
}
