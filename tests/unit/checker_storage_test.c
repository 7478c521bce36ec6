// Holds the checker's compact data structures to plain arrays, on seeded random contents.
#include "sim/check/pages.h"

#include <glib.h>
#include <string.h>

static GRand *numbers;

static int draw(int bound)
{
    return g_rand_int_range(numbers, 0, bound);
}

enum { CLOCKS = 6, KEYS = 48, LAYERS = 3 };

static void expect_clocks(Clock *const clocks[], uint32_t expected[][LAYERS][KEYS], const uint64_t keys[],
                          int changed)
{
    for (int c = 0; c < CLOCKS; c++) {
        bool includes = true;
        for (int k = 0; k < KEYS; k++) {
            for (unsigned layer = 0; layer < LAYERS; layer++)
                g_assert_cmpuint(clock_get(clock_layer(clocks[c], layer), keys[k]), ==,
                                 expected[c][layer][k]);
            includes &= expected[changed][0][k] >= expected[c][0][k];
        }
        g_assert_cmpint(clock_includes(clocks[changed], clocks[c]), ==, includes);
    }
}

static void join_row(uint32_t *into, const uint32_t *from)
{
    for (int k = 0; k < KEYS; k++)
        into[k] = MAX(into[k], from[k]);
}

static void clocks_behave_as_arrays(void)
{
    numbers = g_rand_new_with_seed(1);
    Clock *clocks[CLOCKS] = {0};
    uint32_t expected[CLOCKS][LAYERS][KEYS] = {0};
    uint64_t keys[KEYS];
    for (int k = 0; k < KEYS; k++)
        keys[k] = (uint64_t)draw(4) << draw(40) << 6 | k;
    for (uint32_t round = 1; round < 10000; round++) {
        int to = draw(CLOCKS), from = draw(CLOCKS), key = draw(KEYS), event = draw(22);
        if (event < 14) {
            uint32_t time = 1 + draw((int)round);
            clock_raise(&clocks[to], keys[key], time);
            expected[to][0][key] = MAX(expected[to][0][key], time);
        } else if (event < 19) {
            clock_join(&clocks[to], clocks[from]);
            for (int layer = 0; layer < LAYERS; layer++)
                join_row(expected[to][layer], expected[from][layer]);
        } else if (event < 21) {
            unsigned layer = draw(LAYERS);
            clock_join_layer(&clocks[to], layer, clock_layer(clocks[from], 0));
            join_row(expected[to][layer], expected[from][0]);
        } else {
            clock_assign(&clocks[to], NULL);
            memset(expected[to], 0, sizeof expected[to]);
        }
        expect_clocks(clocks, expected, keys, to);
    }
    for (int c = 0; c < CLOCKS; c++)
        clock_drop(clocks[c]);
    g_rand_free(numbers);
}

// Runs of every stride, with stray records and lists among them.
static void draw_cells(Cell cells[PAGE_WORDS])
{
    memset(cells, 0, PAGE_WORDS * sizeof *cells);
    for (int layer = 0, layers = 3 + draw(3); layer < layers; layer++)
        for (int word = 0; word < PAGE_WORDS;) {
            Record record = {1 + draw(3), draw(2), 1U << draw(WARP_SIZE) | draw(2),
                             WHAT_BYTES | draw(2) * WHAT_WRITES};
            bool is_absent = layer >= 3 && draw(2);
            for (int i = 0, length = 1 + draw(70), stride = 1 << draw(8); i < length && word < PAGE_WORDS;
                 word++) {
                Record *inline_records[] = {&cells[word].write, &cells[word].read, &cells[word].other_read};
                if (layer < 3)
                    *inline_records[layer] = record;
                else if (!is_absent)
                    records_restore_plain(&cells[word].plain, &record);
                record.lanes <<= ++i % stride == 0;
            }
        }
}

static void packing_loses_nothing(void)
{
    numbers = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        Cell cells[PAGE_WORDS], back[PAGE_WORDS];
        draw_cells(cells);
        struct PackedCells *packed = cells_pack(cells);
        g_assert_nonnull(packed);
        cells_unpack(packed, back);
        for (int word = 0; word < PAGE_WORDS; word++) {
            Records *was = cells[word].plain, *is = back[word].plain;
            g_assert_cmpmem(&cells[word], offsetof(Cell, plain), &back[word], offsetof(Cell, plain));
            g_assert_cmpmem(was, was ? sizeof *was + was->count * sizeof(Record) : 0, is,
                            is ? sizeof *is + is->count * sizeof(Record) : 0);
            free(was);
            free(is);
        }
        free(packed);
    }
    g_rand_free(numbers);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/checker/clocks-behave-as-arrays", clocks_behave_as_arrays);
    g_test_add_func("/checker/packing-loses-nothing", packing_loses_nothing);
    return g_test_run();
}
