// The judge's parts that need no compiler: merging, comparing, the cache and the sanitizer's reports.
#include "judge/build/cache.h"
#include "judge/gpu/sanitizer.h"
#include "judge/sandbox/cleanup.h"
#include "judge/subject/results.h"
#include "judge/verdict/verdict.h"

#include <math.h>

// JSON written with single quotes.
static json_t *parse(const char *text)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    json_t *json = json_loads(quoted, 0, NULL);
    g_assert_nonnull(json);
    return json;
}

#define AT(a, b) "'message': 'm', 'sites': [{'file': 'a', 'line': " #a "}, {'file': 'a', 'line': " #b "}]"

static Verdict *merged_verdict(const char *first_run, const char *second_run)
{
    Verdict *verdict = verdict_new();
    verdict->schedules = 2;
    for (const char *const *run = (const char *[]){first_run, second_run, NULL}; *run; run++) {
        json_auto_t *json = parse(*run);
        g_auto(FindingList) findings = {0};
        g_assert_true(finding_list_read(&findings, json));
        verdict_add_findings(verdict, &findings);
    }
    verdict_decide(verdict);
    return verdict;
}

static void test_merge_keeps_one_for_each_pair_of_lines(void)
{
    g_autoptr(Verdict) verdict = merged_verdict(
        "[{'kind': 'wrong-result', 'message': 'm'}, {'kind': 'shared-race', 'severity': 'note', " AT(1,
                                                                                                     2) "}]",
        "[{'kind': 'shared-race', 'severity': 'error', 'hazard': true, " AT(
            2, 1) "}, {'kind': 'crash', 'consequence_of': 0, " AT(3, 3) "}]");
    g_assert_cmpuint(verdict->findings.count, ==, 3);
    g_assert_cmpint(verdict_finding(verdict, 0)->kind, ==, KIND_SHARED_RACE);
    g_assert_true(verdict_finding(verdict, 0)->hazard &&
                  verdict_finding(verdict, 0)->severity == SEVERITY_ERROR);
    g_assert_cmpint(verdict_finding(verdict, 1)->consequence_of, ==, 0);
    g_assert_cmpint(verdict_finding(verdict, 2)->consequence_of, ==, 0);
}

static void test_merge_loses_nothing_where_runs_disagree_on_the_cause(void)
{
    g_autoptr(Verdict) verdict = merged_verdict(
        "[{'kind': 'shared-race', " AT(1, 2) "}, {'kind': 'deadlock', 'consequence_of': 0, " AT(3, 4) "}]",
        "[{'kind': 'deadlock', " AT(3, 4) "}, {'kind': 'shared-race', 'consequence_of': 0, " AT(1, 2) "}]");
    g_assert_cmpuint(verdict->findings.count, ==, 2);
    g_assert_cmpint(verdict->outcome, ==, OUTCOME_FAIL);
}

static void test_unsupported_is_unchecked_unless_something_failed(void)
{
    const char *unsupported = "[{'kind': 'unsupported', 'message': 'm'}]";
    g_autoptr(Verdict) alone = merged_verdict(unsupported, "[]");
    g_autoptr(Verdict) with_race = merged_verdict(unsupported, "[{'kind': 'host-race', " AT(1, 2) "}]");
    g_autoptr(Verdict) noted =
        merged_verdict("[{'kind': 'host-race', 'severity': 'note', " AT(1, 2) "}]", "[]");
    g_assert_cmpint(alone->outcome, ==, OUTCOME_UNCHECKED);
    g_assert_cmpint(with_race->outcome, ==, OUTCOME_FAIL);
    g_assert_cmpint(noted->outcome, ==, OUTCOME_PASS);
    noted->schedules = 0;
    verdict_decide(noted);
    g_assert_cmpint(noted->outcome, ==, OUTCOME_UNCHECKED);
}

static void test_verdict_survives_json(void)
{
    g_autoptr(Verdict) verdict =
        merged_verdict("[{'kind': 'shared-race', 'map': {'width': 4}, " AT(1, 2) "}]", "[]");
    verdict->gpu =
        (GpuPart){GPU_RAN, NULL, g_strdup("card"), 20, 3, SANITIZER_REPORTED, g_strdup("racecheck")};
    verdict->seed = G_MAXUINT32;
    verdict->results_right = true;
    verdict->architecture = 80;
    verdict_add_output(verdict, "small", "out", "error");
    g_autoptr(Verdict) copy = verdict_copy(verdict);
    json_auto_t *before = verdict_to_json(verdict);
    json_auto_t *after = verdict_to_json(copy);
    g_assert_true(json_equal(before, after));
    g_assert_true(verdict_right_but_racy(copy));
    g_assert_cmpint(copy->gpu.wrong_runs, ==, 3);
}

static GBytes *channel_of(const float *values, bool any_order)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "start\nbegin 1 0\noutput f 4 1 1 3 %d -1 -1 out\n", any_order);
    g_string_append_len(text, (const char *)values, 3 * sizeof *values);
    return g_string_free_to_bytes(g_string_append(text, "end\n"));
}

