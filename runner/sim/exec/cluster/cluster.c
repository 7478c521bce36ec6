// A cluster's life.
#include "sim/exec/cluster/cluster.h"

#include <stdlib.h>

void cluster_measure(Launch *launch)
{
    launch->cluster_size = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        launch->cluster_shape[axis] = launch->request.cluster[axis] ? launch->request.cluster[axis] : 1;
        launch->cluster_grid[axis] = launch->request.grid[axis] / launch->cluster_shape[axis];
        launch->cluster_size *= launch->cluster_shape[axis];
    }
}

// Clusters are numbered in the grid, and blocks are ranked in a cluster, with x fastest.
static uint64_t index_of_block(const Launch *launch, uint64_t cluster, uint32_t rank)
{
    uint64_t index = 0, stride = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t blocks = launch->cluster_shape[axis], clusters = launch->cluster_grid[axis];
        index += (cluster % clusters * blocks + rank % blocks) * stride;
        stride *= launch->request.grid[axis];
        cluster /= clusters;
        rank /= blocks;
    }
    return index;
}

void cluster_start(Launch *launch, uint64_t index)
{
    uint32_t size = launch->cluster_size;
    Cluster *cluster = sim_zeroed(sizeof *cluster + size * sizeof(Block *));
    cluster->index = index;
    cluster->unfinished = size;
    for (uint32_t turn = 0; turn < size; turn++) {
        uint32_t rank = launch->is_reversed ? size - 1 - turn : turn;
        Block *block = block_start(launch, index_of_block(launch, index, rank), cluster, rank);
        *LIST_ADD(launch->resident) = cluster->blocks[rank] = block;
    }
    launch->blocks_started += size;
}

void cluster_finish_block(Block *block)
{
    Cluster *cluster = block->cluster;
    if (--cluster->unfinished)
        return;
    for (uint32_t rank = 0; rank < block->launch->cluster_size; rank++)
        block_finish(cluster->blocks[rank]);
    clock_drop(cluster->arriving);
    clock_drop(cluster->arrived);
    free(cluster);
}
