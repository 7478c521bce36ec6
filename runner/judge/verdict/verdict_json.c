#include "judge/verdict/verdict.h"

static const char *const outcome_names[] = {"pass", "fail", "unchecked", NULL};
static const char *const gpu_status_names[] = {"off",         "absent", "pending", "not-launched",
                                               "unavailable", "ran",    NULL};
static const char *const sanitizer_names[] = {"not-run", "clean", "reported", NULL};

static int index_of(const char *const *names, const char *name)
{
    for (int i = 0; name && names[i]; i++)
        if (g_str_equal(names[i], name))
            return i;
    return -1;
}

// Null for NULL. Messages may quote paths, which need not be UTF-8.
static json_t *text_json(const char *text)
{
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

static json_t *gpu_json(const GpuPart *gpu)
{
    if (gpu->status != GPU_RAN)
        return json_null();
    return json_pack("{so si si ss so}", "device", text_json(gpu->device), "runs", gpu->runs, "wrong_runs",
                     gpu->wrong_runs, "sanitizer", sanitizer_names[gpu->sanitizer], "sanitizer_detail",
                     text_json(gpu->sanitizer_detail));
}

static json_t *judges_json(const Verdict *verdict)
{
    const GpuPart *gpu = &verdict->gpu;
    return json_pack("{s{si si} s{ss so so}}", "simulator", "schedules", verdict->schedules, "cases",
                     verdict->cases, "gpu", "status", gpu_status_names[gpu->status], "reason",
                     text_json(gpu->reason), "device", text_json(gpu->device));
}

json_t *verdict_to_json(const Verdict *verdict)
{
    json_t *findings = json_array();
    for (size_t i = 0; i < verdict->findings->len; i++)
        json_array_append_new(findings, finding_to_json(verdict_finding(verdict, i)));
    json_t *sources = json_array();
    for (size_t i = 0; i < verdict->sources->len; i++) {
        const Source *source = g_ptr_array_index(verdict->sources, i);
        json_array_append_new(
            sources, json_pack("{so so}", "name", text_json(source->name), "text", text_json(source->text)));
    }

    json_t *json = json_object();
    json_object_set_new(json, "schema", json_integer(VERDICT_SCHEMA));
    json_object_set_new(json, "verdict", json_string(outcome_name(verdict->outcome)));
    json_object_set_new(json, "findings", findings);
    json_object_set_new(json, "stdout", text_json(verdict->output));
    json_object_set_new(json, "stderr", text_json(verdict->error_output));
    json_object_set_new(json, "gpu", gpu_json(&verdict->gpu));
    json_object_set_new(json, "judges", judges_json(verdict));
    json_object_set_new(json, "problem", text_json(verdict->problem));
    json_object_set_new(json, "broken_setup", json_boolean(verdict->broken_setup));
    json_object_set_new(json, "review", json_boolean(verdict_needs_review(verdict)));
    json_object_set_new(json, "exercise", text_json(verdict->exercise));
    json_object_set_new(json, "results_right", json_boolean(verdict->results_right));
    json_object_set_new(json, "measures",
                        verdict->measures ? json_deep_copy(verdict->measures) : json_null());
    json_object_set_new(json, "seed", json_integer(verdict->seed));
    json_object_set_new(json, "source_hash", text_json(verdict->source_hash));
    json_object_set_new(json, "toolchain", text_json(verdict->toolchain));
    json_object_set_new(json, "cached", json_boolean(verdict->cached));
    json_object_set_new(json, "seconds", json_real(verdict->seconds));
    json_object_set_new(json, "sources", sources);
    return json;
}

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static int number_at(const json_t *object, const char *key)
{
    return (int)json_integer_value(json_object_get(object, key));
}

static void read_judges(Verdict *verdict, const json_t *json)
{
    const json_t *judges = json_object_get(json, "judges");
    verdict->schedules = number_at(json_object_get(judges, "simulator"), "schedules");
    verdict->cases = number_at(json_object_get(judges, "simulator"), "cases");

    const json_t *status = json_object_get(judges, "gpu");
    const json_t *ran = json_object_get(json, "gpu");
    int known_status = index_of(gpu_status_names, text_at(status, "status"));
    int known_sanitizer = index_of(sanitizer_names, text_at(ran, "sanitizer"));
    verdict->gpu = (GpuPart){
        .status = known_status < 0 ? GPU_OFF : (GpuStatus)known_status,
        .reason = g_strdup(text_at(status, "reason")),
        .device = g_strdup(text_at(status, "device")),
        .runs = number_at(ran, "runs"),
        .wrong_runs = number_at(ran, "wrong_runs"),
        .sanitizer = known_sanitizer < 0 ? SANITIZER_NOT_RUN : (SanitizerStatus)known_sanitizer,
        .sanitizer_detail = g_strdup(text_at(ran, "sanitizer_detail")),
    };
}

static bool read_lists(Verdict *verdict, const json_t *json)
{
    const json_t *findings = json_object_get(json, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (!verdict_add(verdict, json_deep_copy(json_array_get(findings, i))))
            return false;
    const json_t *sources = json_object_get(json, "sources");
    for (size_t i = 0; i < json_array_size(sources); i++) {
        const json_t *entry = json_array_get(sources, i);
        if (!text_at(entry, "name") || !text_at(entry, "text"))
            return false;
        Source *source = g_new(Source, 1);
        *source = (Source){g_strdup(text_at(entry, "name")), g_strdup(text_at(entry, "text"))};
        g_ptr_array_add(verdict->sources, source);
    }
    return json_is_array(findings);
}

Verdict *verdict_from_json(const json_t *json)
{
    int outcome = index_of(outcome_names, text_at(json, "verdict"));
    g_autoptr(Verdict) verdict = verdict_new();
    if (number_at(json, "schema") != VERDICT_SCHEMA || outcome < 0 || !read_lists(verdict, json))
        return NULL;
    verdict->outcome = (Outcome)outcome;
    read_judges(verdict, json);
    if (text_at(json, "stdout")) {
        g_free(verdict->output);
        verdict->output = g_strdup(text_at(json, "stdout"));
    }
    if (text_at(json, "stderr")) {
        g_free(verdict->error_output);
        verdict->error_output = g_strdup(text_at(json, "stderr"));
    }
    if (json_is_object(json_object_get(json, "measures")))
        verdict->measures = json_deep_copy(json_object_get(json, "measures"));
    verdict->problem = g_strdup(text_at(json, "problem"));
    verdict->broken_setup = json_is_true(json_object_get(json, "broken_setup"));
    verdict->exercise = g_strdup(text_at(json, "exercise"));
    verdict->results_right = json_is_true(json_object_get(json, "results_right"));
    verdict->seed = (guint32)json_integer_value(json_object_get(json, "seed"));
    verdict->source_hash = g_strdup(text_at(json, "source_hash"));
    verdict->toolchain = g_strdup(text_at(json, "toolchain"));
    verdict->cached = json_is_true(json_object_get(json, "cached"));
    verdict->seconds = json_number_value(json_object_get(json, "seconds"));
    return g_steal_pointer(&verdict);
}
