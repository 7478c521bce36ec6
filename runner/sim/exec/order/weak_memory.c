#include "sim/exec/order/weak_memory.h"

#include "sim/alu/alu.h"
#include "sim/exec/instructions.h"
#include "sim/exec/order/director.h"
#include "sim/exec/order/history.h"
#include "sim/exec/order/load_buffering.h"
#include "sim/exec/order/overtaking.h"
#include "sim/exec/order/polling.h"
#include "sim/exec/order/step_log.h"
#include "sim/exec/order/stepping.h"
#include "sim/schedule/coverage.h"

#include <stdlib.h>

enum { MOST_INEXACT_WORK = 400000, ACCESS_WORK = 4, LAST_BLOCKS = 2, MOST_RESUMPTIONS = 2 };

bool weak_memory_is_on;

static struct {
    bool is_exact, is_spent;
    uint64_t work, histories_work_at_start;
    uint32_t move_count, resumptions;
    WeakAccess last;
} weak;

void weak_memory_start(bool exact)
{
    if (exact || !weak_memory_is_on) {
        histories_forget();
        weak.histories_work_at_start = histories_work();
        weak.work = 0;
    }
    weak.is_exact = exact;
    weak_memory_is_on = exact || !weak.is_spent;
}

// The last block often gathers what the others have made, long after a large launch has spent the budget.
void weak_memory_note_block_start(const Launch *launch)
{
    if (!weak.is_spent || launch->mode != MODE_WEAK_WARPS || weak.resumptions == MOST_RESUMPTIONS ||
        launch->blocks_started + LAST_BLOCKS != launch->block_count)
        return;
    weak.resumptions++;
    weak.is_spent = false;
    weak_memory_start(false);
}

void weak_memory_stop(void)
{
    histories_forget();
    load_buffering_forget();
    weak_memory_is_on = false;
}

static void charge(uint64_t work)
{
    weak.work += work;
    if (!weak.is_exact && weak.work + histories_work() - weak.histories_work_at_start > MOST_INEXACT_WORK) {
        weak.is_spent = true;
        weak_memory_stop();
    }
}

void weak_memory_set_move_count(uint32_t moves)
{
    weak.move_count = moves;
}

const WeakAccess *weak_memory_last_access(void)
{
    return &weak.last;
}

static void execute(const Step *step)
{
    (step->in->op == OP_LOAD ? exec_load : step->in->op == OP_STORE ? exec_store : exec_atomic)(step);
}

typedef enum { USE_IMPOSSIBLE, USE_READS, USE_WRITES, USE_OVERTAKES } StoreUse;

static uint64_t operand(const Step *step, unsigned index, unsigned lane)
{
    return step->in->sources[index] == NO_OPERAND
               ? 0
               : step_source(step, index)[lane] & size_mask(step->in->size);
}

// An update that changes nothing, such as atomicAdd(p, 0), can be performed just before an update that has
// already run, if that one could not tell.
static bool can_go_unnoticed(const Step *step, unsigned lane, const Store *store, const Store *next)
{
    const Instruction *in = step->in;
    uint64_t stored = alu_atomic(in, store->bits, operand(step, 1, lane), operand(step, 2, lane));
    return next->is_blind && !step_may_release(step, lane) && (stored & size_mask(in->size)) == store->bits;
}

// What the access does if it reads or follows store `index`. Nothing comes between an update and the store
// that it read (PTX ISA 8.10.3); a compare-and-swap that fails only reads.
static StoreUse use_of(const Step *step, unsigned lane, const StoreHistory *history, unsigned index)
{
    const Instruction *in = step->in;
    const Store *store = history->stores[index],
                *next = index + 1 < history->count ? history->stores[index + 1] : NULL;
    if (in->op == OP_LOAD ||
        (in->op == OP_ATOMIC && alu_atomic_is_compare_and_swap(in) && store->bits != operand(step, 1, lane)))
        return USE_READS;
    if (!next || !next->is_update)
        return USE_WRITES;
    if (in->op == OP_ATOMIC && site_flow(step_site(step)) && can_go_unnoticed(step, lane, store, next))
        return USE_READS;
    // The steps that a learner has seen must stay true.
    bool overtakes = step_launch(step)->mode != MODE_DIRECTED &&
                     overtaking_is_possible(step, lane, history, index) &&
                     (!weak.is_exact || overtaking_can_differ(step, history, index));
    return overtakes ? USE_OVERTAKES : USE_IMPOSSIBLE;
}

