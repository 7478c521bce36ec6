// barrier.cluster. A phase completes when every thread of the cluster has arrived or exited. A thread must
// wait before it arrives again, so at most one completed phase has threads that have yet to wait for it.
#include "sim/exec/cluster/cluster.h"
#include "sim/exec/scheduling.h"
#include "sim/exec/sync/sync_faults.h"

static size_t warp_count(const Cluster *cluster)
{
    const Launch *launch = cluster->blocks[0]->launch;
    return (size_t)launch->cluster_size * launch->checked->warps_per_block;
}

static Warp *warp_at(const Cluster *cluster, size_t index)
{
    uint32_t warps = cluster->blocks[0]->launch->checked->warps_per_block;
    return &cluster->blocks[index / warps]->warps[index % warps];
}

static Warp *first_missing(const Cluster *cluster)
{
    for (size_t i = 0; i < warp_count(cluster); i++)
        if (warp_at(cluster, i)->live & ~warp_at(cluster, i)->cluster_arrived)
            return warp_at(cluster, i);
    return NULL;
}

void cluster_barrier_recheck(Cluster *cluster)
{
    if (!cluster->has_arrivals || first_missing(cluster))
        return;
    for (size_t i = 0; i < warp_count(cluster); i++) {
        Warp *warp = warp_at(cluster, i);
        warp->cluster_may_pass = warp->cluster_arrived;
        warp->cluster_arrived = 0;
        warp_wake(warp, GROUP_AT_CLUSTER_BARRIER);
    }
    clock_drop(cluster->arrived);
    cluster->arrived = cluster->arriving;
    cluster->arriving = NULL;
    cluster->has_arrivals = false;
    cluster->phase++;
    device.changes++;
}

uint32_t cluster_next_arrival(const Warp *warp, unsigned lane)
{
    return warp->block->cluster->phase + (warp->cluster_arrived >> lane & 1);
}

static void report_arrival_without_wait(const Step *step, LaneMask lanes)
{
    Finding *finding = open_sync_fault(KIND_DIVERGENT_BARRIER, step, NULL);
    if (!finding)
        return;
    ThreadName name = thread_name(step->warp, lanes);
    finding_set_message(
        finding, "In a kernel, %s arrives at the cluster's barrier twice, with no wait between.", name.text);
    finding_set_cause(finding, (Cause){.id = CAUSE_CLUSTER_ARRIVED_TWICE});
    finding_label(finding, step->warp->cluster_arrival, "%s arrives", name.text);
    finding_label(finding, step_site(step), "it arrives again");
}

static void arrive(const Step *step)
{
    Warp *warp = step->warp;
    Cluster *cluster = warp->block->cluster;
    LaneMask again = step->lanes & (warp->cluster_arrived | warp->cluster_may_pass);
    if (again)
        report_arrival_without_wait(step, again);
    EventSource source = step_event_source(step, step->lanes);
    EMIT(cluster_arrive, &source, &cluster->arriving, step->in->order == ORDER_RELAXED);
    warp->cluster_arrival = source.site;
    warp->cluster_arrived |= step->lanes;
    warp->cluster_may_pass &= ~step->lanes;
    cluster->has_arrivals = true;
    cluster_barrier_recheck(cluster);
}

// Gives the lanes that go on.
static LaneMask pass(const Step *step)
{
    Warp *warp = step->warp;
    EventSource source = step_event_source(step, step->lanes & warp->cluster_may_pass);
    if (source.lanes) {
        EMIT(cluster_wait, &source, warp->block->cluster->arrived);
        warp->cluster_may_pass &= ~source.lanes;
        warp->block->cluster_phases_awaited = warp->block->cluster->phase;
    }
    return source.lanes;
}

void exec_cluster_barrier(const Step *step)
{
    uint32_t pc = step->in - step->frame->function->code;
    LaneMask passing = step->in->mode == BARRIER_ARRIVE ? (arrive(step), step->lanes) : pass(step);
    warp_put(step->warp, (LaneGroup){step->frame, pc + 1, passing, GROUP_READY, 0});
    warp_put(step->warp, (LaneGroup){step->frame, pc, step->lanes & ~passing, GROUP_AT_CLUSTER_BARRIER, 0});
}

bool explain_cluster_wait(Finding *finding, const Step *waiting)
{
    if (waiting->in->op != OP_CLUSTER_BARRIER)
        return false;
    const Warp *missing = first_missing(waiting->warp->block->cluster);
    ThreadName name = thread_name(missing, missing->live & ~missing->cluster_arrived);
    finding_set_cause(finding, (Cause){CAUSE_CLUSTER_BARRIER_LACKS_THREADS, .who = name.text});
    return true;
}
