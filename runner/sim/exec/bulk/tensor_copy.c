// cp.async.bulk.tensor in tiled mode: a box of a tensor in global memory, row by row.
#include "sim/alu/alu_operation.h"
#include "sim/base/tensor_map.h"
#include "sim/exec/address_tags.h"
#include "sim/exec/bulk/bulk.h"
#include "sim/exec/instructions.h"
#include "sim/exec/shared_memory.h"

enum { BOX_ALIGNMENT = 128, PIECE = 16, NAN_FILL = 0x7ff7 };

typedef struct {
    BulkCopy *copy;
    TensorMap map;
    bool stores;
    int64_t corner[MAX_TENSOR_RANK];
    uint32_t counts[MAX_TENSOR_RANK]; // of elements
    uint32_t rows, row_bytes, pitch;  // in shared memory
    AccessBatch shared;
} Box;

static bool refuse(const BulkCopy *copy, const char *message, Cause cause)
{
    launch_crash(copy->step, ERROR_ILLEGAL_INSTRUCTION, "starts the tensor copy", message, cause);
    return false;
}

// The rules for a map that device code writes, and the fences that it needs, are not modelled.
static void require_map_from_host(const AccessBatch *range, size_t offset)
{
    const Allocation *allocation = range->region.allocation;
    for (size_t at = 0; allocation && at < TENSOR_MAP_BYTES; at += sizeof(Origin))
        if (*allocation_origin(allocation, offset + at) == ORIGIN_KERNEL)
            stop_unsupported(step_site(range->step), "a tensor map that a kernel has written");
}

static bool is_valid(const TensorMap *map)
{
    bool valid =
        map->mark == TENSOR_MAP_MARK && map->rank <= MAX_TENSOR_RANK && map->type < TENSOR_TYPE_COUNT;
    for (unsigned axis = 0; valid && axis < map->rank; axis++)
        valid = map->steps[axis] && map->box[axis];
    return valid;
}

static bool read_map(const BulkCopy *copy, TensorMap *map)
{
    const Step *step = copy->step;
    uint64_t address = step_source(step, 1)[copy->lane];
    RegionKind kind = region_near(step, address).kind;
    if (kind == REGION_LOCAL || address_window(address) == SHARED_WINDOW)
        return refuse(copy, "A tensor copy is given a tensor map in local or shared memory.",
                      (Cause){.id = CAUSE_TENSOR_MAP_NOT_REACHABLE});
    AccessBatch range;
    if (!batch_of_range(&range, step, copy->lane, address, TENSOR_MAP_BYTES, TENSOR_MAP_ALIGNMENT, false))
        return false;
    require_map_from_host(&range, range.offsets[copy->lane]);
    batch_emit_plain(&range, 0);
    const uint8_t *bytes =
        range.region.allocation ? range.region.allocation->bytes : step_launch(step)->parameters;
    memcpy(map, bytes + range.offsets[copy->lane], sizeof *map);
    if (!is_valid(map))
        return refuse(copy, "A tensor copy is given something that is not a tensor map.",
                      (Cause){.id = CAUSE_TENSOR_MAP_NOT_ENCODED});
    if (map->rank != step->in->bulk.rank)
        return refuse(copy, "A tensor copy and its tensor map have different numbers of dimensions.",
                      (Cause){CAUSE_TENSOR_RANK_DIFFERS, .number = step->in->bulk.rank, .limit = map->rank});
    return true;
}

static bool measure(Box *box)
{
    const TensorMap *map = &box->map;
    box->rows = 1;
    for (unsigned axis = 0; axis < map->rank; axis++) {
        box->corner[axis] = (int32_t)bulk_word(box->copy, axis);
        box->counts[axis] = (map->box[axis] + map->steps[axis] - 1) / map->steps[axis];
        box->rows *= axis ? box->counts[axis] : 1;
        if (box->stores && box->corner[axis] < 0)
            return refuse(box->copy, "A tensor store starts at a negative coordinate.",
                          (Cause){CAUSE_TENSOR_STORE_NEGATIVE, .number = box->corner[axis]});
    }
    if (box->corner[0] * (int64_t)map->strides[0] % BULK_ALIGNMENT)
        return refuse(box->copy, "A tensor copy starts at an element that is not aligned to 16 bytes.",
                      (Cause){CAUSE_TENSOR_BOX_MISALIGNED, .number = box->corner[0],
                              .limit = BULK_ALIGNMENT / (int64_t)map->strides[0]});
    box->row_bytes = box->counts[0] * map->strides[0];
    box->pitch = box->row_bytes > map->swizzle_span ? box->row_bytes : map->swizzle_span;
    return true;
}

static void choose_arithmetic(BulkCopy *copy, TensorType type)
{
    static const uint8_t types[TENSOR_TYPE_COUNT] = {TYPE_U8,  TYPE_U16, TYPE_U32, TYPE_S32, TYPE_U64,
                                                     TYPE_S64, TYPE_F16, TYPE_F32, TYPE_F64, TYPE_BF16,
                                                     TYPE_F32, TYPE_F32, TYPE_F32};
    copy->type = types[type];
    copy->flushes = type == TENSOR_F32_FTZ || type == TENSOR_TF32_FTZ;
    if (copy->step->in->bulk.reduction != ALU_MOVE && (type <= TENSOR_U16 || type >= TENSOR_TF32))
        stop_unsupported(step_site(copy->step), "a tensor reduction of this type of element");
}