typedef struct {
    unsigned count;
    unsigned indexes[MOST_STORES]; // the newest first
    uint32_t made_by[MOST_STORES];
} StoreChoices;

// The toolkit's own synchronisation counts on more than PTX promises, such as a shuffle that orders loads.
static bool must_take_newest(const Step *step, unsigned lane, const StoreHistory *history)
{
    return step_launch(step)->checked->in_toolkit || site_is_in_collective(step_site(step)) ||
           (!weak.is_exact &&
            history_owes_newest(history, moment_now(step->warp->checked, lane), step_site(step)));
}

static StoreChoices find_choices(const Step *step, unsigned lane, const StoreHistory *history,
                                 FenceSet fences)
{
    StoreChoices choices = {0};
    for (unsigned index = history->count; index--;)
        if (use_of(step, lane, history, index) != USE_IMPOSSIBLE) {
            choices.made_by[choices.count] = history->stores[index]->made_by;
            choices.indexes[choices.count++] = index;
        }
    if (choices.count == 1)
        return choices;
    unsigned oldest = must_take_newest(step, lane, history)
                          ? history->count - 1
                          : history_oldest_visible(history, step->warp->checked, lane, fences);
    while (choices.indexes[choices.count - 1] < oldest)
        choices.count--;
    return choices;
}

static Store *new_store(const Step *step, Moment moment, MemoryTarget target,
                        ReleaseSnapshot *released_before)
{
    Store *store = sim_zeroed(sizeof *store);
    store_take_from_memory(store, &step->warp->block->checked, target);
    store->released_before = released_before;
    store->writer = moment;
    store->site = step_site(step);
    store->made_by = weak.move_count;
    store->is_update = step->in->op == OP_ATOMIC;
    store->is_blind = store->is_update && !site_flow(step_site(step));
    return store;
}

// An atomic whose scope is the block need not see the updates of other blocks, and then overwrites them (PTX
// ISA 8.10.3). That is a race, so only a witness asks for it.
static unsigned last_store_in_scope(const Step *step, const StoreHistory *history)
{
    const CheckedBlock *block = &step->warp->block->checked;
    unsigned index = history->count - 1;
    while (index && step->in->scope == SCOPE_CTA &&
           history->stores[index]->writer.actor - block->first_actor >= block->launch->warps_per_block &&
           !moment_happens_before(history->stores[index]->writer, step->warp->checked,
                                  __builtin_ctz(step->lanes)))
        index--;
    return index;
}

static unsigned choose_store(const Step *step, const StoreHistory *history, const StoreChoices *choices,
                             uint32_t asked)
{
    const Store *oldest = history->stores[choices->indexes[choices->count - 1]];
    uint32_t answer = schedule_choose(
        step->in->op == OP_STORE ? CHOICE_STORE_BEFORE : CHOICE_STORE_READ,
        (Candidates){.count = choices->count,
                     .usual = asked < choices->count ? asked : choices->count - 1,
                     .made_by = choices->made_by,
                     .is_first_access = !(step->warp->has_accessed_strongly & step->lanes),
                     .oldest_was_read = choices->count > 1 && store_was_read_at(oldest, step_site(step))});
    if (answer == ANSWER_ABANDON)
        step_launch(step)->is_abandoned = true;
    return choices->indexes[answer == ANSWER_ABANDON ? 0 : answer];
}

