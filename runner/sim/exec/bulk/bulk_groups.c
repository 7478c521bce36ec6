// When bulk copies are known to be over: a thread's groups of stores, and the copies that a block must
// outlive.
#include "sim/exec/bulk/bulk.h"
#include "sim/exec/instructions.h"

#include <stdlib.h>

typedef struct {
    const Warp *warp;
    unsigned lane;
    uint32_t commits; // since it was issued
    AsyncId reading, writing;
} GroupedStore;

typedef struct {
    const Warp *warp;
    unsigned lane;
    SiteId site;
    AsyncId id;
    bool writes;
} Unfinished;

typedef struct BulkCopies {
    LIST(GroupedStore) stores;
    LIST(Unfinished) unfinished;
} BulkCopies;

static BulkCopies *copies_of(Block *block)
{
    return block->bulk_copies ? block->bulk_copies : (block->bulk_copies = sim_zeroed(sizeof(BulkCopies)));
}

void bulk_join_group(const BulkCopy *copy)
{
    Warp *warp = copy->step->warp;
    BulkCopies *copies = copies_of(warp->block);
    *LIST_ADD(copies->stores) = (GroupedStore){warp, copy->lane, 0, copy->reading, copy->writing};
}

static void await(const Step *step, unsigned lane, AsyncId *id)
{
    EventSource source = step_event_source(step, 1U << lane);
    if (*id)
        EMIT(async_wait, &source, *id);
    *id = 0;
}

void exec_bulk_group(const Step *step)
{
    const Instruction *in = step->in;
    BulkCopies *copies = copies_of(step->warp->block);
    size_t kept = 0;
    for (size_t i = 0; i < copies->stores.count; i++) {
        GroupedStore store = copies->stores.items[i];
        bool is_own = store.warp == step->warp && step->lanes >> store.lane & 1;
        if (is_own && in->mode == BULK_COMMIT) {
            store.commits++;
        } else if (is_own && store.commits > in->target) {
            await(step, store.lane, &store.reading);
            if (in->mode == BULK_WAIT)
                await(step, store.lane, &store.writing);
        }
        if (store.writing)
            copies->stores.items[kept++] = store;
    }
    copies->stores.count = kept;
}

static void report_exit(const Block *block, const Unfinished *copy)
{
    Finding *finding = finding_open(KIND_USE_AFTER_FREE, SEVERITY_ERROR, copy->site, NO_SITE);
    if (!finding)
        return;
    ThreadName name = thread_name(copy->warp, 1U << copy->lane);
    const char *whose = block == copy->warp->block
                            ? "its block"
                            : finding_text(finding, "the cluster's block of rank %u", block->rank);
    finding_set_message(
        finding,
        "In a kernel, %s starts an asynchronous copy %s the shared memory of %s, and that block "
        "can exit before the copy is done.",
        name.text, copy->writes ? "into" : "from", whose);
    finding_label(finding, copy->site, "%s starts the copy", name.text);
    bool has_group =
        site_instruction(copy->site)->op == OP_BULK_COPY && site_instruction(copy->site)->mode == BULK_STORE;
    finding_set_cause(finding,
                      (Cause){.id = has_group ? CAUSE_EXIT_DURING_BULK_STORE : CAUSE_EXIT_DURING_BULK_COPY});
    finding->hazard = true;
}

void bulk_note_unfinished(const Step *step, unsigned lane, Block *block, AsyncId id, bool writes)
{
    BulkCopies *copies = copies_of(block);
    Unfinished copy = {step->warp, lane, step_site(step), id, writes};
    if (block->live_warps)
        *LIST_ADD(copies->unfinished) = copy;
    else
        report_exit(block, &copy);
}

static bool is_seen_complete(AsyncId id, Warp *warp, LaneMask lanes)
{
    EACH_LANE (lane, lanes)
        if (check_async_is_complete(id, warp->checked, lane))
            return true;
    return false;
}

void bulk_note_exit(Warp *warp, LaneMask lanes)
{
    BulkCopies *copies = warp->block->bulk_copies;
    size_t kept = 0;
    for (size_t i = 0; i < copies->unfinished.count; i++) {
        Unfinished copy = copies->unfinished.items[i];
        if (is_seen_complete(copy.id, warp, lanes))
            continue;
        if (warp->block->live_warps)
            copies->unfinished.items[kept++] = copy;
        else
            report_exit(warp->block, &copy);
    }
    copies->unfinished.count = kept;
}

void bulk_free(Block *block)
{
    if (!block->bulk_copies)
        return;
    free(block->bulk_copies->stores.items);
    free(block->bulk_copies->unfinished.items);
    free(block->bulk_copies);
    block->bulk_copies = NULL;
}
