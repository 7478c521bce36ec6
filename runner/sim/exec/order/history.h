// The recent stores to each location that strong accesses touch, in coherence order. Memory itself always
// holds the last one. Forgetting a store is always safe: threads then see a newer one.
#pragma once
#include "sim/exec/order/fence_order.h"
#include "sim/exec/order/target.h"

enum { MOST_STORES = 24 };

typedef struct {
    Moment moment;
    SiteId site;
    bool was_stale;
} StoreReader;

typedef struct {
    uint64_t bits, defined;
    Origin origins[2];
    ReleaseSnapshot *released;
    ReleaseSnapshot *released_before; // if it may release
    Moment writer;
    SiteId site;
    uint32_t made_by; // how many moves had been made once it was there
    double rank;      // rises along the coherence order, and never changes
    bool is_update;   // it read the store before it, so none can come between
    bool is_blind;    // ... and its thread made no use of that value
    LIST(StoreReader) readers;
    // See overtaking.h.
    const Instruction *update; // if it may be computed again
    uint64_t operand, serial;
    Scope acquired; // of the widest fence that follows it
    FenceSet before_write, before_reads, after_write, after_reads;
} Store;

typedef struct {
    MemoryTarget target;
    Store *stores[MOST_STORES + 1];
    unsigned count;
    CheckedBlock *first_user;
    ReleaseSnapshot *released_at_first;
    FenceSet before_forgotten; // fences before the accesses of stores that are no longer kept
} StoreHistory;

// `block` is the one that makes the access.
StoreHistory *history_of(CheckedBlock *block, MemoryTarget target);

// The index of the oldest store that the lane may read or follow: none that it knows of is newer.
unsigned history_oldest_visible(const StoreHistory *history, CheckedWarp *warp, unsigned lane,
                                FenceSet fences);

// Makes memory that of store `index`, without what the block has released at later ones.
void history_rewind(const StoreHistory *history, unsigned index, CheckedBlock *block);
ReleaseSnapshot *history_save_releases(const StoreHistory *history, CheckedBlock *block);

bool store_write_is_known(const Store *store, CheckedWarp *warp, unsigned lane);
bool store_was_read_at(const Store *store, SiteId site);
// The thread's last access at this site was a stale read or an update.
bool history_owes_newest(const StoreHistory *history, Moment reader, SiteId site);

// Makes memory, and what an acquire of it gives, those of a store; or keeps them in one.
void store_put_in_memory(const Store *store, CheckedBlock *block, MemoryTarget target);
void store_take_from_memory(Store *store, CheckedBlock *block, MemoryTarget target);

// An access that follows `fences` has read store `index`, or has made `store` right after it; or both.
void history_add(StoreHistory *history, unsigned index, const StoreReader *reader, Store *store,
                 FenceSet fences);

// The lane has run a fence.sc at `moment`.
void histories_note_fence(CheckedWarp *warp, Moment moment, bool is_for_block);

// Takes back all that was released at these locations. Otherwise the clocks there would grow with every
// attempt of a search. The blocks must still be there.
void histories_undo_releases(void);

void histories_forget(void);

// Counts the questions put to the checker, which are most of what weak memory costs.
uint64_t histories_work(void);
