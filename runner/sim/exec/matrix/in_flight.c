// The registers of a wgmma in flight. We run unoptimised code, which copies every accumulator into local
// memory right after the wgmma, where optimised code leaves it in its register. So copying is no use of a
// register, and what is in flight is the value, wherever it has been copied to.
//
// An accumulator in flight has its final bits, but is undefined: its mask of undefined bits is a mark that
// names the operation. Copies keep such masks exactly, and the wait removes them. A's registers, and all
// registers at a wgmma.fence, are known by a fingerprint of their values in the 32 lanes.
#include "sim/alu/alu_operation.h"
#include "sim/exec/access.h"
#include "sim/exec/matrix/matrix.h"
#include "sim/exec/matrix/wgmma.h"

enum { SERIAL_BITS = 20, SERIAL_MASK = (1 << SERIAL_BITS) - 1, MARK = 0x5a5 };

// Constants and zeroed accumulators cannot be told apart by value, so nothing is concluded from them.
enum { SAME_IN_ALL_LANES = 0 };

static bool is_mark(uint32_t undefined)
{
    return undefined >> SERIAL_BITS == MARK;
}

static uint32_t serial_of_mark(const WgmmaWarp *own, uint32_t mark)
{
    return own->issued - ((own->issued - mark) & SERIAL_MASK);
}

WIDE_VECTORS static Fingerprint fingerprint(const uint64_t *row, unsigned shift)
{
    uint32_t sum = 0, differences = 0;
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {
        uint32_t word = row[lane] >> shift, mixed = (word + lane * 0x7feb352d) * 0x9e3779b1;
        sum += (mixed ^ mixed >> 15) * 0x846ca68b >> 1;
        differences |= word ^ (uint32_t)(row[0] >> shift);
    }
    return differences ? sum | 1U << 31 : SAME_IN_ALL_LANES;
}

static size_t live_local_rows(const CallFrame *frame)
{
    return frame->local_base + frame->function->local_bytes / 8;
}

static void add_fenced(WgmmaWarp *own, const uint64_t *row, unsigned shift)
{
    Fingerprint print = fingerprint(row, shift);
    if (print != SAME_IN_ALL_LANES)
        *LIST_ADD(own->fenced) = print;
}

void registers_note_fence(const Step *step)
{
    const Warp *warp = step->warp;
    WgmmaWarp *own = wgmma_warp(warp);
    own->fenced.count = 0;
    for (unsigned shift = 0; shift < 64; shift += 32) {
        for (size_t i = 0; i < live_local_rows(step->frame); i++)
            add_fenced(own, warp->local[i].bits, shift);
        for (size_t i = 0; i < step->frame->register_base + step->frame->function->register_count; i++)
            add_fenced(own, warp->registers[i].lane, shift);
    }
}

// A value that existed nowhere in the warp at the fence was written after it.
static bool is_fenced(const WgmmaWarp *own, Fingerprint print)
{
    for (size_t i = own->fenced.count; print != SAME_IN_ALL_LANES && i--;)
        if (own->fenced.items[i] == print)
            return true;
    return print == SAME_IN_ALL_LANES;
}

// Whether some of the lanes hold an accumulator in flight in that register, and if so, whose.
static bool holds_accumulator(const Step *step, Operand operand, uint32_t *serial)
{
    const WgmmaWarp *own = wgmma_warp(step->warp);
    EACH_LANE (lane, step->lanes & undefined_lanes(step->warp, step->frame, operand)) {
        Value value = register_read(step->warp, step->frame, operand, lane);
        uint32_t low = value.undefined, mark = is_mark(low) ? low : value.undefined >> 32;
        *serial = serial_of_mark(own, mark);
        if (is_mark(mark) && *serial >= own->completed && *serial < own->issued)
            return true;
        // One half of a register has only a part of the mark.
        for (*serial = own->completed; value.undefined <= UINT16_MAX && *serial < own->issued; ++*serial)
            if (step_site(&wgmma_at(step->warp, *serial)->step) == value.origin)
                return true;
    }
    return false;
}

static void check_read(const Step *step, Operand operand)
{
    uint32_t serial;
    if (!holds_accumulator(step, operand, &serial))
        return;
    report_register_in_flight(step, serial, MISUSE_READ);
    register_define(step->warp, step->frame, operand, step->lanes);
}

