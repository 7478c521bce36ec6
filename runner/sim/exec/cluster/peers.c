// An access to another block's shared memory must come after that block's start and before its exit, in
// every order of running. The cluster's barrier shows that even if it is relaxed; so does happens-before.
#include "sim/check/causality.h"
#include "sim/exec/cluster/cluster.h"
#include "sim/exec/shared_memory.h"

#include <stdlib.h>

// A thread's latest access to one peer, while nothing shows that it precedes the peer's exit.
typedef struct {
    const Allocation *allocation; // NULL if there is none
    uint32_t offset, size;
    uint32_t time, phase; // of the checker, and the thread's next at the cluster's barrier
    SiteId site;
    bool writes, is_relaxed;
} PeerAccess;

typedef struct Peers {
    bool has_started[MAX_BLOCKS_PER_CLUSTER]; // as those ranks know of this block
    size_t count;
    bool has_relaxed;
    PeerAccess accesses[]; // by thread of the cluster
} Peers;

typedef struct {
    Warp *warp;
    unsigned lane;
} Visitor;

static size_t threads_per_block(const Block *block)
{
    return (size_t)block->launch->checked->warps_per_block * WARP_SIZE;
}

static Visitor visitor_of(const Block *owner, const PeerAccess *access)
{
    size_t index = access - owner->peers->accesses, threads = threads_per_block(owner);
    return (Visitor){&owner->cluster->blocks[index / threads]->warps[index % threads / WARP_SIZE],
                     index % WARP_SIZE};
}

static void map_cluster(Finding *finding, const Block *owner, const Block *user, const char *state,
                        SiteId site)
{
    char cells[MAX_BLOCKS_PER_CLUSTER + 1] = {0};
    memset(cells, 'o', owner->launch->cluster_size);
    cells[owner->rank] = 'x';
    cells[user->rank] = 'A';
    finding_set_map(finding, "The cluster's blocks, by rank", owner->launch->cluster_size, cells);
    finding_explain_mark(finding, 'A', "uses the other block's shared memory", site);
    finding_explain_mark(finding, 'x', state, NO_SITE);
    finding_explain_mark(finding, 'o', "is another block", NO_SITE);
}

static void report(const Block *owner, const PeerAccess *access, CauseId cause)
{
    bool is_early = cause == CAUSE_CLUSTER_PEER_NOT_STARTED;
    Finding *finding = finding_open(is_early ? KIND_SHARED_RACE : KIND_USE_AFTER_FREE, SEVERITY_ERROR,
                                    access->site, NO_SITE);
    if (!finding)
        return;
    Visitor visitor = visitor_of(owner, access);
    ThreadName name = thread_name(visitor.warp, 1U << visitor.lane);
    const char *verb = access->writes ? "writes" : "reads",
               *state = is_early ? "may not have started" : "may have exited";
    finding_set_object(finding, access->allocation, access->offset, access->size);
    finding_set_message(finding, "In a kernel, %s %s %s of the cluster's block of rank %u, which %s.",
                        name.text, verb, finding->object->element, owner->rank, state);
    finding_label(finding, access->site, "%s %s %s in the block of rank %u", name.text, verb,
                  finding->object->element, owner->rank);
    finding_set_cause(finding, (Cause){cause, .number = owner->rank});
    map_cluster(finding, owner, visitor.warp->block, state, access->site);
    finding->hazard = true;
}

static bool is_known_to_run(const Block *owner, Warp *warp, unsigned lane)
{
    if (warp->block->cluster_phases_awaited)
        return true;
    for (uint32_t thread = 0; thread < threads_per_block(owner); thread++)
        if (moment_happens_before(
                (Moment){owner->checked.first_actor + thread / WARP_SIZE, 0, thread % WARP_SIZE},
                warp->checked, lane))
            return true;
    return false;
}

void peers_note_access(const AccessBatch *batch)
{
    const Step *step = batch->step;
    Warp *warp = step->warp;
    Block *owner = shared_owner(batch->region.allocation);
    size_t threads = threads_per_block(owner), count = threads * owner->launch->cluster_size;
    if (!owner->peers) {
        owner->peers = sim_zeroed(sizeof(Peers) + count * sizeof(PeerAccess));
        owner->peers->count = count;
    }
    bool *has_started = &owner->peers->has_started[warp->block->rank];
    // The exit of a block with an unfinished copy is judged by the copy's completion.
    bool is_asynchronous = step->in->op == OP_BULK_COPY || step->in->op == OP_ASYNC_STORE;
    EACH_LANE (lane, batch->lanes) {
        PeerAccess *access =
            &owner->peers->accesses[warp->block->rank * threads + (size_t)warp->index * WARP_SIZE + lane];
        PeerAccess earlier = *access;
        *access = (PeerAccess){batch->region.allocation,
                               batch->offsets[lane],
                               batch->size < 16 ? batch->size : 4,
                               warp->checked->time,
                               cluster_next_arrival(warp, lane),
                               step_site(step),
                               batch->writes,
                               batch->writes && step->in->order == ORDER_RELAXED};
        if (!*has_started && !is_known_to_run(owner, warp, lane))
            report(owner, access, CAUSE_CLUSTER_PEER_NOT_STARTED);
        else if (!owner->live_warps)
            report(owner, access, CAUSE_CLUSTER_PEER_EXITED);
        *has_started = true;
        owner->peers->has_relaxed |= access->is_relaxed;
        if (is_asynchronous)
            *access = earlier;
    }
}

// A relaxed write orders nothing, but it has been made once the owner has read it.
void peers_note_observed(const Step *step, const Allocation *allocation, size_t offset)
{
    Peers *peers = step->warp->block->peers;
    for (PeerAccess *access = peers->accesses; peers->has_relaxed && access < peers->accesses + peers->count;
         access++)
        if (access->allocation == allocation && access->offset == offset && access->is_relaxed)
            access->allocation = NULL;
}

static bool precedes_exit(const PeerAccess *access, Warp *warp, LaneMask lanes)
{
    if (access->phase < warp->block->cluster_phases_awaited)
        return true;
    Visitor visitor = visitor_of(warp->block, access);
    EACH_LANE (lane, lanes)
        if (moment_happens_before((Moment){visitor.warp->checked->actor, access->time, visitor.lane},
                                  warp->checked, lane))
            return true;
    return false;
}

void peers_note_exit(Warp *warp, LaneMask lanes)
{
    Peers *peers = warp->block->peers;
    for (PeerAccess *access = peers->accesses; access < peers->accesses + peers->count; access++)
        if (access->allocation && precedes_exit(access, warp, lanes))
            access->allocation = NULL;
        else if (access->allocation && !warp->block->live_warps)
            report(warp->block, access, CAUSE_CLUSTER_PEER_EXITED);
}

void peers_free(Block *block)
{
    free(block->peers);
    block->peers = NULL;
}
