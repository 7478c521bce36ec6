#include "class/marking.h"

#include "judge/base/support.h"

#include <math.h>

typedef struct {
    const AssignedExercise *assigned;
    const Case *cases;
    const CaseResult *results;
    size_t count;
} CaseTable;

static bool misses(const CaseResult *result, const char *measure)
{
    return g_strv_contains((const char *const *)result->missed_goals, measure);
}

// A goal that it misses and that has no points of its own, or NULL.
static const Goal *missed_condition(const CaseTable *table, size_t index)
{
    const PartMarks *marks = table->assigned->marks;
    for (char **measure = table->results[index].missed_goals; *measure; measure++)
        if (!marks || !part_marks_goal(marks, *measure))
            return case_goal(&table->cases[index], *measure);
    return NULL;
}

static bool earns_points(const CaseTable *table, size_t index)
{
    return table->results[index].standing >= CASE_RACY && !missed_condition(table, index);
}

// What the student may be told of a case; NULL if it has no fault.
static char *case_reason(const CaseTable *table, size_t index)
{
    const CaseResult *result = &table->results[index];
    bool is_hidden = table->cases[index].is_hidden;
    const Goal *missed = result->standing >= CASE_RACY ? missed_condition(table, index) : NULL;
    if (missed)
        return is_hidden ? g_strdup(kind_name(KIND_GOAL_MISSED))
                         : g_strdup_printf("%s: %s", kind_name(KIND_GOAL_MISSED), missed->message);
    if (result->standing == CASE_RIGHT)
        return NULL;
    return g_strconcat(
        is_hidden || result->has_hidden_seed || !result->reason ? result->kind : result->reason,
        result->has_hidden_seed ? ", with other inputs than the ones that students have" : "", NULL);
}

static char *case_title(const CaseTable *table, size_t index)
{
    size_t open_count = table->assigned->exercise->case_count;
    return index < open_count ? g_strdup_printf("Case \"%s\"", table->cases[index].name)
                              : g_strdup_printf("Hidden case %zu", index - open_count + 1);
}

// Gives the points that racy cases earned, before their deduction.
static double add_case_parts(Mark *mark, const CaseTable *table)
{
    const Exercise *exercise = table->assigned->exercise;
    const PartMarks *marks = table->assigned->marks;
    double racy = 0;
    for (size_t i = 0; i < table->count; i++) {
        const CaseResult *result = &table->results[i];
        MarkPart part = {.name = case_title(table, i), .reason = case_reason(table, i)};
        if (marks)
            part.possible = i < exercise->case_count
                                ? marks->case_points[i]
                                : marks->hidden_points / (double)exercise->hidden_case_count;
        part.points = earns_points(table, i) ? part.possible : 0;
        if (result->reason && (table->cases[i].is_hidden || result->has_hidden_seed))
            part.detail = g_strdup_printf("%s: %s", table->cases[i].name, result->reason);
        racy += result->standing == CASE_RACY ? part.points : 0;
        mark_add_part(mark, part);
    }
    return racy;
}

// Likewise.
static double add_goal_part(Mark *mark, const CaseTable *table, const GoalPoints *goal)
{
    size_t cases = 0, earning = 0, met = 0, racy = 0;
    for (size_t i = 0; i < table->count; i++) {
        if (!case_goal(&table->cases[i], goal->measure))
            continue;
        bool is_met = earns_points(table, i) && !misses(&table->results[i], goal->measure);
        cases++;
        earning += earns_points(table, i);
        met += is_met;
        racy += is_met && table->results[i].standing == CASE_RACY;
    }
    double share = goal->points / (double)MAX(cases, 1);
    MarkPart part = {g_strdup_printf("Goal on %s", goal->measure), share * (double)met,
                     .possible = goal->points};
    const char *proviso = earning < cases ? "; it counts only in a case that earns its points" : "";
    if (met < cases)
        part.reason = met ? g_strdup_printf("met in %zu of its %zu cases%s", met, cases, proviso)
                          : g_strconcat("not met", proviso, NULL);
    mark_add_part(mark, part);
    return share * (double)racy;
}

static void add_parts(Mark *mark, const CaseTable *table)
{
    const PartMarks *marks = table->assigned->marks;
    double racy = add_case_parts(mark, table);
    for (size_t i = 0; marks && i < marks->goal_count; i++)
        racy += add_goal_part(mark, table, &marks->goals[i]);
    if (racy * (marks ? marks->race_deduction : 0) > 0)
        mark_add_part(mark, (MarkPart){g_strdup("Race deduction"), -racy * marks->race_deduction,
                                       .reason = g_strdup_printf("%s%% of the %s points from cases that race",
                                                                 points_of(100 * marks->race_deduction).text,
                                                                 points_of(racy).text)});
}

static double sum_of_parts(const Mark *mark)
{
    double sum = 0;
    for (guint i = 0; i < mark->parts->len; i++)
        sum += g_array_index(mark->parts, MarkPart, i).points;
    return MAX(round(sum * 1e4) / 1e4, 0);
}

static size_t count_standing(const CaseTable *table, CaseStanding standing)
{
    size_t count = 0;
    for (size_t i = 0; i < table->count; i++)
        count += table->results[i].standing == standing;
    return count;
}

// The first case in that range that is not wholly right, or `end`.
static size_t first_shortfall(const CaseTable *table, size_t first, size_t end)
{
    while (first < end && table->results[first].standing == CASE_RIGHT &&
           !*table->results[first].missed_goals)
        first++;
    return first;
}

