#include "judge/verdict/verdict.h"

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static int number_at(const json_t *object, const char *key, int otherwise)
{
    const json_t *value = json_object_get(object, key);
    return json_is_integer(value) ? (int)json_integer_value(value) : otherwise;
}

static void free_finding(void *data)
{
    Finding *finding = data;
    json_decref(finding->json);
    g_free(finding->sites);
    g_free(finding);
}

static void free_source(void *data)
{
    Source *source = data;
    g_free(source->name);
    g_free(source->text);
    g_free(source);
}

Verdict *verdict_new(void)
{
    Verdict *verdict = g_new0(Verdict, 1);
    verdict->outcome = OUTCOME_UNCHECKED;
    verdict->findings = g_ptr_array_new_with_free_func(free_finding);
    verdict->sources = g_ptr_array_new_with_free_func(free_source);
    verdict->output = g_strdup("");
    verdict->error_output = g_strdup("");
    return verdict;
}

Verdict *verdict_copy(const Verdict *verdict)
{
    json_auto_t *json = verdict_to_json(verdict);
    return verdict_from_json(json);
}

void verdict_free(Verdict *verdict)
{
    if (!verdict)
        return;
    g_ptr_array_unref(verdict->findings);
    g_ptr_array_unref(verdict->sources);
    json_decref(verdict->measures);
    g_free(verdict->problem);
    g_free(verdict->exercise);
    g_free(verdict->output);
    g_free(verdict->error_output);
    g_free(verdict->gpu.reason);
    g_free(verdict->gpu.device);
    g_free(verdict->gpu.sanitizer_detail);
    g_free(verdict->source_hash);
    g_free(verdict->toolchain);
    g_free(verdict);
}

const char *outcome_name(Outcome outcome)
{
    return outcome == OUTCOME_PASS ? "pass" : outcome == OUTCOME_FAIL ? "fail" : "unchecked";
}

int outcome_exit_status(Outcome outcome)
{
    return outcome == OUTCOME_PASS ? 0 : outcome == OUTCOME_FAIL ? 1 : 3;
}

int verdict_exit_status(const Verdict *verdict)
{
    if (verdict->broken_setup && verdict->outcome == OUTCOME_UNCHECKED)
        return 2;
    return outcome_exit_status(verdict->outcome);
}

static void read_sites(Finding *finding)
{
    if (!json_is_array(json_object_get(finding->json, "sites")))
        json_object_set_new(finding->json, "sites", json_array());
    const json_t *sites = json_object_get(finding->json, "sites");
    finding->sites = g_new0(Site, json_array_size(sites));
    for (size_t i = 0; i < json_array_size(sites); i++) {
        const json_t *site = json_array_get(sites, i);
        if (!text_at(site, "file"))
            continue;
        finding->sites[finding->site_count++] = (Site){
            .file = text_at(site, "file"),
            .line = number_at(site, "line", 0),
            .column = number_at(site, "column", 0),
            .function = text_at(site, "function"),
            .label = text_at(site, "label"),
            .path = json_object_get(site, "path"),
        };
    }
}

bool verdict_add(Verdict *verdict, json_t *json)
{
    if (!text_at(json, "kind") || !text_at(json, "message")) {
        json_decref(json);
        return false;
    }
    const json_t *count = json_object_get(json, "count");
    int cause = number_at(json, "consequence_of", -1);
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){
        .kind = text_at(json, "kind"),
        .severity = g_strcmp0(text_at(json, "severity"), "note") == 0 ? SEVERITY_NOTE : SEVERITY_ERROR,
        .message = text_at(json, "message"),
        .cause = text_at(json, "cause"),
        .count = count ? json_integer_value(count) : 1,
        .consequence_of = cause >= 0 && cause < (int)verdict->findings->len ? cause : -1,
        .hazard = json_is_true(json_object_get(json, "hazard")),
        .review = json_is_true(json_object_get(json, "review")),
        .replay_key = text_at(json, "replay_key"),
        .json = json,
    };
    read_sites(finding);
    g_ptr_array_add(verdict->findings, finding);
    return true;
}

void verdict_decide(Verdict *verdict)
{
    bool incomplete = verdict->problem || verdict->schedules == 0;
    verdict->outcome = OUTCOME_FAIL;
    for (size_t i = 0; i < verdict->findings->len; i++) {
        const Finding *finding = verdict_finding(verdict, i);
        if (g_str_equal(finding->kind, "unsupported"))
            incomplete = true;
        else if (finding->severity == SEVERITY_ERROR)
            return;
    }
    verdict->outcome = incomplete ? OUTCOME_UNCHECKED : OUTCOME_PASS;
}

bool verdict_has_error(const Verdict *verdict, const char *kind)
{
    for (size_t i = 0; i < verdict->findings->len; i++) {
        const Finding *finding = verdict_finding(verdict, i);
        if (finding->severity == SEVERITY_ERROR && g_str_equal(finding->kind, kind))
            return true;
    }
    return false;
}

bool verdict_right_but_racy(const Verdict *verdict)
{
    for (size_t i = 0; i < verdict->findings->len; i++) {
        const Finding *finding = verdict_finding(verdict, i);
        if (finding->severity == SEVERITY_ERROR && finding->consequence_of < 0 &&
            !g_str_has_suffix(finding->kind, "-race"))
            return false;
    }
    return verdict->outcome == OUTCOME_FAIL && verdict->results_right;
}

bool verdict_needs_review(const Verdict *verdict)
{
    for (size_t i = 0; i < verdict->findings->len; i++)
        if (verdict_finding(verdict, i)->review)
            return true;
    return verdict->outcome == OUTCOME_UNCHECKED;
}

const char *verdict_source(const Verdict *verdict, const char *file)
{
    for (size_t i = 0; i < verdict->sources->len; i++) {
        const Source *source = g_ptr_array_index(verdict->sources, i);
        if (g_str_equal(source->name, file))
            return source->text;
    }
    return NULL;
}

bool verdict_may_be_transient(const Verdict *verdict)
{
    bool unplaced =
        verdict_has_error(verdict, "compile-error") && verdict_finding(verdict, 0)->site_count == 0;
    return unplaced || verdict_has_error(verdict, "limit") || verdict_has_error(verdict, "crash");
}
