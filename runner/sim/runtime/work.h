// A piece of work, as a stream's task or a graph's node holds it.
#pragma once
#include "sim/model/memory.h"
#include "sim/runtime/threads.h"

// These two are laid out as in NVIDIA's headers.
typedef enum {
#define ERROR(name, code, text) name = (code),
#include "sim/runtime/errors.def"
#undef ERROR
} CudaError;

typedef struct {
    unsigned x, y, z;
} Dim3;

typedef enum {
    WORK_KERNEL,
    WORK_COPY,
    WORK_FILL,
    WORK_ROUTINE, // of a library such as cuBLAS: computed natively, in place of its kernels
    WORK_HOST_FUNCTION,
    WORK_ALLOCATE,
    WORK_FREE,
    WORK_GRAPH,  // as a node, a child graph; as a task, the end of a graph's launch
    WORK_RECORD, // of an event
    WORK_AWAIT,  // of an event, by a stream
    WORK_MARK,   // only takes its place in the order
    // No work, but what a host thread did, kept for explaining races:
    WORK_HOST_WAIT,
    WORK_THREAD_START,
    WORK_THREAD_JOIN,
} WorkKind;

typedef struct KernelHandle {
    PtxFunction *function;
    const void *host_function;
    size_t max_dynamic_shared; // 0 until the program sets it
    int carveout;
    bool had_large_block;
    Dim3 cluster; // that every launch has, from __cluster_dims__ or cudaFuncSetAttribute; or zeros
    bool allows_large_clusters;
} KernelHandle;

// The launch attributes that are more than hints.
typedef struct {
    Dim3 cluster; // or zeros
    bool cooperative;
    bool starts_early; // a programmatic dependent launch
} LaunchOptions;

typedef struct LaunchShape {
    Dim3 grid, block;
    size_t dynamic_shared;
    void *stream;
    SiteId site;
    LaunchOptions options;
} LaunchShape;

typedef struct {
    KernelHandle *kernel;
    Dim3 grid, block;
    size_t dynamic_shared;
    uint8_t *parameters;
    LaunchOptions options;
} KernelWork;

static inline Dim3 cluster_size(const KernelWork *work)
{
    Dim3 given = work->options.cluster;
    return given.x || given.y || given.z ? given : work->kernel->cluster;
}

static inline uint64_t volume_of(Dim3 size)
{
    return (uint64_t)size.x * size.y * size.z;
}

// One end of a copy.
typedef struct {
    Allocation *allocation; // NULL for pageable memory
    uint8_t *start;
    size_t pitch, slice_pitch;
    struct GraphBuffer *kept; // if a graph keeps this address of pageable memory
} CopyEnd;

typedef struct {
    size_t width, height, depth; // the width is in bytes
} CopyExtent;

typedef struct {
    CopyEnd to, from;
    CopyExtent extent;
    // A pageable source as it was at the call, row after row: with its defined bits if any are known, else
    // bare.
    Allocation *staged;
    uint8_t *staged_bytes;
    bool outlives_call; // CUDA may touch the pageable end after the call has returned
    bool holds_host;    // the host waits for it, and is then ordered after it
    uint32_t value;     // of a fill
    unsigned value_size;
} CopyWork;

typedef struct {
    void (*function)(void *data);
    void (*callback)(void *stream, CudaError status, void *data); // instead of `function`
    void *stream, *data;
} HostWork;

typedef struct {
    struct CudaEvent *event;
    struct Task *record; // what the event held at the call; NULL if it was never recorded
} EventWork;

struct Task;

typedef struct {
    void (*run)(const struct Task *task);
    void *arguments;
    const Allocation *operands[3];
} RoutineWork;

typedef struct {
    WorkKind kind;
    const char *call;
    SiteId site;
    union {
        KernelWork kernel;
        CopyWork copy;
        RoutineWork routine;
        HostWork host;
        EventWork event; // also a host's wait for one
        Allocation *allocation;
        struct Graph *graph;
        const HostThread *thread;
    };
} Work;
