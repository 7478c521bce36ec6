// The order in which the blocks of a large grid start. Index faults are mostly at the borders of a grid, and
// the launch may be too long to finish, so a sample of the borders goes first.
#pragma once
#include <stdint.h>

// The linear index of the block that starts after `started` others. Each block gets exactly one turn.
uint64_t block_order_borders_first(const uint32_t grid[3], uint64_t started);
