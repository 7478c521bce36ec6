#include "judge/verdict/verdict.h"

#include "judge/base/support.h"

#define ARCHITECTURE_PREFIX "compute_"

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

static json_t *gpu_json(const GpuPart *gpu)
{
    if (gpu->status != GPU_RAN)
        return json_null();
    return json_pack("{so si si ss so}", "device", json_text(gpu->device), "runs", gpu->runs, "wrong_runs",
                     gpu->wrong_runs, "sanitizer", sanitizer_names[gpu->sanitizer], "sanitizer_detail",
                     json_text(gpu->sanitizer_detail));
}

static json_t *judges_json(const Verdict *verdict)
{
    const GpuPart *gpu = &verdict->gpu;
    json_t *architecture = verdict->architecture
                               ? json_sprintf(ARCHITECTURE_PREFIX "%d%s", verdict->architecture,
                                              verdict->architecture_specific ? "a" : "")
                               : json_null();
    g_autofree char *coverage = verdict_coverage(verdict);
    return json_pack("{s{si sb sI si ss si so} s{ss so so}}", "simulator", "schedules", verdict->schedules,
                     "exhaustive", verdict->exhaustive, "orders", (json_int_t)verdict->orders, "preemptions",
                     verdict->preemptions, "coverage", coverage, "cases", verdict->cases, "architecture",
                     architecture, "gpu", "status", gpu_status_names[gpu->status], "reason",
                     json_text(gpu->reason), "device", json_text(gpu->device));
}

static json_t *case_outputs_json(const Verdict *verdict)
{
    json_t *cases = json_array();
    for (guint i = 0; i < verdict->case_outputs->len; i++) {
        const CaseOutput *printed = &g_array_index(verdict->case_outputs, CaseOutput, i);
        json_array_append_new(cases, json_pack("{so so so}", "case", json_text(printed->name), "stdout",
                                               json_text(printed->output), "stderr",
                                               json_text(printed->error_output)));
    }
    return cases;
}

json_t *verdict_to_json(const Verdict *verdict)
{
    json_t *sources = json_array();
    for (size_t i = 0; i < verdict->sources->len; i++) {
        const Source *source = g_ptr_array_index(verdict->sources, i);
        json_array_append_new(
            sources, json_pack("{so so}", "name", json_text(source->name), "text", json_text(source->text)));
    }

    json_t *json = json_object();
    json_object_set_new(json, "schema", json_integer(VERDICT_SCHEMA));
    json_object_set_new(json, "verdict", json_string(outcome_name(verdict->outcome)));
    json_object_set_new(json, "findings", finding_list_to_json(&verdict->findings));
    json_object_set_new(json, "stdout", json_text(verdict->output));
    json_object_set_new(json, "stderr", json_text(verdict->error_output));
    json_object_set_new(json, "case_output", case_outputs_json(verdict));
    json_object_set_new(json, "gpu", gpu_json(&verdict->gpu));
    json_object_set_new(json, "judges", judges_json(verdict));
    json_object_set_new(json, "problem", json_text(verdict->problem));
    json_object_set_new(json, "broken_setup", json_boolean(verdict->broken_setup));
    json_object_set_new(json, "review", json_boolean(verdict_needs_review(verdict)));
    json_object_set_new(json, "exercise", json_text(verdict->exercise));
    json_object_set_new(json, "results_compared", json_boolean(verdict->results_compared));
    json_object_set_new(json, "results_right", json_boolean(verdict->results_right));
    json_object_set_new(json, "measures",
                        verdict->measures ? json_deep_copy(verdict->measures) : json_null());
    json_object_set_new(json, "efficiency", json_deep_copy(verdict->efficiency));
    json_object_set_new(json, "seed", json_integer(verdict->seed));
    json_object_set_new(json, "source_hash", json_text(verdict->source_hash));
    json_object_set_new(json, "toolchain", json_text(verdict->toolchain));
    json_object_set_new(json, "cached", json_boolean(verdict->cached));
    json_object_set_new(json, "seconds", json_real(verdict->seconds));
    json_object_set_new(json, "sources", sources);
    return json;
}

// Empty if the key is missing.
static char *copy_text_at(const json_t *object, const char *key)
{
    const char *text = json_text_at(object, key);
    return g_strdup(text ? text : "");
}

