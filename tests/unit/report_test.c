// A verdict as text. tests/screen/verdict.json has one of each picture.
#include "report/report.h"
#include "report/witness.h"

#include <string.h>

enum { DEADLOCK_FINDING = 4 };

static json_t *load(void)
{
    json_t *json = json_load_file("tests/screen/verdict.json", 0, NULL);
    g_assert_nonnull(json);
    return json;
}

// Sets the value at a path such as "findings/0/cause".
static void set(json_t *json, const char *path, const char *value)
{
    g_auto(GStrv) keys = g_strsplit(path, "/", -1);
    char **key = keys;
    for (; key[1]; key++)
        json =
            json_is_array(json) ? json_array_get(json, strtoul(*key, NULL, 10)) : json_object_get(json, *key);
    g_assert_cmpint(json_object_set_new(json, *key, json_loads(value, JSON_DECODE_ANY, NULL)), ==, 0);
}

static void assert_holds(const Text *text, const char *expected)
{
    g_autofree char *plain = text_to_string(text, false);
    if (!strstr(plain, expected))
        g_error("expected:\n%s\nin:\n%s", expected, plain);
}

static void assert_shows(const json_t *json, int width, const char *expected)
{
    g_autoptr(Verdict) verdict = verdict_from_json(json);
    g_autoptr(Text) text = text_new(width, true);
    report_verdict(text, verdict);
    assert_holds(text, expected);
}

static void assert_lacks(const json_t *json, const char *unwanted)
{
    g_autoptr(Verdict) verdict = verdict_from_json(json);
    g_autoptr(Text) text = text_new(80, true);
    report_verdict(text, verdict);
    g_autofree char *plain = text_to_string(text, false);
    g_assert_null(strstr(plain, unwanted));
}

static void test_labelled_source(void)
{
    json_auto_t *json = load();
    assert_shows(json, 80,
                 "error[shared-race]: Thread 0 reads tile[1], which thread 1 writes.\n"
                 "  --> tile.cu:5, tile.cu:10\n"
                 "  4 |     __syncthreads();\n"
                 "  5 |     tile[t] = in[t]; // mine\n"
                 "    |     ^^^^^^^ thread 1 writes\n"
                 "  6 |     int a = 1;\n"
                 "    :\n"
                 "  9 |     int d = 4;\n"
                 " 10 |     /* ? */ out[t] = tile[t + 1];\n"
                 "    |                      ~~~~~~~~~~~ thread 0 reads\n"
                 " 11 | }\n"
                 "    = cause: No barrier stands between them.\n"
                 "    = where: tile[1], in shared memory; seen 7 times in all\n");
}

static json_t *with_one_line(const char *code)
{
    json_t *json = load();
    set(json, "sources/0/text", code);
    for (int i = 0; i < 2; i++) {
        g_autofree char *site = g_strdup_printf("findings/0/sites/%d/line", i);
        g_autofree char *party = g_strdup_printf("findings/0/parties/%d/site/line", i);
        set(json, site, "1");
        set(json, party, "1");
    }
    return json;
}

static void test_both_sites_on_one_line(void)
{
    json_auto_t *json = with_one_line("\"tile[t] = subtile[0] + tile[t + 1];\"");
    assert_shows(json, 80,
                 "  1 | tile[t] = subtile[0] + tile[t + 1];\n"
                 "    | ^^^^^^^ thread 1 writes\n"
                 "    |                        ~~~~~~~~~~~ thread 0 reads\n");
}

static void test_doubtful_access_marks_the_statement(void)
{
    json_auto_t *json = with_one_line("\"tile[t] = tile[a] + tile[b]; // tile\"");
    assert_shows(json, 80, "    | ~~~~~~~~~~~~~~~~~~~~~~~~~~~~ thread 0 reads\n");
}

static void test_update_is_the_write(void)
{
    json_auto_t *json = with_one_line("\"tile[t] += tile[a];\"");
    assert_shows(json, 80, "    | ^^^^^^^ thread 1 writes\n    | ~~~~~~~~~~~~~~~~~~~ thread 0 reads\n");
}

static void test_long_line_is_kept_whole(void)
{
    json_auto_t *json = with_one_line("\"tile[t] = first_weight * 2 + second_weight * tile[t + 1];\"");
    assert_shows(json, 50,
                 "  1 | tile[t] = first_weight * 2 + second_weight\n"
                 "    | ^^^^^^^ thread 1 writes\n"
                 "    |     * tile[t + 1];\n"
                 "    |       ~~~~~~~~~~~ thread 0 reads\n");
}

