// Clusters: blocks that start together, can reach each other's shared memory, and have a barrier. A launch
// without clusters has clusters of one block.
#pragma once
#include "sim/exec/access.h"

// cluster.c
void cluster_measure(Launch *launch);               // sets its cluster_shape, cluster_size and cluster_grid
void cluster_start(Launch *launch, uint64_t index); // makes its blocks resident
void cluster_finish_block(Block *block);            // its storage lasts until all of them have finished

// cluster_barrier.c
void exec_cluster_barrier(const Step *step); // puts the lanes back
void cluster_barrier_recheck(Cluster *cluster);
bool explain_cluster_wait(Finding *finding, const Step *waiting); // false if it waits for something else

// The phase of the cluster's barrier in which the lane will arrive next.
uint32_t cluster_next_arrival(const Warp *warp, unsigned lane);

// peers.c: a block must have started, and must not exit, while another uses its shared memory.
void peers_note_access(const AccessBatch *batch);
void peers_note_observed(const Step *step, const Allocation *allocation, size_t offset); // by its owner
void peers_note_exit(Warp *warp, LaneMask lanes);
void peers_free(Block *block);