// Operations of one shape accumulate in order, and need no fence or wait between them.
static bool take_accumulator(const Step *step, Operand operand, bool adds)
{
    uint32_t serial;
    if (!holds_accumulator(step, operand, &serial))
        return !adds || is_fenced(wgmma_warp(step->warp), fingerprint(step_operand(step, operand), 0));
    const MatrixForm *form = step->in->matrix, *earlier = wgmma_at(step->warp, serial)->step.in->matrix;
    if (adds && (earlier->n != form->n || earlier->k != form->k))
        report_register_in_flight(step, serial, MISUSE_OTHER_SHAPE);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        Value value = register_read(step->warp, step->frame, operand, lane);
        if (is_mark(value.undefined))
            register_write(step->warp, step->frame, operand, lane, (Value){.bits = value.bits});
    }
    return true;
}

void registers_take_operands(const Step *step, WgmmaPart *part, bool adds)
{
    const MatrixForm *form = step->in->matrix;
    const WgmmaWarp *own = wgmma_warp(step->warp);
    bool factor_is_fenced = true, sums_are_fenced = own->last_fence != NO_SITE;
    for (unsigned r = 0; r < form->fragments[ROLE_A].registers; r++) {
        check_read(step, form->sources[r]);
        part->factor[r] = fingerprint(step_operand(step, form->sources[r]), 0);
        factor_is_fenced &= is_fenced(own, part->factor[r]);
    }
    for (unsigned r = 0; r < form->result_count; r++)
        sums_are_fenced &= take_accumulator(step, fragment_sources(step, ROLE_C)[r], adds);
    if (!sums_are_fenced || !factor_is_fenced)
        report_missing_fence(step, sums_are_fenced ? ROLE_A : ROLE_C);
}

void registers_mark_in_flight(const Step *step, uint32_t serial)
{
    const MatrixForm *form = step->in->matrix;
    Value value = {0, (uint32_t)MARK << SERIAL_BITS | (serial & SERIAL_MASK), step_site(step)};
    for (const Operand *result = form->results; result < form->results + form->result_count; result++) {
        const uint64_t *row = step_operand(step, *result);
        add_fenced(wgmma_warp(step->warp), row, 0);
        EACH_LANE (lane, ~undefined_lanes(step->warp, step->frame, *result)) {
            value.bits = row[lane];
            register_write(step->warp, step->frame, *result, lane, value);
        }
    }
}

// Removes the marks of completed operations, and gives the lanes that are then wholly defined.
WIDE_VECTORS static LaneMask remove_marks(uint64_t *undefined, uint32_t completed, uint32_t in_flight)
{
    uint64_t defined = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        uint64_t low = (uint32_t)undefined[lane], high = undefined[lane] >> 32;
        low &= -(uint64_t)((low >> SERIAL_BITS != MARK) | (((low - completed) & SERIAL_MASK) < in_flight));
        high &= -(uint64_t)((high >> SERIAL_BITS != MARK) | (((high - completed) & SERIAL_MASK) < in_flight));
        undefined[lane] = low | high << 32;
        defined |= -(uint64_t)(undefined[lane] == 0) & LANE_BITS[lane];
    }
    return defined;
}

void registers_complete(const Step *wait)
{
    Warp *warp = wait->warp;
    const WgmmaWarp *own = wgmma_warp(warp);
    uint32_t in_flight = own->issued - own->completed;
    for (size_t i = 0; i < live_local_rows(wait->frame); i++)
        remove_marks(warp->local[i].undefined.bits, own->completed, in_flight);
    const CallFrame *entry = &step_launch(wait)->kernel->entry;
    for (Operand i = 0; i < (Operand)warp->register_room; i++)
        if (undefined_lanes(warp, entry, i))
            register_define(warp, entry, i, remove_marks(warp->undefined[i].bits, own->completed, in_flight));
}

static bool has_other_copy(const Step *step, Fingerprint print, size_t word)
{
    for (size_t other = 0; other < 2 * live_local_rows(step->frame); other++)
        if (other != word && fingerprint(step->warp->local[other / 2].bits, other % 2 * 32) == print)
            return true;
    return false;
}