static void test_two_threads(void)
{
    json_auto_t *json = load();
    assert_shows(json, 80,
                 "thread 1                                thread 0\n"
                 "+======= __syncthreads(), line 4 =======+ last ordered here\n"
                 "|                                       |\n"
                 "o writes tile[1]                        |\n"
                 "| 5: tile[t] = in[t]; // mine           |\n"
                 ":........ nothing orders these .........: either may come first\n"
                 "|                                       o reads tile[1]\n");
}

static void test_loop_rounds(void)
{
    json_auto_t *json = load();
    set(json, "findings/0/parties/0/round", "3");
    set(json, "findings/0/parties/1/round", "2");
    assert_shows(json, 80, "o writes tile[1] in round 3 ");
    assert_shows(json, 80, "The write belongs to the next round of the loop: one thread can be in round 3");
    set(json, "findings/0/parties/1/round", "3");
    assert_lacks(json, "belongs to");
}

static void test_chain(void)
{
    json_auto_t *json = load();
    assert_shows(json, 80,
                 "block 0                                 block 1\n"
                 "o writes data[0]                        |\n"
                 "x missing: a release                    |\n"
                 "o gives the signal, by thread 9         |\n"
                 "+-------------------------------------->+\n"
                 "|                                       o sees the signal\n"
                 "|                                       o acquires\n"
                 "|                                       | 6: int a = 1;\n"
                 "|                                       o reads data[0]\n");
    set(json, "findings/0/one_order", "true");
    assert_lacks(json, "either may come first");
}

static void test_waits(void)
{
    json_auto_t *json = load();
    assert_shows(json, 80,
                 "thread 0\n"
                 "  o holds locks[0], taken on line 6\n"
                 "  x waits on line 7 for locks[1], which thread 1 holds\n"
                 "thread 1\n"
                 "  o holds locks[1], taken on line 6\n"
                 "  x waits on line 7 for locks[0], which thread 0 holds\n"
                 "The waits form a cycle");
    set(json, "findings/4/waits/1/writer", "\"thread 5\"");
    assert_shows(json, 80, "which thread 5 holds\nthread 5\n  o holds locks[0], taken on line 6\n");
    assert_lacks(json, "cycle");
}

static void test_call_shares_the_row_of_its_work(void)
{
    json_auto_t *json = load();
    set(json, "findings/2/timeline/steps",
        "[{\"lane\": 0, \"what\": \"cudaMemset\", \"site\": {\"file\": \"host.cu\", \"line\": 21}},"
        " {\"lane\": 1, \"what\": \"fill\", \"site\": {\"file\": \"host.cu\", \"line\": 21},"
        "  \"after\": [0], \"racing\": true, \"repeats\": 7},"
        " {\"lane\": 2, \"what\": \"sum\", \"racing\": true}]");
    assert_shows(json, 80,
                 " 1  +-------->x         |  cudaMemset, line 21 (one of 7 such calls)\n"
                 " 2  |         |         x  sum\n\nx Nothing orders step 1 and step 2.");
}

// Step 4 waits for step 2 but not for step 3, so no arrow may leave that lane below step 3.
static void test_lanes(void)
{
    json_auto_t *json = load();
    assert_shows(json, 80,
                 " 1  o         |         |  launch\n"
                 " 2  +-------->o         |  record\n"
                 " 3  |         x         |  fill, line 21\n"
                 " 4  +------------------>o  wait, after step 2\n"
                 " 5  |         |         x  sum, line 23\n"
                 " 6  o<--------+---------+  synchronize\n"
                 "\n"
                 "x Nothing orders step 3 and step 5.\n");
    assert_shows(json, 44, "    main\n    |   stream 1\n    |   |   stream 2\n 1  o   |   |  launch\n");
}

static void test_edge_drawn_where_it_starts(void)
{
    json_auto_t *json = load();
    set(json, "findings/2/timeline/steps/1/after", "[]");
    assert_shows(json, 80, " 2  |         o-------->+  record\n 3  |         x         |  fill");
    // Drawn there now, it would order this earlier step of stream 2 as well.
    set(json, "findings/2/timeline/steps/2/lane", "2");
    set(json, "findings/2/timeline/steps/3/lane", "1");
    set(json, "findings/2/timeline/steps/4/after", "[1]");
    assert_shows(json, 80, " 2  |         o         |  record\n");
}

static void test_cause_stays_within_the_rows(void)
{
    json_auto_t *json = load();
    json_t *finding = json_array_get(json_object_get(json, "findings"), 0);
    json_array_append_new(json_object_get(finding, "sites"),
                          json_pack("{ss si ss}", "file", "tile.cu", "line", 7, "label", "no help"));
    g_autoptr(Verdict) verdict = verdict_from_json(json);
    g_autoptr(Text) text = text_new(80, true);
    report_finding(text, verdict, verdict_finding(verdict, 0), 0, 8);
    assert_holds(text, "thread 0 reads\n    = cause: No barrier stands between them.\n"
                       "  --> tile.cu:7\n  7 | int b = 2;\n    | ---------- no help\n");
}

