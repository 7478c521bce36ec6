#include "judge/verdict/merge.h"

static int cause_of(const json_t *finding)
{
    const json_t *cause = json_object_get(finding, "consequence_of");
    return json_is_integer(cause) ? (int)json_integer_value(cause) : -1;
}

static char *site_key(const json_t *site)
{
    const char *file = json_text_at(site, "file");
    return g_strdup_printf("%s:%d", file ? file : "", (int)json_integer_value(json_object_get(site, "line")));
}

static char *key_of(const json_t *finding)
{
    const char *kind = json_text_at(finding, "kind");
    const json_t *sites = json_object_get(finding, "sites");
    if (finding_is(finding, "wrong-result") || finding_is(finding, "limit"))
        return g_strdup(kind);
    if (json_object_get(finding, "goal"))
        return g_strconcat(kind, "\n", json_text_at(json_object_get(finding, "goal"), "measure"), NULL);
    if (json_array_size(sites) == 0 || finding_is(finding, "compile-error") ||
        finding_is(finding, "unsupported")) {
        g_autofree char *site = site_key(json_array_get(sites, 0));
        return g_strconcat(kind, "\n", site, json_text_at(finding, "message"), NULL);
    }
    g_autofree char *first = site_key(json_array_get(sites, 0));
    g_autofree char *second = site_key(json_array_get(sites, json_array_size(sites) > 1));
    bool swap = strcmp(first, second) > 0;
    return g_strjoin("\n", kind, swap ? second : first, swap ? first : second, NULL);
}

static int index_of_twin(const json_t *merged, const json_t *finding)
{
    g_autofree char *key = key_of(finding);
    for (size_t i = 0; i < json_array_size(merged); i++) {
        g_autofree char *other = key_of(json_array_get(merged, i));
        if (g_str_equal(key, other))
            return (int)i;
    }
    return -1;
}

static int root_of(const json_t *merged, int index)
{
    while (cause_of(json_array_get(merged, (size_t)index)) >= 0)
        index = cause_of(json_array_get(merged, (size_t)index));
    return index;
}

static void absorb(json_t *twin, const json_t *finding)
{
    bool hazard =
        json_is_true(json_object_get(twin, "hazard")) || json_is_true(json_object_get(finding, "hazard"));
    json_int_t count = MAX(json_integer_value(json_object_get(twin, "count")),
                           json_integer_value(json_object_get(finding, "count")));
    if (finding_is_error(finding) && !finding_is_error(twin)) {
        json_auto_t *copy = json_deep_copy(finding);
        json_object_del(copy, "consequence_of");
        json_object_clear(twin);
        json_object_update(twin, copy);
    }
    if (hazard)
        json_object_set_new(twin, "hazard", json_true());
    if (count > 0)
        json_object_set_new(twin, "count", json_integer(count));
}

void merge_findings(json_t *merged, const json_t *run)
{
    size_t count = json_array_size(run);
    g_autofree int *places = g_new(int, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *finding = json_array_get(run, i);
        places[i] = index_of_twin(merged, finding);
        if (places[i] >= 0) {
            absorb(json_array_get(merged, (size_t)places[i]), finding);
        } else {
            json_t *copy = json_deep_copy(finding);
            json_object_del(copy, "consequence_of");
            places[i] = (int)json_array_size(merged);
            json_array_append_new(merged, copy);
        }
    }
    // What any run explains is a consequence, unless that would close a circle.
    for (size_t i = 0; i < count; i++) {
        int cause = cause_of(json_array_get(run, i));
        json_t *finding = json_array_get(merged, (size_t)places[i]);
        if (cause >= 0 && (size_t)cause < count && cause_of(finding) < 0 &&
            root_of(merged, places[cause]) != places[i])
            json_object_set_new(finding, "consequence_of", json_integer(places[cause]));
    }
}

static bool is_fault(const json_t *finding)
{
    return finding_is_error(finding) && !finding_is(finding, "unsupported");
}

static void fold_wrong_result(json_t *findings)
{
    int cause = -1;
    for (size_t i = json_array_size(findings); i-- > 0;) {
        const json_t *finding = json_array_get(findings, i);
        if (is_fault(finding) && cause_of(finding) < 0 && !finding_is(finding, "wrong-result") &&
            !finding_is(finding, "goal-missed"))
            cause = (int)i;
    }
    for (size_t i = 0; cause >= 0 && i < json_array_size(findings); i++)
        if (finding_is(json_array_get(findings, i), "wrong-result"))
            json_object_set_new(json_array_get(findings, i), "consequence_of", json_integer(cause));
}

static void add_family(Verdict *verdict, const json_t *findings, int root)
{
    int place = (int)verdict->findings->len;
    verdict_add(verdict, json_deep_copy(json_array_get(findings, (size_t)root)));
    for (int i = 0; i < (int)json_array_size(findings); i++) {
        if (i == root || root_of(findings, i) != root)
            continue;
        json_t *consequence = json_deep_copy(json_array_get(findings, (size_t)i));
        json_object_set_new(consequence, "consequence_of", json_integer(place));
        verdict_add(verdict, consequence);
    }
}

static int rank_of(const json_t *finding)
{
    return is_fault(finding) ? 0 : finding_is_error(finding) ? 1 : 2;
}

void merge_into_verdict(Verdict *verdict, const json_t *merged)
{
    json_auto_t *findings = json_deep_copy(merged);
    fold_wrong_result(findings);
    g_ptr_array_set_size(verdict->findings, 0);
    for (int rank = 0; rank <= 2; rank++)
        for (size_t i = 0; i < json_array_size(findings); i++)
            if (cause_of(json_array_get(findings, i)) < 0 && rank_of(json_array_get(findings, i)) == rank)
                add_family(verdict, findings, (int)i);
}
