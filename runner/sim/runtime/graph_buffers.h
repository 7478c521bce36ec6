// A graph's copy keeps the address of pageable memory, not its contents. These follow whether the memory is
// still there.
#pragma once
#include "sim/runtime/tasks.h"

// The work has become a graph's node.
void graph_buffers_keep(Work *work);

// The running thread launches the node's graph.
void graph_buffers_note_launch(const Work *work);

void graph_buffers_note_free(uintptr_t address, size_t size, uintptr_t caller);

// Ends the run with a finding if the copy, about to run, would touch memory that has gone.
void graph_buffers_check(const Task *copy);