static void test_map(void)
{
    json_auto_t *json = load();
    assert_shows(json, 80,
                 "      0 1 2 3\n"
                 "   0  r w w .             w  writes, line 5 (2)\n"
                 "   4  . . . .             r  reads, line 10\n"
                 "   :  3 more such rows\n"
                 "  20  . . . .\n");
}

static void test_mismatch(void)
{
    json_auto_t *json = load();
    assert_shows(json, 80,
                 "    expected             actual\n"
                 "      0    1    2          0    1    2\n"
                 " 0|   1    2    3     0|   1  -20*   3\n"
                 " 1|   4    5    6     1|   4    5    ?*\n"
                 "* wrong: 2 of the 6 in out. ? was never written.\n");
    set(json, "findings/1/mismatch/rows", "1");
    set(json, "findings/1/mismatch/columns", "900");
    set(json, "findings/1/mismatch/window", "{\"row\": 0, \"column\": 40, \"rows\": 1, \"columns\": 6}");
    assert_shows(json, 80,
                 "index  expected    actual\n   40|        1         1\n   41|        2       -20*\n");
}

static void test_gpu_line(void)
{
    json_auto_t *json = load();
    json_array_remove(json_object_get(json, "findings"), DEADLOCK_FINDING);
    assert_shows(json, 120,
                 "right in 20 of 20 runs on NVIDIA H100; compute-sanitizer: nothing. Right every time, and "
                 "still wrong.");
    set(json, "gpu",
        "{\"runs\": 20, \"wrong_runs\": 3, \"sanitizer\": \"not-run\", \"sanitizer_detail\": \"refused\"}");
    assert_shows(json, 120,
                 "wrong in 3 of 20 runs on NVIDIA H100; compute-sanitizer: did not run (refused)\n");
    set(json, "judges/gpu", "{\"status\": \"not-launched\", \"reason\": \"It could hang there.\"}");
    assert_shows(json, 120, "GPU        did not run. It could hang there.\n");
    set(json, "judges/gpu/status", "\"absent\"");
    assert_lacks(json, "GPU ");
}

static void test_no_pass_before_the_gpu_answers(void)
{
    json_auto_t *json = load();
    set(json, "findings", "[]");
    set(json, "verdict", "\"pass\"");
    assert_shows(json, 80, "\n+ Passed\n");
    set(json, "judges/gpu/status", "\"pending\"");
    assert_shows(json, 80, "GPU        still to come, on NVIDIA H100\n? The GPU has yet to answer\n");
}

static void test_a_pass_says_what_it_left_out(void)
{
    json_auto_t *json = load();
    set(json, "findings",
        "[{\"kind\": \"unsupported\", \"severity\": \"note\", \"message\": \"Left out.\","
        "  \"cause_id\": \"other-architecture\"}]");
    set(json, "verdict", "\"pass\"");
    set(json, "results_compared", "false");
    set(json, "gpu", "null");
    set(json, "judges/gpu/status", "\"off\"");
    assert_shows(json, 140,
                 "+ Passed on the simulator; its results were not compared with anything; code for other "
                 "architectures was left out\n");
}

static void test_output_is_shown_not_obeyed(void)
{
    json_auto_t *json = load();
    assert_shows(json, 80, "\nsum ^[[2J42\n");
}

static void test_witness(void)
{
    json_auto_t *json = load();
    assert_shows(json, 80,
                 "Thread 0 read tile[1] = -1 before thread 1 wrote 7 to it.\n\n"
                 "x This order goes wrong                  + This order goes right\n"
                 "thread 0                                 thread 1\n"
                 "o 10: read tile[1] = -1                  o  5: wrote tile[1] = 7\n"
                 "thread 1                                 thread 0\n"
                 "o  5: wrote tile[1] = 7                  o 10: read tile[1] = 7\n");
    assert_shows(json, 50, "o  5: wrote tile[1] = 7\n+ This order goes right\nthread 1\n");
    set(json, "findings/0/witness/right", "null");
    set(json, "findings/0/witness/outcome", "\"hang\"");
    assert_shows(json, 120, "to it. No order that goes right was found.\n\nx This order hangs\n");
    set(json, "findings/0/witness", "{\"outcome\": \"none\", \"summary\": \"No harm.\", \"steps\": []}");
    assert_shows(json, 40, "No order went wrong --------------------\nNo harm.\n");
}

static void assert_replay_shows(const json_t *json, WitnessCursor cursor, const char *expected)
{
    g_autoptr(Verdict) verdict = verdict_from_json(json);
    g_autoptr(Text) text = text_new(78, true);
    witness_render_at(text, verdict, verdict_finding(verdict, 0), cursor, 20);
    g_assert_cmpint(text_height(text), <=, 20);
    assert_holds(text, expected);
}

