// The values shown to a learner who moves streams: the first element of each buffer and variable.
#pragma once
#include "sim/model/memory.h"

// What the host code calls the buffer; NULL if that is not known, or `allocation` is NULL.
const char *players_buffer_name(Allocation *allocation);

// A move begins. Values that differ from now on count as changed by it.
void players_values_remember(void);

json_t *players_values_json(void);
