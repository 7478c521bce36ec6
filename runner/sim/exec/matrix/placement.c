// In the low 18 bits of their addresses, dynamic shared memory grows up from the middle and wraps round, and
// a kernel's static variables lie side by side below the middle. A block has less than 2^18 bytes in all.
#include "sim/exec/matrix/matrix.h"

enum { DESCRIPTOR_RANGE = 1 << 18, CORE_MATRIX_BYTES = 128, SWIZZLE_PERIOD = 1024 };

// Variables at file scope are placed when their module is read, and the others when a kernel is decoded.
static uint32_t bytes_taken, bytes_at_file_scope;

uint32_t matrix_place_shared(const PtxVariable *variable)
{
    if (variable->is_dynamic || variable->size < CORE_MATRIX_BYTES || variable->size > SHARED_SLOT_START / 2)
        return SHARED_SLOT_START;
    uint32_t unit = variable->alignment > SWIZZLE_PERIOD ? variable->alignment : SWIZZLE_PERIOD;
    if (unit > SHARED_SLOT_START / 2)
        return SHARED_SLOT_START;
    if (bytes_taken + variable->size > SHARED_SLOT_START)
        bytes_taken = 0;
    bytes_taken = (bytes_taken + variable->size + unit - 1) / unit * unit;
    return DESCRIPTOR_RANGE + SHARED_SLOT_START - bytes_taken;
}

void matrix_begin_kernel(void)
{
    bytes_at_file_scope = bytes_taken;
}

void matrix_end_kernel(void)
{
    bytes_taken = bytes_at_file_scope;
}
