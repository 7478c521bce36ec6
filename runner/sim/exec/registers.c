#include "sim/exec/registers.h"

#include "sim/alu/alu.h"
#include "sim/report/undefined_use.h"

#define EIGHT_BITS(n)                                                                                        \
    1ULL << (n), 2ULL << (n), 4ULL << (n), 8ULL << (n), 16ULL << (n), 32ULL << (n), 64ULL << (n),            \
        128ULL << (n)
const uint64_t LANE_BITS[WARP_SIZE] = {EIGHT_BITS(0), EIGHT_BITS(8), EIGHT_BITS(16), EIGHT_BITS(24)};

static void set_undefined_lanes(Warp *warp, size_t index, LaneMask lanes)
{
    warp->undefined_registers += (lanes != 0) - (warp->undefined_lanes[index] != 0);
    warp->undefined_lanes[index] = lanes;
}

Value register_read(const Warp *warp, const CallFrame *frame, Operand operand, unsigned lane)
{
    const Row *row = operand_row(operand, warp->registers + frame->register_base, frame->function->constants);
    if (!(undefined_lanes(warp, frame, operand) >> lane & 1))
        return (Value){row->lane[lane], 0, NO_SITE};
    const UndefinedRow *undefined = &warp->undefined[frame->register_base + operand];
    return (Value){row->lane[lane], undefined->bits[lane], undefined->origin[lane]};
}

static void mark(Warp *warp, size_t index, unsigned lane, uint64_t undefined, Origin origin)
{
    LaneMask others = warp->undefined_lanes[index] & ~(1U << lane);
    set_undefined_lanes(warp, index, undefined ? others | 1U << lane : others);
    if (!undefined)
        return;
    if (!warp->undefined)
        warp->undefined = sim_resize(NULL, warp->register_room * sizeof *warp->undefined);
    warp->undefined[index].bits[lane] = undefined;
    warp->undefined[index].origin[lane] = origin;
}

void register_write(Warp *warp, const CallFrame *frame, Operand operand, unsigned lane, Value value)
{
    if (operand < 0)
        return;
    size_t index = frame->register_base + operand;
    warp->registers[index].lane[lane] = value.bits;
    if (value.undefined || warp->undefined_registers)
        mark(warp, index, lane, value.undefined, value.origin);
}

void register_define(Warp *warp, const CallFrame *frame, Operand operand, LaneMask lanes)
{
    LaneMask undefined = undefined_lanes(warp, frame, operand);
    if (undefined & lanes)
        set_undefined_lanes(warp, frame->register_base + operand, undefined & ~lanes);
}

WIDE_VECTORS static void blend(uint64_t *restrict to, const uint64_t *restrict from, uint64_t lanes)
{
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        uint64_t take = -(uint64_t)((lanes & LANE_BITS[lane]) != 0);
        to[lane] = (from[lane] & take) | (to[lane] & ~take);
    }
}

void register_fill(const Step *step, const uint64_t values[WARP_SIZE])
{
    Operand result = step->in->results[0];
    if (result < 0)
        return;
    blend(step->warp->registers[step->frame->register_base + result].lane, values, step->lanes);
    register_define(step->warp, step->frame, result, step->lanes);
}

WIDE_VECTORS static void blend_uniform(uint64_t *to, uint64_t value, uint64_t lanes)
{
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        uint64_t take = -(uint64_t)((lanes & LANE_BITS[lane]) != 0);
        to[lane] = (value & take) | (to[lane] & ~take);
    }
}

void register_fill_uniform(const Step *step, uint64_t value)
{
    Operand result = step->in->results[0];
    if (result < 0)
        return;
    blend_uniform(step->warp->registers[step->frame->register_base + result].lane, value, step->lanes);
    register_define(step->warp, step->frame, result, step->lanes);
}

void register_move(Warp *warp, const CallFrame *to_frame, Operand to, const CallFrame *from_frame,
                   Operand from, LaneMask lanes)
{
    if (to == NO_OPERAND || from == NO_OPERAND)
        return;
    const Row *row =
        operand_row(from, warp->registers + from_frame->register_base, from_frame->function->constants);
    blend(warp->registers[to_frame->register_base + to].lane, row->lane, lanes);
    register_define(warp, to_frame, to, lanes);
    EACH_LANE (lane, lanes & undefined_lanes(warp, from_frame, from))
        register_write(warp, to_frame, to, lane, register_read(warp, from_frame, from, lane));
}

