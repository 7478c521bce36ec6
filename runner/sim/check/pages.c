#include "sim/check/pages.h"

#include "sim/check/journal.h"
#include "sim/check/probe.h"
#include "sim/check/shadow.h"

#include <stdlib.h>

enum {
    FEWEST_OPEN_PAGES = 1 << 9,
    MOST_OPEN_PAGES = 1 << 15, // of large allocations: 32 MB of data, 512 MB of cells
    LARGE_PAGE_COUNT = 256,
    MOST_PACKINGS_IN_AN_ACTIVITY = 2, // a page that keeps being wanted is better left open
};

typedef struct {
    Shadow *shadow;
    size_t index;
} OpenPage;

static OpenPage open_pages[MOST_OPEN_PAGES]; // a ring, oldest first
static size_t oldest_open, open_count;
// Data that is streamed through once needs few open pages. Each page that is wanted again earns one more.
static size_t open_limit = FEWEST_OPEN_PAGES;

static size_t page_count(const Shadow *shadow)
{
    return (shadow->word_count + PAGE_WORDS - 1) / PAGE_WORDS;
}

static size_t words_in_page(const Shadow *shadow, size_t page)
{
    size_t left = shadow->word_count - page * PAGE_WORDS;
    return left < PAGE_WORDS ? left : PAGE_WORDS;
}

static void forget_history(Allocation *allocation, bool keep_storage)
{
    (keep_storage ? shadow_clear : shadow_free)(allocation);
}

Shadow *shadow_new(Allocation *allocation)
{
    allocation->forget_history = forget_history;
    Shadow sized = {.word_count = (allocation->address % 4 + allocation->size + 3) / 4};
    Shadow *shadow = sim_zeroed(sizeof sized + page_count(&sized) * sizeof(Page));
    shadow->word_count = sized.word_count;
    return shadow;
}

static void free_cell(Cell *cell)
{
    if (cell->plain || cell->strong) {
        free(cell->plain);
        free(cell->strong);
    }
}

void page_close(Shadow *shadow, size_t index)
{
    Page *page = &shadow->pages[index];
    for (size_t i = 0, words = page->cells ? words_in_page(shadow, index) : 0; i < words; i++)
        free_cell(&page->cells[i]);
    free(page->cells);
    page->cells = NULL;
}

static void try_packing(OpenPage open)
{
    Page *page = &open.shadow->pages[open.index];
    if (!page->cells || words_in_page(open.shadow, open.index) < PAGE_WORDS)
        return;
    if (page->last_packed != activities_count())
        page->times_packed = 0;
    page->last_packed = activities_count();
    if (page->times_packed++ < MOST_PACKINGS_IN_AN_ACTIVITY && (page->packed = cells_pack(page->cells)))
        page_close(open.shadow, open.index);
}

static void join_open_pages(OpenPage newest)
{
    if (newest.shadow->pages[newest.index].packed && open_limit < MOST_OPEN_PAGES)
        open_limit++;
    if (open_count == open_limit) {
        if (open_pages[oldest_open].shadow)
            try_packing(open_pages[oldest_open]);
        oldest_open = (oldest_open + 1) % MOST_OPEN_PAGES;
        open_count--;
    }
    open_pages[(oldest_open + open_count++) % MOST_OPEN_PAGES] = newest;
}

Cell *page_open(Shadow *shadow, size_t index)
{
    if (page_count(shadow) >= LARGE_PAGE_COUNT)
        join_open_pages((OpenPage){shadow, index});
    Page *page = &shadow->pages[index];
    size_t words = words_in_page(shadow, index);
    Cell *cells = page->cells = sim_aligned(words * sizeof(Cell));
    if (page->packed) {
        cells_unpack(page->packed, cells);
        free(page->packed);
        page->packed = NULL;
        return cells;
    }
    Cell whole = page->whole;
    for (size_t i = 0; i < words; i++)
        cells[i] = (Cell){whole.write, whole.read, whole.other_read,
                          whole.plain ? records_copy(whole.plain) : NULL, NULL};
    free_cell(&page->whole);
    page->whole = (Cell){0};
    return cells;
}

static void clear_cell(Cell *cell)
{
    cell->write = cell->read = cell->other_read = (Record){0};
    records_clear(cell->plain);
    records_clear(cell->strong);
}

static void forget_page(Shadow *shadow, size_t index)
{
    Page *page = &shadow->pages[index];
    page_close(shadow, index);
    free(page->packed);
    page->packed = NULL;
    clear_cell(&page->whole);
}

void agent_forget(Allocation *allocation, size_t offset, size_t size)
{
    Shadow *shadow = allocation->shadow;
    probe_forget(allocation, offset, size);
    if (shadow)
        journal_flush(allocation);
    size_t start = offset + allocation->address % 4;
    for (size_t word = start / 4, end = (start + size + 3) / 4; shadow && size && word < end;) {
        if (word % PAGE_WORDS == 0 && end - word >= PAGE_WORDS) {
            forget_page(shadow, word / PAGE_WORDS);
            word += PAGE_WORDS;
        } else {
            clear_cell(cell_at(shadow, word++));
        }
    }
}

void shadow_clear(Allocation *allocation)
{
    Shadow *shadow = allocation->shadow;
    if (!shadow)
        return;
    journal_clear(shadow->journal);
    for (size_t p = 0; p < page_count(shadow); p++) {
        Cell *cells = shadow->pages[p].cells;
        for (size_t i = 0, words = cells ? words_in_page(shadow, p) : 0; i < words; i++)
            clear_cell(&cells[i]);
    }
}

void shadow_free(Allocation *allocation)
{
    Shadow *shadow = allocation->shadow;
    if (!shadow)
        return;
    for (size_t i = 0; page_count(shadow) >= LARGE_PAGE_COUNT && i < MOST_OPEN_PAGES; i++)
        if (open_pages[i].shadow == shadow)
            open_pages[i].shadow = NULL;
    for (size_t p = 0; p < page_count(shadow); p++) {
        page_close(shadow, p);
        free(shadow->pages[p].packed);
        free_cell(&shadow->pages[p].whole);
    }
    journal_free(shadow->journal);
    free(shadow);
    allocation->shadow = NULL;
}