static void note_chain(const Step *step, Moment moment, MemoryTarget target)
{
    const Instruction *in = step->in;
    bool accumulates = in->op == OP_ATOMIC && !site_flow(step_site(step)) && !alu_atomic_is_exchange(in) &&
                       !alu_atomic_is_compare_and_swap(in) && !step_may_release(step, moment.lane);
    load_buffering_note(&(ChainAccess){.warp = step->warp->checked,
                                       .lane = moment.lane,
                                       .moment = moment,
                                       .location = target_location(target, &step->warp->block->checked),
                                       .reads = step->in->op != OP_STORE,
                                       .writes = weak.last.wrote,
                                       .is_waited_for = site_flow(step_site(step)) & FLOW_LOOP_EXIT,
                                       .accumulation = accumulates ? in : NULL,
                                       .source = weak.last.source,
                                       .move = weak.move_count});
}

// The updates that `store` has overtaken were logged with the values that they had at first.
static void revise_logged_updates(const Step *step, const StoreHistory *history, unsigned index,
                                  const Store *store)
{
    CheckedBlock *block = &step->warp->block->checked;
    for (unsigned i = index + 1; step_log_count() && i < history->count; i++) {
        char read[VALUE_TEXT];
        step_log_spell_value(history->target, read);
        store_put_in_memory(history->stores[i], block, history->target);
        step_log_revise(step, history->target, history->stores[i]->rank, read);
    }
    store_put_in_memory(store, block, history->target);
}

// The instruction itself runs as it always does, on memory that holds the chosen store for that moment.
static void access_with_history(const Step *step, unsigned lane, MemoryTarget target)
{
    CheckedWarp *warp = step->warp->checked;
    StoreHistory *history = history_of(warp->block, target);
    FenceSet fences = fences_before(warp, lane);
    StoreChoices choices = find_choices(step, lane, history, fences);
    uint32_t asked = director_take_option();
    bool overwrites = asked == OPTION_OLDEST && step->in->op == OP_ATOMIC &&
                      !alu_atomic_is_compare_and_swap(step->in) &&
                      last_store_in_scope(step, history) + 1 < history->count;
    unsigned index =
        overwrites ? last_store_in_scope(step, history) : choose_store(step, history, &choices, asked);
    const Store *source = history->stores[index], *newest = history->stores[history->count - 1];
    StoreUse use = overwrites ? USE_WRITES : use_of(step, lane, history, index);
    weak.last = (WeakAccess){.wrote = use != USE_READS,
                             .source = step->in->op == OP_STORE ? 0 : source->made_by,
                             .bits = source->bits,
                             .source_rank = source->rank,
                             .is_stale = source != newest};
    Store present = {0};
    step_log_before(step, lane, target);
    if (weak.last.is_stale) {
        store_take_from_memory(&present, warp->block, target);
        history_rewind(history, index, warp->block);
        // The thread has yet to see the newest value, so a spin on this one is no deadlock.
        device.changes += !weak.is_exact;
    }
    step_log_reading(step, lane, target);
    StoreReader reader = {moment_now(warp, lane), step_site(step), weak.last.is_stale};
    ReleaseSnapshot *before =
        weak.last.wrote && step_may_release(step, lane) ? history_save_releases(history, warp->block) : NULL;
    execute(step);
    Store *store = weak.last.wrote ? new_store(step, reader.moment, target, before) : NULL;
    if (use == USE_OVERTAKES) {
        overtaking_redo(history, index, store, &present);
        revise_logged_updates(step, history, index, store);
    }
    if (store)
        overtaking_note_store(store, step, lane);
    history_add(history, overwrites ? history->count - 1 : index, &reader, store, fences);
    if (step_launch(step)->is_searched && coverage_may_be_complete())
        note_chain(step, reader.moment, target);
    weak.last.rank = store ? store->rank : 0;
    step_log_after(step, lane, target, &weak.last);
    if (weak.last.is_stale && !overwrites)
        store_put_in_memory(&present, warp->block, target);
    release_snapshot_free(present.released);
}