void report_undefined(const Step *step, Origin origin, const char *use)
{
    SiteId site = step_site(step);
    // The toolkit's kernels compute with the unset tails of tiles and then drop them.
    if (!step_launch(step)->checked->in_toolkit || site_user_line(site))
        undefined_report_use(origin, site, use, NULL, 0);
}

// The math library branches on its arguments, and indexes tables with them. It gives some result for any
// bits, so the lanes go on with the bits that they have, and all that the call yields is undefined.
static bool taint_library_call(const Step *step, Operand operand, LaneMask lanes)
{
    if (!step->frame->library_call || step->in->op == OP_ATOMIC || step->in->op == OP_WARP)
        return false;
    EACH_LANE (lane, lanes & ~step->warp->tainted_in_library)
        step->warp->library_origins[lane] = register_read(step->warp, step->frame, operand, lane).origin;
    step->warp->tainted_in_library |= lanes;
    return true;
}

LaneMask require_defined(const Step *step, Operand operand, const char *use)
{
    LaneMask lanes = step->lanes & undefined_lanes(step->warp, step->frame, operand);
    if (!lanes || taint_library_call(step, operand, lanes))
        return 0;
    Origin reported = ORIGIN_KERNEL;
    EACH_LANE (lane, lanes) {
        Origin origin = register_read(step->warp, step->frame, operand, lane).origin;
        if (origin != reported)
            report_undefined(step, reported = origin, use);
    }
    return lanes;
}

typedef struct {
    uint64_t bits[MAX_RESULTS];
    Origin origin;
} UndefinedResults;

static UndefinedResults undefined_results(const Step *step, unsigned lane)
{
    const Instruction *in = step->in;
    uint64_t values[MAX_SOURCES] = {0}, undefined[MAX_SOURCES] = {0};
    Origin origins[MAX_SOURCES] = {0};
    unsigned undefined_sources = 0;
    for (unsigned s = 0; s < MAX_SOURCES; s++)
        if (in->sources[s] != NO_OPERAND) {
            Value value = register_read(step->warp, step->frame, in->sources[s], lane);
            values[s] = value.bits, undefined[s] = value.undefined, origins[s] = value.origin;
            undefined_sources += value.undefined != 0;
        }
    UndefinedResults results = {0};
    alu_undefined(in, values, undefined, results.bits);

    // The origin is that of the first source that can make the result undefined alone.
    for (unsigned s = 0; s < MAX_SOURCES; s++) {
        if (!undefined[s])
            continue;
        results.origin = origins[s];
        if (!--undefined_sources)
            break;
        uint64_t alone[MAX_SOURCES] = {0}, tainted[MAX_RESULTS] = {0};
        alone[s] = undefined[s];
        alu_undefined(in, values, alone, tainted);
        if (tainted[0])
            break;
    }
    return results;
}

void exec_alu_with_undefined(const Step *step)
{
    const Instruction *in = step->in;
    Warp *warp = step->warp;
    const CallFrame *frame = step->frame;
    LaneMask affected = 0;
    for (unsigned s = 0; s < MAX_SOURCES; s++)
        affected |= step->lanes & undefined_lanes(warp, frame, in->sources[s]);
    UndefinedResults results[WARP_SIZE];
    Origin noted = NO_SITE;
    EACH_LANE (lane, affected) {
        results[lane] = undefined_results(step, lane);
        if (results[lane].origin != noted && alu_is_arithmetic(in))
            undefined_note_arithmetic(noted = results[lane].origin);
    }

    in->alu(in, warp->registers + frame->register_base, frame->function->constants, step->lanes);
    for (unsigned r = 0; r < MAX_RESULTS; r++) {
        register_define(warp, frame, in->results[r], step->lanes);
        EACH_LANE (lane, in->results[r] >= 0 ? affected : 0)
            mark(warp, frame->register_base + in->results[r], lane, results[lane].bits[r],
                 results[lane].origin);
    }
}
