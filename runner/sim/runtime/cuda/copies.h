// Copies and fills: their checks, their tasks, and what the host waits for.
#pragma once
#include "sim/runtime/cuda/api.h"

typedef enum {
    HOST_TO_HOST,
    HOST_TO_DEVICE,
    DEVICE_TO_HOST,
    DEVICE_TO_DEVICE,
    INFER_DIRECTION
} CopyDirection;

typedef struct {
    void *start;
    size_t pitch, width, height;
} PitchedPointer;

typedef struct {
    size_t x, y, z;
} CopyPosition;

typedef struct {
    void *from_array;
    CopyPosition from_position;
    PitchedPointer from;
    void *to_array;
    CopyPosition to_position;
    PitchedPointer to;
    CopyExtent extent;
    CopyDirection direction;
} Copy3D;

static inline CopyEnd place_at(const void *start, size_t pitch)
{
    return (CopyEnd){.start = (uint8_t *)start, .pitch = pitch};
}

// These check the request and describe it; an empty one becomes a WORK_MARK.
CudaError copy_work(CopyEnd to, CopyEnd from, CopyExtent extent, CopyDirection direction, Work *work);
CudaError copy_work_3d(const Copy3D *copy, Work *work);
CudaError fill_work(CopyEnd to, CopyExtent extent, uint32_t value, unsigned value_size, Work *work);

// `verb` is "reads" or "writes".
void report_range_out_of_bounds(Allocation *allocation, int64_t offset, size_t span, const char *verb);

CudaError symbol_place(const void *symbol, size_t offset, size_t size, CopyEnd *place);

// A bad host pointer should crash the program at its own call, and not the device later.
void copy_try_pageable_ends(const CopyWork *copy);

// Queues a copy or a fill, and waits as its kind of call and of memory demand.
CudaError transfer_submit(Work *work, CopyDirection direction, void *stream, bool is_async);