static void read_judges(Verdict *verdict, const json_t *json)
{
    const json_t *judges = json_object_get(json, "judges");
    verdict->schedules = (int)json_integer_at(json_object_get(judges, "simulator"), "schedules");
    verdict->exhaustive = json_is_true(json_object_get(json_object_get(judges, "simulator"), "exhaustive"));
    verdict->orders = json_integer_at(json_object_get(judges, "simulator"), "orders");
    verdict->preemptions = (int)json_integer_at(json_object_get(judges, "simulator"), "preemptions");
    verdict->cases = (int)json_integer_at(json_object_get(judges, "simulator"), "cases");
    const char *architecture = json_text_at(json_object_get(judges, "simulator"), "architecture");
    if (architecture && g_str_has_prefix(architecture, ARCHITECTURE_PREFIX))
        verdict->architecture = (int)strtol(architecture + strlen(ARCHITECTURE_PREFIX), NULL, 10);
    verdict->architecture_specific = architecture && g_str_has_suffix(architecture, "a");

    const json_t *status = json_object_get(judges, "gpu");
    const json_t *ran = json_object_get(json, "gpu");
    int known_status = index_of(gpu_status_names, json_text_at(status, "status"));
    int known_sanitizer = index_of(sanitizer_names, json_text_at(ran, "sanitizer"));
    verdict->gpu = (GpuPart){
        .status = known_status < 0 ? GPU_OFF : (GpuStatus)known_status,
        .reason = g_strdup(json_text_at(status, "reason")),
        .device = g_strdup(json_text_at(status, "device")),
        .runs = (int)json_integer_at(ran, "runs"),
        .wrong_runs = (int)json_integer_at(ran, "wrong_runs"),
        .sanitizer = known_sanitizer < 0 ? SANITIZER_NOT_RUN : (SanitizerStatus)known_sanitizer,
        .sanitizer_detail = g_strdup(json_text_at(ran, "sanitizer_detail")),
    };
}

static bool read_lists(Verdict *verdict, const json_t *json)
{
    const json_t *cases = json_object_get(json, "case_output");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *entry = json_array_get(cases, i);
        CaseOutput printed = {copy_text_at(entry, "case"), copy_text_at(entry, "stdout"),
                              copy_text_at(entry, "stderr")};
        g_array_append_val(verdict->case_outputs, printed);
    }
    const json_t *sources = json_object_get(json, "sources");
    for (size_t i = 0; i < json_array_size(sources); i++) {
        const json_t *entry = json_array_get(sources, i);
        if (!json_text_at(entry, "name") || !json_text_at(entry, "text"))
            return false;
        Source *source = g_new(Source, 1);
        *source = (Source){g_strdup(json_text_at(entry, "name")), g_strdup(json_text_at(entry, "text"))};
        g_ptr_array_add(verdict->sources, source);
    }
    return finding_list_read(&verdict->findings, json_object_get(json, "findings"));
}

Verdict *verdict_from_json(const json_t *json)
{
    int outcome = index_of(outcome_names, json_text_at(json, "verdict"));
    g_autoptr(Verdict) verdict = verdict_new();
    if ((int)json_integer_at(json, "schema") != VERDICT_SCHEMA || outcome < 0 || !read_lists(verdict, json))
        return NULL;
    verdict->outcome = (Outcome)outcome;
    read_judges(verdict, json);
    g_autofree char *output = copy_text_at(json, "stdout");
    g_autofree char *error_output = copy_text_at(json, "stderr");
    verdict_add_output(verdict, NULL, output, error_output);
    if (json_is_object(json_object_get(json, "measures")))
        verdict->measures = json_deep_copy(json_object_get(json, "measures"));
    verdict->efficiency = json_deep_copy(json_object_get(json, "efficiency"));
    verdict->problem = g_strdup(json_text_at(json, "problem"));
    verdict->broken_setup = json_is_true(json_object_get(json, "broken_setup"));
    verdict->exercise = g_strdup(json_text_at(json, "exercise"));
    // Verdicts stored before this key existed compared results exactly when they were on an exercise.
    verdict->results_compared = json_object_get(json, "results_compared")
                                    ? json_is_true(json_object_get(json, "results_compared"))
                                    : verdict->exercise != NULL;
    verdict->results_right = json_is_true(json_object_get(json, "results_right"));
    verdict->seed = (guint32)json_integer_at(json, "seed");
    verdict->source_hash = g_strdup(json_text_at(json, "source_hash"));
    verdict->toolchain = g_strdup(json_text_at(json, "toolchain"));
    verdict->cached = json_is_true(json_object_get(json, "cached"));
    verdict->seconds = json_number_value(json_object_get(json, "seconds"));
    return g_steal_pointer(&verdict);
}
