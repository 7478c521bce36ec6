// cudaMemcpyBatchAsync: the batch takes one place in its stream, and its copies are unordered with each
// other.
#include "sim/runtime/allocations.h"
#include "sim/runtime/cuda/copies.h"
#include "sim/runtime/cuda/graphs.h"
#include "sim/runtime/host/access.h"
#include "sim/runtime/transfers.h"

#include <stdlib.h>

typedef struct {
    enum { SOURCE_IN_STREAM_ORDER = 1, SOURCE_DURING_CALL, SOURCE_AT_ANY_TIME } source_order;
    int location_hints[4], flags;
} BatchAttributes;

typedef struct {
    void *const *to;
    const void *const *from;
    const size_t *sizes;
    size_t count;
    const BatchAttributes *attributes;
    const size_t *first_copies; // that each set of attributes applies to
    size_t attribute_count;
} CopyBatch;

static CudaError check_attributes(const CopyBatch *batch)
{
    bool is_valid = batch->to && batch->from && batch->sizes && batch->attributes && batch->first_copies &&
                    batch->attribute_count && batch->first_copies[0] == 0;
    for (size_t i = 0; is_valid && i < batch->attribute_count; i++)
        is_valid = batch->attributes[i].source_order >= SOURCE_IN_STREAM_ORDER &&
                   batch->attributes[i].source_order <= SOURCE_AT_ANY_TIME &&
                   batch->first_copies[i] < batch->count &&
                   (i == 0 || batch->first_copies[i] > batch->first_copies[i - 1]);
    return is_valid
               ? cudaSuccess
               : call_fail(
                     cudaErrorInvalidValue,
                     "each copy needs attributes with a srcAccessOrder, and their indexes must rise from 0");
}

// A source that is out of stream order may be read during the call, so the caller's own read stands for that.
static CudaError describe(const CopyBatch *batch, size_t index, const BatchAttributes *attributes, Work *work)
{
    size_t size = batch->sizes[index];
    TRY(copy_work(place_at(batch->to[index], size), place_at(batch->from[index], size),
                  (CopyExtent){size, 1, 1}, INFER_DIRECTION, work));
    if (work->kind != WORK_COPY)
        return cudaSuccess;
    CopyWork *copy = &work->copy;
    copy_try_pageable_ends(copy);
    bool is_early = attributes->source_order != SOURCE_IN_STREAM_ORDER;
    if (is_early && !address_is_on_device((uintptr_t)copy->from.start))
        host_access((uintptr_t)copy->from.start, size, HOST_MOVE, running->call.caller);
    if (attributes->source_order == SOURCE_DURING_CALL &&
        !address_is_on_device((uintptr_t)copy->from.start)) {
        copy_stage(copy);
        copy->from = (CopyEnd){0};
    }
    copy->outlives_call = !copy->to.allocation || (copy->from.start && !copy->from.allocation);
    return cudaSuccess;
}

static Stream *branch_of(Stream *stream, size_t index)
{
    if (index == stream->branches.count) {
        Stream *branch = stream_new(STREAM_GRAPH_BRANCH, sim_format("copy %zu of a batch", index));
        branch->trunk = stream;
        *LIST_ADD(stream->branches) = branch;
    }
    return stream->branches.items[index];
}

static void queue(Stream *stream, const Work *copies, size_t count)
{
    TaskList before = {0}, ends = {0};
    bool has_pageable_end = false;
    stream_add_implicit_waits(stream, &before);
    Work mark = work_of_call(WORK_MARK);
    Task *start = stream_queue(stream, &mark, before);
    for (size_t i = 0; i < count; i++) {
        TaskList after = {0};
        *LIST_ADD(after) = start;
        *LIST_ADD(ends) = stream_queue(branch_of(stream, i), &copies[i], after);
        has_pageable_end |= copies[i].copy.outlives_call;
    }
    Task *end = stream_queue(stream, &mark, ends);
    if (has_pageable_end) // it runs while that memory is known to exist, and orders nothing
        task_await(end, running->call.caller);
    streams_pace();
}

// Before CUDA 13, a place for the index of a failed copy came before the stream.
EXPORT CudaError cudaMemcpyBatchAsync(void *const *to, const void *const *from, const size_t *sizes,
                                      size_t count, const BatchAttributes *attributes,
                                      const size_t *first_copies, size_t attribute_count, void *eighth,
                                      void *ninth)
{
    ENTER();
    CopyBatch batch = {to, from, sizes, count, attributes, first_copies, attribute_count};
    Stream *stream = NULL;
    TRY(stream_find(toolkit_version >= CUDA_13 ? eighth : ninth, &stream));
    if (stream->kind == STREAM_LEGACY)
        return call_fail(cudaErrorInvalidValue, "it does not take the default stream");
    TRY(capture_forbid(stream, "a batch of copies cannot become part of a graph"));
    TRY(check_attributes(&batch));
    Work *copies = sim_zeroed(count * sizeof *copies);
    CudaError error = cudaSuccess;
    for (size_t i = 0, set = 0; i < count && !error; i++) {
        set += set + 1 < attribute_count && first_copies[set + 1] == i;
        error = describe(&batch, i, &attributes[set], &copies[i]);
    }
    if (!error)
        queue(stream, copies, count);
    free(copies);
    return error;
}
