// Each element is accessed by the lane that holds it, and these instructions order nothing between lanes.
#include "sim/exec/matrix/tiles.h"

#include "sim/exec/access.h"
#include "sim/exec/matrix/faults.h"
#include "sim/exec/matrix/fragments.h"

enum { SQUARE_ROWS = 8, ROW_BYTES = 16, WORDS_PER_ROW = 4 };

// Loads or stores a value for each of the batch's lanes.
static void transfer(const AccessBatch *batch, Value values[WARP_SIZE])
{
    const Step *step = batch->step;
    if (!batch->writes) {
        batch_emit_plain(batch, 0);
        EACH_LANE (lane, batch->lanes)
            values[lane] = region_read(step, &batch->region, lane, batch->offsets[lane], batch->size);
        return;
    }
    LaneMask changed = 0;
    EACH_LANE (lane, batch->lanes)
        changed |= (LaneMask)region_write(step, &batch->region, lane, batch->offsets[lane], batch->size,
                                          values[lane])
                   << lane;
    device.changes += changed != 0;
    batch_emit_plain(batch, ~changed);
}

static void read_register(const Step *step, Operand operand, Value values[WARP_SIZE])
{
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        values[lane] = register_read(step->warp, step->frame, operand, lane);
}

static void write_register(const Step *step, Operand operand, const Value values[WARP_SIZE])
{
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        register_write(step->warp, step->frame, operand, lane, values[lane]);
}

static Value part_of(Value whole, unsigned shift, unsigned bytes)
{
    return (Value){whole.bits >> shift & size_mask(bytes), whole.undefined >> shift & size_mask(bytes),
                   whole.origin};
}

static void add_part(Value *whole, Value part, unsigned shift)
{
    whole->bits |= part.bits << shift;
    whole->undefined |= part.undefined << shift;
    whole->origin = part.undefined ? part.origin : whole->origin;
}

typedef struct {
    const Step *step;
    FragmentLayout layout;
    unsigned length;                   // of the matrix's lines
    uint64_t line_bytes, element_step; // how far apart neighbouring lines and elements are in memory
    uint64_t lane_offsets[WARP_SIZE];
} Tile;

static uint64_t offset_in_tile(const Tile *tile, unsigned index)
{
    return index / tile->length * tile->line_bytes + index % tile->length * tile->element_step;
}

// Moves one register: at once if its elements are neighbours in memory, else one element at a time.
static void move_register(const Tile *tile, unsigned r, Value values[WARP_SIZE], bool stores)
{
    const Instruction *in = tile->step->in;
    const FragmentLayout *layout = &tile->layout;
    const uint16_t *elements = &layout->elements[(size_t)r * layout->per_register];
    unsigned bytes = layout->element_bits / 8, parts = layout->per_register;
    if (parts > 1 && offset_in_tile(tile, elements[1]) == offset_in_tile(tile, elements[0]) + bytes) {
        bytes *= parts;
        parts = 1;
    }
    for (unsigned i = 0; i < parts; i++) {
        AccessBatch batch;
        Value part[WARP_SIZE];
        batch_begin(&batch, tile->step, 0, in->space, in->offset + (int64_t)offset_in_tile(tile, elements[i]),
                    bytes, stores);
        batch.is_regular = false; // each lane gets an offset of its own
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            batch.addresses[lane] += tile->lane_offsets[lane];
            part[lane] = stores ? part_of(values[lane], 8 * i * bytes, bytes) : (Value){0};
        }
        while (batch_next(&batch))
            transfer(&batch, part);
        for (unsigned lane = 0; !stores && lane < WARP_SIZE; lane++)
            add_part(&values[lane], part[lane], 8 * i * bytes);
    }
}

// CUDA asks for a pointer that is aligned to 32 bytes and a stride of a multiple of 16. PTX asks for less for
// small fragments, and GPUs use no access wider than 16 bytes.
static bool is_aligned(const Step *step, uint64_t stride_bytes)
{
    enum { WIDEST_ACCESS = 16, DOCUMENTED = 32 };
    const Fragment *fragment = &step->in->matrix->fragments[step->in->matrix->moved];
    unsigned size =
        fragment->registers * elements_per_register(fragment->type) * element_bytes(fragment->type);
    unsigned needed = size < WIDEST_ACCESS ? size : WIDEST_ACCESS;
    uint64_t address = step_source(step, 0)[0] + step->in->offset;
    if (address % needed)
        report_tile_pointer(step, address % DOCUMENTED, SEVERITY_ERROR);
    else if (stride_bytes % needed)
        report_tile_stride(step, stride_bytes);
    else if (size >= DOCUMENTED && address % DOCUMENTED)
        report_tile_pointer(step, address % DOCUMENTED, SEVERITY_NOTE);
    return (address | stride_bytes) % needed == 0;
}

