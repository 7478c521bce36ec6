// Scripts, traces, the order of blocks and the detector of livelocks.
#include "sim/model/settings.h"
#include "sim/schedule/block_order.h"
#include "sim/schedule/livelock.h"
#include "sim/schedule/policies.h"
#include "sim/schedule/trace.h"

#include <glib.h>

static void test_a_repeated_state_is_a_livelock(void)
{
    Livelock livelock = {0};
    for (uint64_t round = 0; round < 40; round++) {
        livelock_end_round(&livelock, (Round){.changes = 1, .anything_ran = true, .state = 1 + round});
        g_assert_false(livelock.is_stuck);
    }
    livelock_end_round(&livelock, (Round){.changes = 1, .anything_ran = true, .state = 30});
    g_assert_true(livelock.repeats && livelock.is_stuck);
    livelock_end_round(&livelock, (Round){.changes = 2, .anything_ran = true, .state = 30});
    g_assert_false(livelock.is_stuck);
}

static void test_a_script_answers_before_the_policy(void)
{
    settings.schedule = SCHEDULE_REVERSED;
    settings.script = "3 1:5 2:99";
    schedule_start();
    const uint32_t expected[] = {0, 5, 0, 7};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        g_assert_cmpuint(schedule_pick(CHOICE_LANE, 8), ==, expected[i]);
    g_autofree char *trace = trace_text(trace_length());
    g_assert_cmpstr(trace, ==, "4 1:5 3:7");
}

static void test_every_block_starts_once_and_the_corners_early(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 200; trial++) {
        const uint32_t grid[3] = {g_rand_int_range(random, 1, 40), g_rand_int_range(random, 1, 12),
                                  g_rand_int_range(random, 1, 6)};
        uint64_t count = (uint64_t)grid[0] * grid[1] * grid[2];
        g_autofree uint64_t *turns = g_new0(uint64_t, count);
        for (uint64_t turn = 0; turn < count; turn++) {
            uint64_t block = block_order_borders_first(grid, turn);
            g_assert_cmpuint(block, <, count);
            g_assert_cmpuint(turns[block], ==, 0);
            turns[block] = turn + 1;
        }
        g_assert_cmpuint(turns[0], ==, 1);
        g_assert_cmpuint(turns[count - 1], <=, 2);
        g_assert_cmpuint(turns[grid[0] - 1], <=, 64);
        g_assert_cmpuint(turns[count - grid[0]], <=, 64);
    }
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/schedule/a-repeated-state-is-a-livelock", test_a_repeated_state_is_a_livelock);
    g_test_add_func("/schedule/a-script-answers-before-the-policy", test_a_script_answers_before_the_policy);
    g_test_add_func("/schedule/every-block-starts-once-and-the-corners-early",
                    test_every_block_starts_once_and_the_corners_early);
    return g_test_run();
}