static void flag_cases(Mark *mark, const CaseTable *table)
{
    const AssignedExercise *assigned = table->assigned;
    bool race_earns = assigned->marks ? assigned->marks->race_deduction < 1 : assigned->partial > 0;
    bool races_and_wrong = false;
    for (size_t i = 0; i < table->count; i++) {
        mark->review |= table->results[i].review;
        races_and_wrong |= table->results[i].races_and_wrong;
    }
    if (races_and_wrong && race_earns && !mark->starter)
        mark_flag(
            mark,
            "A case races, and its results were wrong in every order of its threads that was tried, so it "
            "counts as wrong.");
}

static void mark_by_cases(Mark *mark, const CaseTable *table, const Verdict *verdict)
{
    const AssignedExercise *assigned = table->assigned;
    size_t open_count = assigned->exercise->case_count, shortfall = first_shortfall(table, 0, table->count);
    if (!mark->starter && (assigned->marks || table->count > open_count))
        add_parts(mark, table);
    flag_cases(mark, table);
    if (verdict->outcome == OUTCOME_PASS && shortfall < table->count) {
        g_autofree char *title = case_title(table, shortfall);
        g_free(mark->reason);
        mark->reason =
            g_strdup_printf("%s: The open cases pass. %s does not.", table->results[shortfall].kind, title);
    }

    bool is_lost = !assigned->marks && count_standing(table, CASE_WRONG) > 0;
    if (verdict->outcome != OUTCOME_PASS && first_shortfall(table, 0, open_count) == open_count) {
        mark_flag(mark,
                  "Each open case passes on the simulator when it is judged alone, so the points cannot be "
                  "divided among them.");
        mark->status = MARK_UNGRADED;
    } else if (count_standing(table, CASE_UNCHECKED) > 0 && !is_lost) {
        mark->status = MARK_UNGRADED;
    } else if (shortfall == table->count) {
        mark->status = MARK_PASS;
        mark->points = assigned->points;
    } else {
        bool is_partial = !is_lost && count_standing(table, CASE_RACY) > 0;
        mark->points = mark->starter     ? 0
                       : assigned->marks ? sum_of_parts(mark)
                       : is_partial      ? assigned->partial
                                         : 0;
        mark->status = mark->points > 0 ? MARK_PARTIAL : MARK_FAIL;
    }
}

// Many starters give right results and race, and handing one back earns nothing.
static void mark_as_a_whole(Mark *mark, const AssignedExercise *assigned, const Verdict *verdict)
{
    bool partial = assigned->partial > 0 && !mark->starter && verdict_right_but_racy(verdict);
    mark->status = verdict->outcome == OUTCOME_PASS        ? MARK_PASS
                   : verdict->outcome == OUTCOME_UNCHECKED ? MARK_UNGRADED
                   : partial                               ? MARK_PARTIAL
                                                           : MARK_FAIL;
    mark->points = mark->status == MARK_PASS      ? assigned->points
                   : mark->status == MARK_PARTIAL ? assigned->partial
                                                  : 0;
}

static json_t *with_keys(const json_t *object, const char *const *keys)
{
    json_t *part = json_object();
    for (; *keys; keys++)
        if (json_object_get(object, *keys))
            json_object_set(part, *keys, json_object_get(object, *keys));
    return part;
}

static char *summary_of(const Verdict *verdict)
{
    json_t *whole = verdict_to_json(verdict);
    json_t *summary = with_keys(
        whole, (const char *[]){"verdict", "seed", "source_hash", "toolchain", "judges", "gpu", NULL});
    json_t *findings = json_array();
    for (guint i = 0; i < verdict->findings.count; i++) {
        const Finding *finding = verdict_finding(verdict, i);
        json_t *brief =
            with_keys(json_array_get(json_object_get(whole, "findings"), i),
                      (const char *[]){"kind", "severity", "message", "cause_id", "consequence_of", NULL});
        json_t *sites = json_array();
        for (size_t j = 0; j < finding->site_count; j++)
            json_array_append_new(
                sites, json_pack("{ss si}", "file", finding->sites[j].file, "line", finding->sites[j].line));
        json_object_set_new(brief, "sites", sites);
        json_array_append_new(findings, brief);
    }
    json_object_set_new(summary, "findings", findings);
    char *text = json_dumps(summary, JSON_COMPACT);
    json_decref(summary);
    json_decref(whole);
    return text;
}

static char *hidden_seed_reason(const Verdict *verdict)
{
    return g_strdup_printf("%s: The results are right for the inputs that students have. Grading also uses "
                           "other inputs, and with those the file %s.",
                           verdict_fault_kind(verdict),
                           verdict->outcome == OUTCOME_FAIL ? "fails" : "could not be checked");
}

// The header may be one that the student forgot to hand in, or one that this machine lacks.
static bool lacks_header(const Verdict *verdict)
{
    return verdict_has_error(verdict, KIND_COMPILE_ERROR) &&
           strstr(verdict_finding(verdict, 0)->message, "No such file");
}

void mark_from_assessment(Mark *mark, const Gradebook *gradebook, const AssignedExercise *assigned,
                          const Assessment *assessment)
{
    const Verdict *verdict = assessment->verdict;
    bool hidden = verdict_has_hidden_seed(verdict, gradebook);
    mark->review |=
        hidden || lacks_header(verdict) || verdict_needs_review(verdict) || verdict_may_be_transient(verdict);
    mark->reason = hidden ? hidden_seed_reason(verdict) : verdict_reason(verdict);
    mark->summary = summary_of(verdict);
    if (assessment->cases && assessment_needs_cases(assigned, verdict))
        mark_by_cases(mark,
                      &(CaseTable){assigned, assigned->exercise->cases,
                                   (const CaseResult *)assessment->cases->data, assessment->cases->len},
                      verdict);
    else
        mark_as_a_whole(mark, assigned, verdict);
}
