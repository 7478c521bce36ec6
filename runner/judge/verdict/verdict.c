#include "judge/verdict/verdict.h"

static void clear_case_output(void *data)
{
    CaseOutput *printed = data;
    g_free(printed->name);
    g_free(printed->output);
    g_free(printed->error_output);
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
    verdict->case_outputs = g_array_new(FALSE, FALSE, sizeof(CaseOutput));
    g_array_set_clear_func(verdict->case_outputs, clear_case_output);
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
    finding_list_clear(&verdict->findings);
    g_array_unref(verdict->case_outputs);
    g_ptr_array_unref(verdict->sources);
    json_decref(verdict->measures);
    json_decref(verdict->efficiency);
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

void verdict_add_findings(Verdict *verdict, const FindingList *findings)
{
    finding_list_merge(&verdict->findings, findings);
    finding_list_arrange(&verdict->findings);
}

static void append_text(char **text, const char *more)
{
    g_autofree char *before = *text;
    *text = g_strconcat(before, more, NULL);
}

void verdict_add_output(Verdict *verdict, const char *case_name, const char *output, const char *error_output)
{
    append_text(&verdict->output, output);
    append_text(&verdict->error_output, error_output);
    if (!case_name || !(*output || *error_output))
        return;
    CaseOutput printed = {g_strdup(case_name), g_strdup(output), g_strdup(error_output)};
    g_array_append_val(verdict->case_outputs, printed);
}

static char *with_commas(gint64 number)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" G_GINT64_FORMAT, number);
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, FALSE);
}

char *verdict_coverage(const Verdict *verdict)
{
    g_autofree char *orders = with_commas(verdict->orders);
    if (verdict->exhaustive)
        return verdict->orders > MAX(verdict->cases, 1) ? g_strdup_printf("every order (%s)", orders)
                                                        : g_strdup("every order");
    if (!verdict->preemptions)
        return g_strdup_printf("%s order%s", orders, verdict->orders == 1 ? "" : "s");
    return g_strdup_printf("%s orders, up to %d preemption%s", orders, verdict->preemptions,
                           verdict->preemptions == 1 ? "" : "s");
}

void verdict_decide(Verdict *verdict)
{
    if (finding_list_has_error(&verdict->findings, ALL_KINDS & ~KIND_BIT(KIND_UNSUPPORTED)))
        verdict->outcome = OUTCOME_FAIL;
    else if (verdict->problem || verdict->schedules == 0 || verdict_has_error(verdict, KIND_UNSUPPORTED))
        verdict->outcome = OUTCOME_UNCHECKED;
    else
        verdict->outcome = OUTCOME_PASS;
}

bool verdict_has_error(const Verdict *verdict, FindingKind kind)
{
    return finding_list_has_error(&verdict->findings, KIND_BIT(kind));
}

bool verdict_right_but_racy(const Verdict *verdict)
{
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const Finding *finding = verdict_finding(verdict, i);
        if (finding->severity == SEVERITY_ERROR && finding->consequence_of < 0 && !finding_is_race(finding))
            return false;
    }
    return verdict->outcome == OUTCOME_FAIL && verdict->results_right;
}

bool verdict_needs_review(const Verdict *verdict)
{
    for (size_t i = 0; i < verdict->findings.count; i++)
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
        verdict_has_error(verdict, KIND_COMPILE_ERROR) && verdict_finding(verdict, 0)->site_count == 0;
    return unplaced || verdict_has_error(verdict, KIND_LIMIT) || verdict_has_error(verdict, KIND_CRASH);
}