static bool has_history(const Step *step, MemoryTarget target)
{
    return weak_memory_is_on && target.allocation && step->in->size <= sizeof(uint64_t) &&
           (step->in->op == OP_ATOMIC || step->in->count == 1);
}

static void access_by_lane(const Step *step, unsigned lane)
{
    MemoryTarget target = step_target(step, lane);
    if (has_history(step, target)) {
        access_with_history(step, lane, target);
        step->warp->has_accessed_strongly |= step->lanes;
        charge(ACCESS_WORK);
        return;
    }
    weak.last = (WeakAccess){.wrote = step->in->op != OP_LOAD};
    if (!target.allocation) {
        execute(step);
        return;
    }
    coverage_note(MATTERS_UNEXPLORED);
    step_log_reading(step, lane, target);
    execute(step);
    step_log_after(step, lane, target, &weak.last);
}

bool weak_memory_applies(const Step *step)
{
    const SteppedWarp *stepped = step->warp->stepped;
    if (instruction_is_strong(step->in) || !stepped || !instruction_accesses_memory(step->in))
        return instruction_is_strong(step->in);
    if (step_launch(step)->mode == MODE_DIRECTED)
        return step->lanes & stepped->logged;
    return settings.direction.race &&
           director_follows(step_target(step, __builtin_ctz(step->lanes)).allocation);
}

bool weak_memory_access(const Step *step)
{
    polling_begin_instruction();
    for (LaneMask left = step->lanes; left;) {
        unsigned lane = step->in->op == OP_ATOMIC ? choose_lane(left) : (unsigned)__builtin_ctz(left);
        left &= ~(1U << lane);
        access_by_lane(&(Step){step->warp, step->frame, step->in, 1U << lane}, lane);
    }
    return polling_end_instruction(step);
}

bool weak_memory_has_block_fences(const Launch *launch)
{
    return launch->kernel->has_block_fence && (launch->block_count > 1 || launch->has_companions);
}

// A cluster's fence is taken for the device's, which hides the stale values that it allows between clusters.
void weak_memory_fence(const Step *step)
{
    bool is_for_block = step->in->scope == SCOPE_CTA && weak_memory_has_block_fences(step_launch(step));
    bool is_sc = step->in->mode == FENCE_SEQUENTIAL;
    if (is_sc && step->in->scope == SCOPE_CLUSTER)
        coverage_note(MATTERS_UNEXPLORED);
    CheckedWarp *warp = step->warp->checked;
    Moment moment = moment_now(warp, 0);
    EACH_LANE (lane, step_launch(step)->mode == MODE_DIRECTED ? 0 : step->lanes)
        step_log_other(step, lane);
    exec_fence(step);
    EACH_LANE (lane, step->lanes) {
        moment.lane = lane;
        overtaking_note_fence(warp, lane, step->in->scope);
        if (weak_memory_is_on && is_sc)
            histories_note_fence(warp, moment, is_for_block);
        charge(ACCESS_WORK);
    }
}

unsigned weak_memory_spell_choices(const Step *step, unsigned lane, char values[][VALUE_TEXT], unsigned room)
{
    MemoryTarget target = step_target(step, lane);
    if (!has_history(step, target) || step->in->op == OP_STORE)
        return 0;
    CheckedWarp *warp = step->warp->checked;
    StoreHistory *history = history_of(warp->block, target);
    StoreChoices choices = find_choices(step, lane, history, fences_before(warp, lane));
    Store present = {0};
    store_take_from_memory(&present, warp->block, target);
    unsigned count = 0;
    for (; count < choices.count && count < room; count++) {
        store_put_in_memory(history->stores[choices.indexes[count]], warp->block, target);
        step_log_spell_value(target, values[count]);
    }
    store_put_in_memory(&present, warp->block, target);
    release_snapshot_free(present.released);
    return count;
}
