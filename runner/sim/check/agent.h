// Agents are the sequential actors outside kernels: host threads, streams and the branches of a graph.
// A stream's task is: acquire what it follows, do the work, release.
#pragma once
#include "sim/base/instruction.h"
#include "sim/check/clock.h"
#include "sim/model/sites.h"

#include <stddef.h>

struct Allocation;

// How a thread has used volatile loads: see idioms.c.
typedef struct {
    SiteId tested[2]; // those since its last fence whose value steered it
    uint64_t awaited; // the address that it last polled in a loop
} VolatileUse;

typedef struct Agent {
    uint32_t id;
    uint32_t time; // stamps its accesses; each release advances it
    Clock *seen;
    Clock *fenced, *awaiting_fence; // for agent_fence
    VolatileUse volatile_use;
    uint32_t narrow_signaller;  // the last kernel's actor whose release it has read, if that did not reach it
    uint32_t actor, actor_time; // the checker's number for its accesses at that time
    size_t activities_covered;  // so many of the first activities are ordered before it
    void *owner;                // the runtime's thread or stream
} Agent;

Agent *agent_new(void *owner);
void agent_acquire(Agent *agent, Clock *clock);
Clock *agent_release(Agent *agent); // the caller drops it

// Whether what `agent` did at `time` is ordered before the holder of `clock`.
bool clock_covers(const Clock *clock, const Agent *agent, uint32_t time);

// Checks and records a plain access to bytes that lie within the allocation.
void agent_access(Agent *agent, struct Allocation *allocation, size_t offset, size_t size, bool writes,
                  SiteId site);

// The bytes have a new owner, as after free: no earlier access to them races with a later one.
void agent_forget(struct Allocation *allocation, size_t offset, size_t size);

// A C++ atomic at system scope, which can synchronise with host threads and kernels alike.
// `allocation` is NULL for memory that the checker does not follow.
typedef enum { ATOMIC_LOAD, ATOMIC_STORE, ATOMIC_UPDATE } AtomicKind;
void agent_atomic(Agent *agent, struct Allocation *allocation, uint64_t address, size_t size, AtomicKind kind,
                  Order order, SiteId site);
void agent_fence(Agent *agent, Order order);

// One side of a race.
typedef struct {
    Agent *agent;  // for a kernel's thread, the agent that launched it
    uint32_t time; // the agent's time, which tells the task
    SiteId site;
    bool writes;
    bool updates; // a read-modify-write at system scope
    Order order;  // weak, volatile or relaxed
    Scope scope;
    bool in_kernel;
    uint32_t block[3], thread[3];
} Party;

typedef struct {
    Party earlier, later;
    struct Allocation *allocation;
    size_t offset, size;
} Race;

// Whether the agent has read a flag that the party's kernel released with less than system scope.
bool agent_saw_narrow_signal(const Agent *agent, const Party *party);

// Is told of races other than between two threads of one launch, once per pair of sites and agents. Later
// ones are added to the count that it returns, unless that is NULL.
typedef uint64_t *RaceHandler(const Race *race);
void check_set_race_handler(RaceHandler *handler);
