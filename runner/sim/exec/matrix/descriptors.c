// Matrices in shared memory (PTX ISA, "Matrix Descriptor Format"). They are read in pieces of 16 bytes, which
// run along k, or along m or n if the matrix is transposed.
#include "sim/exec/access.h"
#include "sim/exec/matrix/faults.h"
#include "sim/exec/matrix/wgmma.h"
#include "sim/exec/shared_memory.h"

enum { PIECE_BYTES = 16, ADDRESS_RANGE = 1 << 18, SWIZZLE_ROW_BYTES = 128 };

typedef struct {
    uint32_t start, leading_offset, stride_offset;
    uint32_t span;        // of the swizzle, in bytes; PIECE_BYTES for none
    uint32_t base_offset; // where the swizzle's pattern starts, in bytes
} Descriptor;

static Descriptor decode(uint64_t bits)
{
    static const uint32_t spans[] = {PIECE_BYTES, 128, 64, 32};
    return (Descriptor){.start = (bits << 4) % ADDRESS_RANGE,
                        .leading_offset = (bits >> 16 << 4) % ADDRESS_RANGE,
                        .stride_offset = (bits >> 32 << 4) % ADDRESS_RANGE,
                        .span = spans[bits >> 62],
                        .base_offset = (bits >> 49 & 7) * SWIZZLE_ROW_BYTES};
}

// A row is a line of the matrix, or one value of k if the matrix is transposed.
static uint32_t piece_address(const Descriptor *d, bool is_transposed, unsigned row, unsigned byte)
{
    bool swaps_offsets = is_transposed && d->span == PIECE_BYTES;
    uint32_t between_rows = swaps_offsets ? d->leading_offset : d->stride_offset;
    uint32_t between_spans = swaps_offsets ? d->stride_offset : d->leading_offset;
    uint32_t address = d->start + row / 8 * between_rows + row % 8 * d->span +
                       byte / d->span * between_spans + byte % d->span;
    return (swizzled(address - d->base_offset, d->span) + d->base_offset) % ADDRESS_RANGE;
}

typedef struct {
    const Step *step;
    MatrixRole role;
    Matrix *matrix;
    size_t count;           // of its elements
    unsigned element_bytes; // 1, 2 or 4
    unsigned element_step;  // between the indexes of a piece's elements
    AccessEvent event;      // for the pieces gathered so far, one to a lane
    uint64_t offsets[WARP_SIZE];
} OperandReader;

static void flush(OperandReader *reader)
{
    if (reader->event.source.lanes)
        EMIT(access, &reader->event);
    reader->event.source.lanes = 0;
}

static void copy_piece(OperandReader *reader, size_t offset, size_t index)
{
    static const uint64_t ALL_DEFINED[] = {UINT64_MAX, UINT64_MAX};
    Region region = {.kind = REGION_ALLOCATION, .allocation = reader->event.allocation};
    bool is_defined = !memcmp(region.allocation->defined + offset, ALL_DEFINED, PIECE_BYTES);
    unsigned bytes = reader->element_bytes;
    uint64_t words[2];
    memcpy(words, region.allocation->bytes + offset, PIECE_BYTES);
    for (unsigned at = 0; at < PIECE_BYTES; at += bytes, index += reader->element_step) {
        reader->matrix->bits[index] = words[at / 8] >> at % 8 * 8 & size_mask(bytes);
        if (LIKELY(is_defined))
            continue;
        Value value = region_read(reader->step, &region, 0, offset + at, bytes);
        if (value.undefined)
            matrix_set_undefined(reader->matrix, reader->count, index, value.origin);
    }
}

// A matrix may go on in another variable only as the layout of variables happens to allow, so it must not.
static bool read_piece(OperandReader *reader, int64_t offset, size_t index)
{
    const Allocation *allocation = reader->event.allocation;
    if (offset < 0 || (size_t)offset + PIECE_BYTES > allocation->size) {
        report_descriptor_range(reader->step, (char)('A' + reader->role), allocation, offset);
        return false;
    }
    unsigned lane = __builtin_popcount(reader->event.source.lanes);
    reader->offsets[lane] = offset;
    reader->event.source.lanes |= 1U << lane;
    if (lane == WARP_SIZE - 1)
        flush(reader);
    copy_piece(reader, offset, index);
    return true;
}

static bool read_pieces(OperandReader *reader, const Descriptor *descriptor, uint32_t variable_start)
{
    const MatrixForm *form = reader->step->in->matrix;
    bool is_transposed = form->fragments[reader->role].is_transposed;
    MatrixSize size = matrix_size(form, reader->role);
    unsigned first = reader->role == ROLE_A ? reader->step->warp->index % WARPGROUP_WARPS * size.lines : 0;
    unsigned bytes = reader->element_bytes, per_piece = PIECE_BYTES / bytes;
    reader->element_step = is_transposed ? size.length : 1;
    for (unsigned line = 0; line < size.lines; line += is_transposed ? per_piece : 1)
        for (unsigned k = 0; k < size.length; k += is_transposed ? 1 : per_piece) {
            uint32_t address = is_transposed ? piece_address(descriptor, true, k, (first + line) * bytes)
                                             : piece_address(descriptor, false, first + line, k * bytes);
            if (!read_piece(reader, (int64_t)address - variable_start, (size_t)line * size.length + k))
                return false;
        }
    return true;
}

void descriptor_read(const Step *step, MatrixRole role, AsyncId reads, Matrix *matrix)
{
    const MatrixForm *form = step->in->matrix;
    MatrixSize size = matrix_size(form, role);
    OperandReader reader = {step, role, matrix, (size_t)size.lines * size.length,
                            .element_bytes = element_bytes(form->fragments[role].type)};
    Descriptor descriptor = decode(step_source(step, role)[0]);
    size_t offset = 0;
    reader.event = (AccessEvent){.source = step_event_source(step, 0),
                                 .kind = ACCESS_LOAD,
                                 .allocation = shared_at_offset(step->warp->block, descriptor.start, &offset),
                                 .offsets = reader.offsets,
                                 .size = PIECE_BYTES,
                                 .element_size = PIECE_BYTES,
                                 .async = reads};
    bool is_valid = !require_defined(step, step->in->sources[role], "it is used as a matrix descriptor") &&
                    require_uniform(step, role, "descriptor");
    if (is_valid && !reader.event.allocation)
        report_descriptor_range(step, (char)('A' + role), NULL, 0);
    matrix->has_undefined = false;
    if (!is_valid || !reader.event.allocation ||
        !read_pieces(&reader, &descriptor, descriptor.start - offset))
        matrix_clear(matrix, reader.count);
    flush(&reader);
}