static void test_replay(void)
{
    json_auto_t *json = load();
    assert_replay_shows(json, (WitnessCursor){ORDER_WRONG, 0}, ">  4: arrived at the barrier");
    assert_replay_shows(json, (WitnessCursor){ORDER_RIGHT, 0}, "Step 1 of 2, in the order that goes right");
    assert_replay_shows(json, (WitnessCursor){ORDER_RIGHT, 0}, ">  5 |     tile[t] = in[t]; // mine\n");

    json_t *witness = json_object_get(json_array_get(json_object_get(json, "findings"), 0), "witness");
    for (int i = 0; i < 40; i++)
        json_array_append_new(json_object_get(witness, "steps"),
                              json_pack("{ss ss si so}", "who", "thread 1", "file", "tile.cu", "line", 6,
                                        "text", json_sprintf("did thing %d", i)));
    assert_replay_shows(json, (WitnessCursor){ORDER_WRONG, 42}, ">  6: did thing 39");
}

static void damage(json_t *json, GRand *random)
{
    static const char *const VALUES[] = {"null",           "-1", "0", "1", "40", "2147483647", "\"\"",
                                         "\"\\n\\u001b\"", "[]", "{}"};
    const char *key;
    json_t *value;
    for (size_t i = 0; i < json_array_size(json); i++)
        damage(json_array_get(json, i), random);
    json_object_foreach(json, key, value)
    {
        const char *other = VALUES[g_rand_int_range(random, 0, G_N_ELEMENTS(VALUES))];
        if (g_rand_int_range(random, 0, 25) == 0)
            json_object_set_new(json, key, json_loads(other, JSON_DECODE_ANY, NULL));
        else
            damage(value, random);
    }
}

// Stored verdicts are read back, and a window can be any size.
static void test_any_verdict_at_any_width(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int drawn = 0;
    for (int round = 0; round < 600; round++) {
        json_auto_t *json = load();
        bool sound = round < 200;
        if (!sound)
            damage(json, random);
        g_autoptr(Verdict) verdict = verdict_from_json(json);
        if (!verdict || verdict->findings.count == 0)
            continue;
        g_autoptr(Text) text = text_new(round % 200 + 1, round % 2);
        const Finding *first = verdict_finding(verdict, 0);
        report_verdict(text, verdict);
        witness_render_at(text, verdict, first, witness_start(first), round % 60);
        witness_render_whole(text, verdict, first);
        g_autofree char *plain = text_to_string(text, false);
        g_assert_null(strchr(plain, '\033'));
        g_assert_true(!text->ascii || g_str_is_ascii(plain));
        if (sound && text->width >= 40)
            g_assert_cmpint(text_widest(text), <=, text->width);
        drawn++;
    }
    g_assert_cmpint(drawn, >, 350);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/report/labelled-source", test_labelled_source);
    g_test_add_func("/report/both-sites-on-one-line", test_both_sites_on_one_line);
    g_test_add_func("/report/doubtful-access-marks-the-statement", test_doubtful_access_marks_the_statement);
    g_test_add_func("/report/update-is-the-write", test_update_is_the_write);
    g_test_add_func("/report/long-line-is-kept-whole", test_long_line_is_kept_whole);
    g_test_add_func("/report/two-threads", test_two_threads);
    g_test_add_func("/report/loop-rounds", test_loop_rounds);
    g_test_add_func("/report/chain", test_chain);
    g_test_add_func("/report/waits", test_waits);
    g_test_add_func("/report/call-shares-the-row-of-its-work", test_call_shares_the_row_of_its_work);
    g_test_add_func("/report/a-pass-says-what-it-left-out", test_a_pass_says_what_it_left_out);
    g_test_add_func("/report/witness", test_witness);
    g_test_add_func("/report/lanes", test_lanes);
    g_test_add_func("/report/edge-drawn-where-it-starts", test_edge_drawn_where_it_starts);
    g_test_add_func("/report/cause-stays-within-the-rows", test_cause_stays_within_the_rows);
    g_test_add_func("/report/map", test_map);
    g_test_add_func("/report/mismatch", test_mismatch);
    g_test_add_func("/report/gpu-line", test_gpu_line);
    g_test_add_func("/report/no-pass-before-the-gpu-answers", test_no_pass_before_the_gpu_answers);
    g_test_add_func("/report/output-is-shown-not-obeyed", test_output_is_shown_not_obeyed);
    g_test_add_func("/report/replay", test_replay);
    g_test_add_func("/report/any-verdict-at-any-width", test_any_verdict_at_any_width);
    return g_test_run();
}