static bool has_valid_arguments(const Step *step, uint64_t stride_bytes)
{
    return !require_defined(step, step->in->sources[0], "it is used as an address") &&
           !require_defined(step, step->in->sources[1], "it is used as the stride of a matrix") &&
           require_uniform(step, 0, "pointer") && require_uniform(step, 1, "stride") &&
           is_aligned(step, stride_bytes);
}

void exec_move_tile(const Step *step)
{
    const MatrixForm *form = step->in->matrix;
    const Fragment *fragment = &form->fragments[form->moved];
    uint64_t bytes = element_bytes(fragment->type), stride = (uint32_t)step_source(step, 1)[0] * bytes;
    Tile tile = {step, fragment_layout(form, form->moved), matrix_size(form, form->moved).length,
                 .line_bytes = fragment->is_transposed ? bytes : stride,
                 .element_step = fragment->is_transposed ? stride : bytes};
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        tile.lane_offsets[lane] = offset_in_tile(&tile, tile.layout.lanes[lane]);
    bool stores = step->in->mode == MATRIX_STORE_TILE, is_valid = has_valid_arguments(step, stride);
    for (unsigned r = 0; r < tile.layout.registers; r++) {
        Value values[WARP_SIZE] = {0};
        if (stores)
            read_register(step, form->sources[r], values);
        if (is_valid)
            move_register(&tile, r, values, stores);
        for (unsigned copy = r; copy < form->result_count; copy += tile.layout.registers)
            write_register(step, form->results[copy], values);
    }
}

// The values are an 8 x 8 square of halves, row by row.
static void transpose(Value values[WARP_SIZE])
{
    Value result[WARP_SIZE] = {0};
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        for (unsigned half = 0; half < 2; half++) {
            unsigned row = lane % WORDS_PER_ROW * 2 + half, column = lane / WORDS_PER_ROW;
            add_part(&result[lane], part_of(values[row * WORDS_PER_ROW + column / 2], column % 2 * 16, 2),
                     half * 16);
        }
    memcpy(values, result, sizeof result);
}

void exec_transpose(const Step *step)
{
    Value values[WARP_SIZE];
    read_register(step, step->in->matrix->sources[0], values);
    transpose(values);
    write_register(step, step->in->matrix->results[0], values);
}

// Which word of a square a lane accesses. In a transposed square, it is one that the lane has half of.
static unsigned word_of_lane(unsigned lane, bool is_transposed)
{
    return is_transposed ? (lane % 4 * 2 + lane / 4 % 2) * WORDS_PER_ROW + lane / 8 : lane;
}

// Moves those rows of the square whose addresses are in the batch.
static void move_square(const AccessBatch *rows, unsigned square, Value words[WARP_SIZE])
{
    bool is_transposed = rows->step->in->matrix->fragments[ROLE_A].is_transposed;
    AccessBatch batch = {.step = rows->step, .size = 4, .writes = rows->writes, .region = rows->region};
    Value values[WARP_SIZE];
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        unsigned word = word_of_lane(lane, is_transposed), row = square * SQUARE_ROWS + word / WORDS_PER_ROW;
        batch.lanes |= (rows->lanes >> row & 1) << lane;
        batch.offsets[lane] = rows->offsets[row] + (size_t)(word % WORDS_PER_ROW) * 4;
        values[lane] = words[word];
    }
    if (batch.lanes)
        transfer(&batch, values);
    EACH_LANE (lane, batch.lanes)
        words[word_of_lane(lane, is_transposed)] = values[lane];
}

// Lane 8s + i gives the address of row i of square s. The other lanes' addresses are not used.
void exec_move_rows(const Step *step)
{
    const Instruction *in = step->in;
    bool stores = in->mode == MATRIX_STORE_ROWS, is_transposed = in->matrix->fragments[ROLE_A].is_transposed;
    Value squares[WARP_SIZE / SQUARE_ROWS][WARP_SIZE] = {0};
    for (unsigned s = 0; stores && s < in->count; s++) {
        read_register(step, in->matrix->sources[s], squares[s]);
        if (is_transposed)
            transpose(squares[s]);
    }
    Step givers = *step;
    givers.lanes = UINT32_MAX >> (WARP_SIZE - in->count * SQUARE_ROWS);
    AccessBatch rows;
    batch_begin(&rows, &givers, 0, in->space, in->offset, ROW_BYTES, stores);
    while (batch_next(&rows)) {
        if (!rows.region.allocation || rows.region.allocation->kind != MEMORY_SHARED)
            report_rows_not_shared(step, rows.lanes);
        else
            for (unsigned s = 0; s < in->count; s++)
                move_square(&rows, s, squares[s]);
    }
    for (unsigned s = 0; !stores && s < in->count; s++) {
        if (is_transposed)
            transpose(squares[s]);
        write_register(step, in->matrix->results[s], squares[s]);
    }
}