// Where byte `at` of the row lies, from the start of the box in shared memory.
static size_t place_in_shared(const Box *box, uint32_t row, uint32_t at)
{
    uint32_t start = (uint32_t)box->copy->shared_address;
    return swizzled(start + row * box->pitch + at, box->map.swizzle_span) - start;
}

// The address of the row's first element; false if the whole row is outside the tensor.
static bool find_row(const Box *box, uint32_t row, uint64_t *address)
{
    const TensorMap *map = &box->map;
    *address = map->address + (uint64_t)box->corner[0] * map->strides[0];
    for (unsigned axis = 1; axis < map->rank; row /= box->counts[axis++]) {
        int64_t index = box->corner[axis] + (int64_t)(row % box->counts[axis]) * map->steps[axis];
        if ((uint64_t)index >= map->sizes[axis])
            return false;
        *address += (uint64_t)index * map->strides[axis];
    }
    return true;
}

static uint32_t bytes_before(const Box *box, int64_t element)
{
    int64_t bytes = (element - box->corner[0]) * (int64_t)box->map.strides[0];
    return bytes < 0 ? 0 : bytes > box->row_bytes ? box->row_bytes : (uint32_t)bytes;
}

static void fill(const Box *box, uint32_t row, uint32_t first, uint32_t end)
{
    for (uint32_t at = first; at < end; at++)
        bulk_put(box->copy, &box->shared, place_in_shared(box, row, at), 1,
                 (Value){.bits = box->map.fills_with_nan ? NAN_FILL >> at % 2 * 8 : 0});
}

static void round_to_tf32(const Box *box, size_t skip, size_t size)
{
    enum { DROPPED_BITS = 13, EXPONENT = 0x7f800000 };
    uint8_t *bytes = box->shared.region.allocation->bytes + box->shared.offsets[box->copy->lane] + skip;
    for (uint32_t bits; size; size -= sizeof bits, bytes += sizeof bits) {
        memcpy(&bits, bytes, sizeof bits);
        if ((bits & INT32_MAX) > EXPONENT)
            bits = INT32_MAX;
        else
            bits += (1 << (DROPPED_BITS - 1)) - 1 + (bits >> DROPPED_BITS & 1);
        bits = bits >> DROPPED_BITS << DROPPED_BITS;
        memcpy(bytes, &bits, sizeof bits);
    }
}

static void move_piece(const Box *box, const AccessBatch *global, size_t global_skip, size_t skip,
                       size_t size)
{
    if (box->stores) {
        bulk_move(box->copy, global, global_skip, &box->shared, skip, size);
        return;
    }
    bulk_move(box->copy, &box->shared, skip, global, global_skip, size);
    if (box->map.type >= TENSOR_TF32)
        round_to_tf32(box, skip, size);
}

static void copy_row(const Box *box, uint32_t row)
{
    const BulkCopy *copy = box->copy;
    uint64_t address;
    uint32_t first = bytes_before(box, 0), end = bytes_before(box, (int64_t)box->map.sizes[0]);
    // A GPU stores whole pieces, even if the row ends inside one.
    if (box->stores)
        end = (end + PIECE - 1) / PIECE * PIECE;
    AccessBatch global;
    if (first == end || !find_row(box, row, &address) ||
        !batch_of_range(&global, copy->step, copy->lane, address + first, end - first, 1, box->stores))
        first = end = 0;
    for (uint32_t at = first; at < end; at += PIECE)
        move_piece(box, &global, at - first, place_in_shared(box, row, at),
                   end - at < PIECE ? end - at : PIECE);
    if (end)
        bulk_emit(copy, &global, 0, end - first);
    if (!box->stores) {
        fill(box, row, 0, first);
        fill(box, row, end, box->row_bytes);
    }
}

static void emit_shared(const Box *box)
{
    if (box->pitch == box->row_bytes) {
        bulk_emit(box->copy, &box->shared, 0, box->shared.size);
        return;
    }
    for (uint32_t row = 0; row < box->rows; row++)
        for (uint32_t at = 0; at < box->row_bytes; at += PIECE)
            bulk_emit(box->copy, &box->shared, place_in_shared(box, row, at), PIECE);
}

uint32_t tensor_copy(BulkCopy *copy)
{
    Box box = {.copy = copy, .stores = copy->step->in->mode == BULK_STORE};
    if (!read_map(copy, &box.map) || !measure(&box))
        return 0;
    choose_arithmetic(copy, box.map.type);
    if (batch_of_range(&box.shared, copy->step, copy->lane, copy->shared_address,
                       (size_t)box.rows * box.pitch, BOX_ALIGNMENT, !box.stores)) {
        for (uint32_t row = 0; row < box.rows; row++)
            copy_row(&box, row);
        emit_shared(&box);
    }
    return box.rows * box.row_bytes;
}
