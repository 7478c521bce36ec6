#include "sim/exec/order/overtaking.h"

#include "sim/alu/alu.h"

enum { MOST_PENDING = 64 };

static Store *pending[MOST_PENDING]; // the latest stores that have an `update`; NULL in a free place
static uint64_t stores_made, updates_made;
static Table last_stores; // each thread's, by Store.serial

void overtaking_note_store(Store *store, const Step *step, unsigned lane)
{
    const Instruction *in = step->in;
    store->serial = ++stores_made;
    *table_slot(&last_stores, store->writer.actor, lane) = (void *)(uintptr_t)store->serial;
    if (!store->is_blind || alu_atomic_is_compare_and_swap(in) || store->defined != size_mask(in->size))
        return;
    Store **place = &pending[updates_made++ % MOST_PENDING];
    for (size_t i = 0; *place && i < MOST_PENDING; i++)
        place = pending[i] ? place : &pending[i];
    if (*place)
        (*place)->update = NULL;
    *place = store;
    store->update = in;
    store->operand = step_source(step, 1)[lane] & size_mask(in->size);
    store->acquired = in->order == ORDER_ACQUIRE || in->order == ORDER_ACQ_REL ? in->scope : SCOPE_NONE;
}

void overtaking_note_fence(CheckedWarp *warp, unsigned lane, Scope scope)
{
    for (Store **place = pending; place < pending + MOST_PENDING; place++)
        if (*place && (*place)->acquired < scope && store_write_is_known(*place, warp, lane))
            (*place)->acquired = scope;
}

void overtaking_forget_store(const Store *store)
{
    for (size_t i = 0; store->update && i < MOST_PENDING; i++)
        if (pending[i] == store)
            pending[i] = NULL;
}

void overtaking_forget_threads(void)
{
    table_free(&last_stores, NULL);
    last_stores = (Table){0};
    stores_made = updates_made = 0;
}

// A fence that has already run would have had to acquire what the write releases.
static bool would_synchronise(const Step *step, unsigned lane, const Store *update)
{
    const CheckedBlock *block = &step->warp->block->checked;
    bool is_near = update->writer.actor - block->first_actor < block->launch->warps_per_block;
    return update->acquired >= (is_near ? SCOPE_CTA : SCOPE_CLUSTER) && step_may_release(step, lane);
}

bool overtaking_is_possible(const Step *step, unsigned lane, const StoreHistory *history, unsigned index)
{
    for (unsigned i = history->count; --i > index;) {
        const Store *later = history->stores[i];
        if (!later->update || later->readers.count || would_synchronise(step, lane, later))
            return false;
    }
    return true;
}

static bool commutes_with(const Step *step, const Store *update)
{
    const Instruction *in = step->in;
    return in->op == OP_ATOMIC && !site_flow(step_site(step)) && in->mode == update->update->mode &&
           !alu_atomic_is_exchange(in);
}

// The lane must have been able to learn of something that an update's thread did afterwards.
bool overtaking_can_differ(const Step *step, const StoreHistory *history, unsigned index)
{
    for (unsigned i = index + 1; i < history->count; i++) {
        const Store *later = history->stores[i];
        bool is_followed =
            (uintptr_t)table_get(&last_stores, later->writer.actor, later->writer.lane) > later->serial;
        if ((is_followed || step_launch(step)->kernel->has_unordered_signal) && !commutes_with(step, later))
            return true;
    }
    return false;
}

static void take_value(Store *to, const Store *from)
{
    to->bits = from->bits;
    to->defined = from->defined;
    memcpy(to->origins, from->origins, sizeof to->origins);
}

void overtaking_redo(StoreHistory *history, unsigned index, const Store *store, Store *present)
{
    bool is_shared = history->target.allocation->kind == MEMORY_SHARED;
    const Store *before = store;
    for (unsigned i = index + 1; i < history->count; i++) {
        Store *later = history->stores[i];
        if (!alu_atomic_is_exchange(later->update)) {
            take_value(later, before);
            later->bits =
                (is_shared ? alu_shared_atomic : alu_atomic)(later->update, before->bits, later->operand, 0) &
                size_mask(history->target.size);
        }
        release_snapshot_join(&later->released, store->released);
        before = later;
    }
    take_value(present, before);
    release_snapshot_join(&present->released, store->released);
}