static bool agree(const float *expected, const float *actual, bool any_order)
{
    Exercise exercise = {
        .cases = &(Case){.name = "c"}, .tolerance = {0.01, 0}, .any_order = (char *[]){NULL}};
    g_autoptr(GBytes) first = channel_of(expected, any_order);
    g_autoptr(GBytes) second = channel_of(actual, any_order);
    g_autoptr(Results) reference = results_parse(first);
    g_autoptr(Results) attempt = results_parse(second);
    g_autoptr(Finding) finding =
        results_compare(&exercise, results_round(reference, 1, 0), results_round(attempt, 1, 0));
    return !finding;
}

static void test_comparison(void)
{
    const float expected[] = {1, NAN, INFINITY};
    g_assert_true(agree(expected, (float[]){1.005F, -NAN, INFINITY}, false));
    g_assert_false(agree(expected, (float[]){1.02F, NAN, INFINITY}, false));
    g_assert_false(agree(expected, (float[]){NAN, NAN, INFINITY}, false));
    g_assert_false(agree(expected, (float[]){1, 0, INFINITY}, false));
    g_assert_false(agree(expected, (float[]){1, NAN, -INFINITY}, false));
    g_assert_false(agree(expected, (float[]){NAN, INFINITY, 1}, false));
    g_assert_true(agree(expected, (float[]){NAN, INFINITY, 1}, true));
    g_assert_false(agree((float[]){1, 1, 2}, (float[]){1, 2, 2}, true));
}

static void test_a_cut_channel_is_never_a_whole_round(void)
{
    g_autoptr(GBytes) whole = channel_of((float[]){1, 2, 3}, false);
    for (gsize size = 0; size < g_bytes_get_size(whole); size++) {
        g_autoptr(GBytes) part = g_bytes_new(g_bytes_get_data(whole, NULL), size);
        g_autoptr(Results) results = results_parse(part);
        g_assert_null(results_round(results, 1, 0));
    }
}

static void test_cache_stays_within_its_size(void)
{
    enum { ENTRY_BYTES = 10000, MAX_BYTES = 100000, ENTRIES = 40 };
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    Cache *cache = cache_new(folder, MAX_BYTES);
    g_auto(CacheEntry) entry = {.content = g_bytes_new_take(g_malloc0(ENTRY_BYTES), ENTRY_BYTES)};
    for (int i = 0; i < ENTRIES; i++)
        cache_put(cache, (char[]){(char)('0' + i), '\0'}, &entry);
    int kept = 0;
    for (int i = 0; i < ENTRIES; i++) {
        g_auto(CacheEntry) found = {0};
        kept += cache_get(cache, (char[]){(char)('0' + i), '\0'}, &found);
    }
    g_assert_true(kept > 0 && kept <= MAX_BYTES / ENTRY_BYTES);
    cache_free(cache);
    remove_tree(folder);
}

static char *recording(const char *name, const char *extension)
{
    g_autofree char *path = g_strdup_printf("tests/judge/sanitizer/%s.%s", name, extension);
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void test_sanitizer_notes_are_merged_and_name_the_caller(void)
{
    g_autofree char *xml = recording("mask", "xml");
    g_autofree char *log = recording("mask", "log");
    SanitizerRun run = {.tool = "synccheck"};
    sanitizer_read(&run, xml, log, true);
    g_assert_cmpuint(run.notes.count, ==, 1);
    g_assert_cmpint(run.notes.items[0]->kind, ==, KIND_WARP_MASK);
    g_assert_cmpint(run.notes.items[0]->sites[1].line, ==, 23);
    sanitizer_run_clear(&run);
}

static bool counts_as_run(const char *xml, const char *log, bool ended_well)
{
    SanitizerRun run = {.tool = "memcheck"};
    sanitizer_read(&run, xml, log, ended_well);
    bool ran = !run.refusal;
    sanitizer_run_clear(&run);
    return ran;
}

static void test_sanitizer_silence_is_not_always_clean(void)
{
    // With no device it writes just what it does for a clean program.
    g_autofree char *xml = recording("no-device", "xml");
    g_autofree char *log = recording("no-device", "log");
    g_autofree char *refused =
        g_strconcat("========= Error: Device not supported. Please refer to the manual\n", log, NULL);
    g_assert_true(counts_as_run(xml, log, true));
    g_assert_false(counts_as_run(xml, log, false));
    g_assert_false(counts_as_run(xml, refused, true));
    g_assert_false(counts_as_run("<ComputeSanitizerOutput><record>", log, true));
    g_assert_false(counts_as_run(xml, "", true));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/merge/one-for-each-pair", test_merge_keeps_one_for_each_pair_of_lines);
    g_test_add_func("/merge/circle", test_merge_loses_nothing_where_runs_disagree_on_the_cause);
    g_test_add_func("/verdict/unsupported", test_unsupported_is_unchecked_unless_something_failed);
    g_test_add_func("/verdict/json", test_verdict_survives_json);
    g_test_add_func("/results/comparison", test_comparison);
    g_test_add_func("/results/cut", test_a_cut_channel_is_never_a_whole_round);
    g_test_add_func("/cache/size", test_cache_stays_within_its_size);
    g_test_add_func("/sanitizer/caller", test_sanitizer_notes_are_merged_and_name_the_caller);
    g_test_add_func("/sanitizer/silence", test_sanitizer_silence_is_not_always_clean);
    return g_test_run();
}
