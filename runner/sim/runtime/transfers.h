// Carries out copies and fills, row by row.
#pragma once
#include "sim/runtime/tasks.h"

size_t row_count(CopyExtent extent);
uint8_t *row_of(const CopyEnd *place, CopyExtent extent, size_t row);

// From the first byte to the last; SIZE_MAX if that overflows.
size_t span_of(const CopyEnd *place, CopyExtent extent);

// Takes the bytes of a pageable source as they are now.
void copy_stage(CopyWork *copy);
size_t copies_staged_bytes(void); // of all the copies that have not run yet

// Memory may be freed between the call and the task's turn. That is reported.
bool operand_is_still_there(const Task *task, const Allocation *allocation, const char *verb);
