#include "class/assessment.h"

#include "judge/base/support.h"

#define CASES_KEY "case_results"

static const char *const standing_names[CASE_STANDINGS] = {"wrong", "unchecked", "racy", "right"};

void case_result_clear(CaseResult *result)
{
    g_strfreev(result->missed_goals);
    g_free(result->kind);
    g_free(result->reason);
    *result = (CaseResult){0};
}

GArray *case_results_new(void)
{
    GArray *results = g_array_new(false, false, sizeof(CaseResult));
    g_array_set_clear_func(results, (GDestroyNotify)case_result_clear);
    return results;
}

void assessment_clear(Assessment *assessment)
{
    g_clear_pointer(&assessment->verdict, verdict_free);
    g_clear_pointer(&assessment->cases, g_array_unref);
}

bool assessment_needs_cases(const AssignedExercise *assigned, const Verdict *verdict)
{
    bool may_be_partial = assigned->partial > 0 && finding_list_has_error(&verdict->findings, RACE_KINDS);
    if (verdict->schedules == 0)
        return false;
    if (assigned->marks || (may_be_partial && !verdict_right_but_racy(verdict)))
        return true;
    return assigned->exercise->hidden_case_count > 0 && (verdict->outcome == OUTCOME_PASS || may_be_partial);
}

bool assessment_is_complete(const Assessment *assessment, const AssignedExercise *assigned)
{
    const Exercise *exercise = assigned->exercise;
    if (!assessment->verdict || assessment->verdict->outcome == OUTCOME_UNCHECKED)
        return false;
    if (!assessment_needs_cases(assigned, assessment->verdict))
        return true;
    bool complete =
        assessment->cases && assessment->cases->len == exercise->case_count + exercise->hidden_case_count;
    for (guint i = 0; complete && i < assessment->cases->len; i++)
        complete = g_array_index(assessment->cases, CaseResult, i).standing != CASE_UNCHECKED;
    return complete;
}

json_t *assessment_to_json(const Assessment *assessment)
{
    json_t *json = verdict_to_json(assessment->verdict), *list = assessment->cases ? json_array() : NULL;
    for (guint i = 0; list && i < assessment->cases->len; i++) {
        const CaseResult *result = &g_array_index(assessment->cases, CaseResult, i);
        json_array_append_new(list, json_pack("{ss so so so sb sb sb}", "standing",
                                              standing_names[result->standing], "missed_goals",
                                              json_texts((const char *const *)result->missed_goals), "kind",
                                              json_text(result->kind), "reason", json_text(result->reason),
                                              "hidden_seed", result->has_hidden_seed, "races_and_wrong",
                                              result->races_and_wrong, "review", result->review));
    }
    json_object_set_new(json, CASES_KEY, list);
    return json;
}

static CaseResult read_case(const json_t *json)
{
    CaseResult result = {
        .standing = CASE_UNCHECKED,
        .kind = g_strdup(json_text_at(json, "kind")),
        .reason = g_strdup(json_text_at(json, "reason")),
        .has_hidden_seed = json_is_true(json_object_get(json, "hidden_seed")),
        .races_and_wrong = json_is_true(json_object_get(json, "races_and_wrong")),
        .review = json_is_true(json_object_get(json, "review")),
    };
    for (CaseStanding standing = 0; standing < CASE_STANDINGS; standing++)
        if (g_strcmp0(json_text_at(json, "standing"), standing_names[standing]) == 0)
            result.standing = standing;
    const json_t *goals = json_object_get(json, "missed_goals");
    result.missed_goals = g_new0(char *, json_array_size(goals) + 1);
    for (size_t i = 0; i < json_array_size(goals) && json_is_string(json_array_get(goals, i)); i++)
        result.missed_goals[i] = g_strdup(json_string_value(json_array_get(goals, i)));
    return result;
}

Assessment assessment_from_json(const json_t *json)
{
    const json_t *list = json_object_get(json, CASES_KEY);
    Assessment assessment = {json ? verdict_from_json(json) : NULL, list ? case_results_new() : NULL};
    for (size_t i = 0; i < json_array_size(list); i++) {
        CaseResult result = read_case(json_array_get(list, i));
        g_array_append_val(assessment.cases, result);
    }
    return assessment;
}
