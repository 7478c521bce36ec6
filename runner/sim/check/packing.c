// Packs a page of cells into runs. Neighbouring lanes mostly touch neighbouring words, so a warp's access is
// one run, and a large array's history takes about as much room as the array.
#include "sim/check/pages.h"

#include <string.h>

enum {
    INLINE_LAYERS = 3,
    LAYERS = 6, // with the first few of the plain list
    MOST_RUNS = 160,
};

// The same record in each word, its lanes moving up by one after every `words_per_lane`.
typedef struct {
    Record first;
    uint16_t length, words_per_lane;
} Run;

typedef struct PackedCells {
    size_t layer_count;
    Run runs[]; // each layer's cover the page, one layer after another
} PackedCells;

static const Record *layer_of(const Cell *cell, size_t layer)
{
    static const Record EMPTY;
    if (layer < INLINE_LAYERS)
        return layer == 0 ? &cell->write : layer == 1 ? &cell->read : &cell->other_read;
    size_t index = layer - INLINE_LAYERS;
    return cell->plain && index < cell->plain->count ? &cell->plain->items[index] : &EMPTY;
}

static bool is_like(const Record *a, const Record *b, LaneMask lanes)
{
    return a->actor == b->actor && a->time == b->time && a->what == b->what && b->lanes == lanes;
}

static Run longest_run(const Cell *cells, size_t words, size_t layer)
{
    Run run = {*layer_of(cells, layer), 1, 0};
    LaneMask lanes = run.first.lanes;
    while (run.length < words && is_like(&run.first, layer_of(&cells[run.length], layer), lanes))
        run.length++;
    run.words_per_lane = run.length;
    for (unsigned left = 0; run.length < words; run.length++, left--) {
        if (!left)
            lanes <<= 1, left = run.words_per_lane;
        if (!is_like(&run.first, layer_of(&cells[run.length], layer), lanes))
            break;
    }
    return run;
}

PackedCells *cells_pack(const Cell cells[PAGE_WORDS])
{
    size_t layers = INLINE_LAYERS, count = 0;
    for (const Cell *cell = cells; cell < cells + PAGE_WORDS; cell++) {
        if (cell->strong && cell->strong->count)
            return NULL;
        if (cell->plain && cell->plain->count + INLINE_LAYERS > layers)
            layers = cell->plain->count + INLINE_LAYERS;
    }
    if (layers > LAYERS)
        return NULL;
    Run runs[MOST_RUNS];
    for (size_t layer = 0; layer < layers; layer++)
        for (size_t word = 0; word < PAGE_WORDS; word += runs[count++].length) {
            if (count == MOST_RUNS)
                return NULL;
            runs[count] = longest_run(cells + word, PAGE_WORDS - word, layer);
        }
    PackedCells *packed = sim_resize(NULL, sizeof *packed + count * sizeof(Run));
    packed->layer_count = layers;
    memcpy(packed->runs, runs, count * sizeof(Run));
    return packed;
}

static void unpack_run(const Run *run, Cell *cells, size_t layer)
{
    Record record = run->first;
    for (unsigned i = 0, left = run->words_per_lane; i < run->length; i++, left--) {
        if (!left)
            record.lanes <<= 1, left = run->words_per_lane;
        if (layer == 0)
            cells[i] = (Cell){.write = record};
        else if (layer == 1)
            cells[i].read = record;
        else if (layer == 2)
            cells[i].other_read = record;
        else if (record.actor)
            records_restore_plain(&cells[i].plain, &record);
    }
}

void cells_unpack(const PackedCells *packed, Cell cells[PAGE_WORDS])
{
    const Run *run = packed->runs;
    for (size_t layer = 0; layer < packed->layer_count; layer++)
        for (size_t word = 0; word < PAGE_WORDS; word += run++->length)
            unpack_run(run, cells + word, layer);
}
