// What running threads do, as events. The interpreter emits them; the checker, the measures and tracing
// observe them. An observer never changes what a thread does.
#pragma once
#include "sim/base/support.h"
#include "sim/model/memory.h"

// The lanes that an event is about, with each observer's own state for their warp.
typedef struct {
    struct Warp *warp;
    struct CheckedWarp *checked;
    struct WarpCounts *counts;
    SiteId site;
    LaneMask lanes;
} EventSource;

// An operation of the async proxy: a bulk copy, st.async or wgmma. See check_async_begin. 0 is none.
typedef uint32_t AsyncId;

typedef enum {
    ACCESS_LOAD,
    ACCESS_STORE,
    ACCESS_UPDATE,     // an atomic read-modify-write: by one lane, or by several if no result is used
    ACCESS_FAILED_CAS, // a compare-and-swap that only reads; all the lanes have the same offset
} AccessKind;

// An access to shared, global or constant memory. A load is emitted before it reads, the others afterwards.
typedef struct {
    EventSource source;
    AccessKind kind;
    Allocation *allocation;
    const uint64_t *offsets; // by lane
    size_t size;             // each lane's bytes
    size_t element_size;     // a strong vector access is strong only element by element
    Order order;
    Scope scope;
    LaneMask unchanged; // lanes whose write left the value as it was
    // If the event has all 32 lanes: each half-warp's offsets rise by one step, which fits an int16_t, and
    // all are aligned. May be left false.
    bool is_regular;
    bool returns_nothing; // an update that is not told the old value, such as red
    bool is_non_coherent; // ld.global.nc, which __ldg is
    bool by_library;      // printf or free, which are no part of the kernel's work
    bool
        completes_copy; // an asynchronous copy accesses memory when it is issued, and again when it completes
    AsyncId async;
} AccessEvent;

// One lane arrives at an mbarrier, or tests it.
typedef struct {
    EventSource source;
    Allocation *allocation;
    size_t offset;
    unsigned expected_arrivals, pending_arrivals; // in this phase, after the event
    bool arrives, completes_phase;
    bool test_succeeds;
    bool is_relaxed;
    AsyncId completes; // this operation reports its bytes to the current phase
} MbarrierEvent;

// A block barrier opens.
typedef struct {
    struct CheckedBlock *checked;
    struct BlockCounts *counts;
    SiteId site;             // NO_SITE if no warp waited
    const LaneMask *waiting; // by warp
    unsigned expected_warps; // 0 if the barrier has no thread count
    unsigned newly_exited;   // threads that the whole block's barrier goes without, for the first time
    bool is_whole_block;     // every live thread waited at it
    struct Clock **arrivals; // the checker's state for this barrier
} BarrierEvent;

// Each function may be NULL.
typedef struct {
    void (*access)(const AccessEvent *event);
    void (*mbarrier)(const MbarrierEvent *event);
    void (*divergence)(const EventSource *source, LaneMask taken); // the other lanes go elsewhere
    void (*fence)(const EventSource *source, Order order, Scope scope);
    void (*barrier)(const BarrierEvent *event);
    void (*barrier_arrive)(const EventSource *source, struct Clock **arrivals); // without waiting
    void (*async_copy)(const EventSource *source, bool is_in_flight); // it is issued, or its flight ends
    void (*warp_sync)(const EventSource *source);
    void (*warp_exchange)(const EventSource *source);  // a shuffle, vote, match or reduction
    void (*bulk_copy)(const EventSource *source);      // one lane issues one
    void (*matrix_product)(const EventSource *source); // a warp's mma, wmma.mma or wgmma
    void (*async_wait)(const EventSource *source, AsyncId id);
    void (*restricted_fence)(const EventSource *source, FenceMode mode, Space space);
    void (*cluster_arrive)(const EventSource *source, struct Clock **arrivals, bool is_relaxed);
    void (*cluster_wait)(const EventSource *source, struct Clock *arrivals);
    void (*dependency_wait)(const EventSource *source, struct Clock *prerequisites); // griddepcontrol.wait
} Observer;

// Observers are told in the order in which they were added.
void events_add_observer(const Observer *observer);

extern const Observer *event_observers[]; // ends with NULL

#define EMIT(event, ...)                                                                                     \
    do {                                                                                                     \
        for (const Observer **observer = event_observers; *observer; observer++)                             \
            if ((*observer)->event)                                                                          \
                (*observer)->event(__VA_ARGS__);                                                             \
    } while (0)