// A temporary can hold a copy of one register, so A is taken for overwritten when all its last copies are.
// Before the commit it is not: the compiler gives each wgmma of an unrolled loop registers of its own.
static void check_factor_overwritten(const Step *step, size_t word)
{
    const WgmmaWarp *own = wgmma_warp(step->warp);
    Fingerprint print = fingerprint(step->warp->local[word / 2].bits, word % 2 * 32);
    for (uint32_t serial = own->completed; print != SAME_IN_ALL_LANES && serial < own->issued; serial++) {
        WgmmaPart *part = wgmma_part(step->warp, serial);
        unsigned matching = 0, unknown = 0;
        for (unsigned r = 0; r < FACTOR_REGISTERS; r++) {
            matching |= (unsigned)(part->factor[r] == print) << r;
            unknown |= (unsigned)(part->factor[r] == SAME_IN_ALL_LANES) << r;
        }
        if (!matching || part->group == own->open_group || has_other_copy(step, print, word))
            continue;
        part->factor_overwritten |= matching;
        if ((part->factor_overwritten | unknown) == (1U << FACTOR_REGISTERS) - 1)
            report_register_in_flight(step, serial, MISUSE_WRITE_FACTOR);
    }
}

// The step stores `source`, from bit `shift` on, into a word of local memory.
static void check_overwritten(const Step *step, size_t word, Operand source, unsigned shift)
{
    const WgmmaWarp *own = wgmma_warp(step->warp);
    unsigned lane = __builtin_ctz(step->lanes);
    const LocalRow *row = &step->warp->local[word / 2];
    uint32_t old = row->undefined.bits[lane] >> word % 2 * 32;
    Value stored = register_read(step->warp, step->frame, source, lane);
    if (is_mark(old) && !stored.undefined)
        report_register_in_flight(step, serial_of_mark(own, old), MISUSE_WRITE_SUM);
    else if (!old && fingerprint(step_operand(step, source), shift) != fingerprint(row->bits, word % 2 * 32))
        check_factor_overwritten(step, word);
}

// False if it is not a store to local memory.
static bool check_local_store(const Step *step)
{
    const Instruction *in = step->in;
    uint64_t address = step_source(step, 0)[__builtin_ctz(step->lanes)] + in->offset;
    if (in->space != SPACE_GENERIC && in->space != SPACE_LOCAL)
        return false;
    Region region = region_near(step, in->space == SPACE_LOCAL ? LOCAL_WINDOW + (uint32_t)address : address);
    uint32_t offset = (uint32_t)address - (uint32_t)region.base;
    if (region.kind != REGION_LOCAL)
        return false;
    for (unsigned at = 0; at < (unsigned)in->size * in->count; at += 4)
        if ((uint64_t)offset + at - region.first < region.size)
            check_overwritten(step, (size_t)region.local_base * 2 + (offset + at) / 4,
                              in->sources[1 + at / in->size], at % in->size * 8);
    return true;
}

// The lowering of moves, calls and returns uses these, on whole words.
static bool only_copies(const Instruction *in)
{
    switch (in->mode) {
    case ALU_MOVE:
    case ALU_PACK:
    case ALU_INSERT:
        return true;
    case ALU_UNPACK:
        return in->size >= 4;
    case ALU_CONVERT:
        return !type_is_float(in->type) && !type_is_float(in->source_type) && type_bits(in->type) >= 32 &&
               type_bits(in->source_type) >= 32;
    default:
        return false;
    }
}

void matrix_check_registers(const Step *whole)
{
    const Instruction *in = whole->in;
    if (in->op == OP_ALU ? only_copies(in)
                         : in->op == OP_CALL && in->call->callee && !in->call->callee->is_external)
        return;
    Step step = *whole;
    EACH_LANE (lane, in->guard == NO_OPERAND ? 0 : whole->lanes)
        step.lanes ^= (LaneMask)((step_operand(whole, in->guard)[lane] & 1) == in->guard_negated) << lane;
    if (!step.lanes || (in->op == OP_STORE && check_local_store(&step)))
        return;
    for (unsigned s = 0; s < MAX_SOURCES; s++)
        if (in->sources[s] >= 0)
            check_read(&step, in->sources[s]);
    if (in->op == OP_MATRIX && in->mode != MATRIX_ASYNC_MULTIPLY)
        for (unsigned s = 0; s < in->matrix->source_count; s++)
            check_read(&step, in->matrix->sources[s]);
}
