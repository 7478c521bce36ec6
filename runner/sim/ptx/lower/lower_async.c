// cp.async and mbarriers.
#include "sim/ptx/lower/lower_memory.h"

// The last operand, if any, is how many bytes to read, or a predicate that says to read none.
static Operand source_size(Decoder *d, Statement *st, uint64_t size)
{
    if (st->argument_count < 4)
        return NO_OPERAND;
    Operand last = source_at(d, st, 3, TYPE_U32);
    if (st->arguments[3].bits != 1)
        return last;
    return into_temporary(
        d, emit_alu(d, ALU_SELECT, TYPE_U32, NO_OPERAND, constant(d, 0), constant(d, size), last));
}

static void lower_copy(Decoder *d, Statement *st)
{
    uint64_t size = number_at(d, st, 2);
    if (!take(st, MOD_SHARED) || !take(st, MOD_GLOBAL) || take_among(st, MOD_CA, MOD_CG) < 0 ||
        (size != 4 && size != 8 && size != 16))
        refuse(d, "a form of asynchronous copy");
    Address from = address_at(d, st, 1, SPACE_GLOBAL);
    Operand read = source_size(d, st, size);
    Instruction *in = emit_access(d, st, OP_ASYNC_COPY, address_at(d, st, 0, SPACE_SHARED), (unsigned)size);
    in->sources[1] = from.base;
    in->source_offset = from.offset;
    in->sources[2] = read;
}

static Instruction *emit_mbarrier(Decoder *d, Statement *st, MbarrierMode mode, unsigned address_index)
{
    bool has_value = st->argument_count > address_index + 1;
    Operand value = has_value
                        ? source_at(d, st, address_index + 1, mode == MBARRIER_TEST ? TYPE_U64 : TYPE_U32)
                        : NO_OPERAND;
    Instruction *in = emit_access(d, st, OP_MBARRIER, address_at(d, st, address_index, take_space(st)), 8);
    type_at(d, st, 0);
    in->mode = mode;
    in->sources[1] = value;
    in->results[0] = address_index > 0 ? result_at(d, st, 0) : NO_OPERAND;
    if (!has_value && (mode == MBARRIER_INIT || mode == MBARRIER_TEST || mode == MBARRIER_TEST_PARITY))
        refuse(d, "too few operands");
    return in;
}

void lower_async_copy(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    take(st, MOD_ASYNC);
    if (take(st, MOD_BULK)) {
        lower_bulk(d, st, 0);
    } else if (take(st, MOD_COMMIT_GROUP)) {
        emit(d, OP_ASYNC_COMMIT);
    } else if (take(st, MOD_WAIT_GROUP)) {
        emit(d, OP_ASYNC_WAIT)->target = (uint32_t)number_at(d, st, 0);
    } else if (take(st, MOD_WAIT_ALL)) {
        emit(d, OP_ASYNC_COMMIT);
        emit(d, OP_ASYNC_WAIT);
    } else if (take(st, MOD_MBARRIER) && take(st, MOD_ARRIVE)) {
        emit_mbarrier(d, st, take(st, MOD_NOINC) ? MBARRIER_ASYNC_ARRIVE_NOINC : MBARRIER_ASYNC_ARRIVE, 0);
    } else {
        lower_copy(d, st);
    }
}

// The operand after the address is a count of bytes, and an arrival counts as one.
static void count_bytes(Instruction *in)
{
    in->sources[2] = in->sources[1];
    in->sources[1] = NO_OPERAND;
}

static void lower_test(Decoder *d, Statement *st)
{
    MbarrierMode mode = take(st, MOD_PARITY) ? MBARRIER_TEST_PARITY : MBARRIER_TEST;
    if (st->argument_count > 3)
        argument_at(d, st, 3); // how long try_wait may sleep
    take_ordering(st, emit_mbarrier(d, st, mode, 1), ORDER_ACQUIRE, SCOPE_CTA);
}

static void lower_arrival(Decoder *d, Statement *st, MbarrierMode mode)
{
    take(st, MOD_NO_COMPLETE);
    Instruction *in = emit_mbarrier(d, st, mode, 1);
    take_ordering(st, in, ORDER_RELEASE, SCOPE_CTA);
    if (take(st, MOD_EXPECT_TX))
        count_bytes(in);
}

static void lower_transaction(Decoder *d, Statement *st)
{
    bool expects = take(st, MOD_EXPECT_TX);
    if (!expects && !take(st, MOD_COMPLETE_TX))
        refuse(d, "a mode is missing");
    Instruction *in = emit_mbarrier(d, st, expects ? MBARRIER_EXPECT_BYTES : MBARRIER_COMPLETE_BYTES, 0);
    take_ordering(st, in, ORDER_RELAXED, SCOPE_CTA);
    count_bytes(in);
}

void lower_mbarrier(Decoder *d, Statement *st, unsigned variant)
{
    (void)variant;
    if (take(st, MOD_INIT)) {
        emit_mbarrier(d, st, MBARRIER_INIT, 0);
    } else if (take(st, MOD_INVAL)) {
        emit_mbarrier(d, st, MBARRIER_INVALIDATE, 0);
    } else if (take(st, MOD_TEST_WAIT) || take(st, MOD_TRY_WAIT)) {
        lower_test(d, st);
    } else if (take(st, MOD_PENDING_COUNT)) {
        Operand state = source_at(d, st, 1, type_at(d, st, 0));
        Instruction *in = emit(d, OP_MBARRIER);
        in->mode = MBARRIER_PENDING_COUNT;
        in->sources[1] = state;
        in->results[0] = result_at(d, st, 0);
    } else if (take(st, MOD_ARRIVE)) {
        lower_arrival(d, st, MBARRIER_ARRIVE);
    } else if (take(st, MOD_ARRIVE_DROP)) {
        lower_arrival(d, st, MBARRIER_ARRIVE_DROP);
    } else {
        lower_transaction(d, st);
    }
}
