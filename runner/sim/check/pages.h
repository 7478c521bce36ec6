// Where an allocation's access history is stored.
#pragma once
#include "sim/check/records.h"

// One aligned word, in one cache line. Most words only ever need the inline records.
typedef struct {
    Record write, read; // the latest plain ones
    Record other_read;  // one that `read` does not stand for
    Records *plain;     // further plain accesses that still matter
    Records *strong;
} Cell;

enum { PAGE_WORDS = 256 };

// A page has its own cells, or they are packed away, or else one cell speaks for all of it, which keeps
// copies and fills cheap.
typedef struct {
    Cell *cells;
    struct PackedCells *packed;
    Cell whole;
    uint32_t last_packed; // how many activities there were at the time
    uint32_t times_packed;
} Page;

typedef struct Shadow {
    struct Journal *journal;
    size_t word_count;
    Page pages[];
} Shadow;

Shadow *shadow_new(Allocation *allocation);

// Gives the page its own cells. It may pack another page, so no other Cell pointer outlives the call.
Cell *page_open(Shadow *shadow, size_t index);
void page_close(Shadow *shadow, size_t index); // forgets its cells

static inline Shadow *shadow_of(Allocation *allocation)
{
    if (UNLIKELY(!allocation->shadow))
        allocation->shadow = shadow_new(allocation);
    return allocation->shadow;
}

static inline Cell *cell_at(Shadow *shadow, size_t word)
{
    Cell *cells = shadow->pages[word / PAGE_WORDS].cells;
    return &(LIKELY(cells) ? cells : page_open(shadow, word / PAGE_WORDS))[word % PAGE_WORDS];
}

// Packing loses nothing. It gives NULL if the cells are too irregular to gain by it.
struct PackedCells *cells_pack(const Cell cells[PAGE_WORDS]);
void cells_unpack(const struct PackedCells *packed, Cell cells[PAGE_WORDS]);
