#include "judge/simulate/efficiency.h"

#include "judge/simulate/run.h"
#include "judge/subject/goals.h"

// After these the program has not run to its end.
#define STOPPING_KINDS                                                                                       \
    (KIND_BIT(KIND_LIMIT) | KIND_BIT(KIND_UNSUPPORTED) | KIND_BIT(KIND_COMPILE_ERROR) |                      \
     KIND_BIT(KIND_DEADLOCK) | KIND_BIT(KIND_CRASH))

static bool has_fault(const Verdict *verdict)
{
    return finding_list_has_error(&verdict->findings, ALL_KINDS & ~KIND_BIT(KIND_GOAL_MISSED));
}

// NULL for a user's own program.
static const Case *case_at(const Subject *subject, size_t index)
{
    const Exercise *exercise = subject->attempt->exercise;
    return exercise ? &exercise->cases[exercise->first_case + index] : NULL;
}

// Nobody asked for the counts, so they must not cost a long second run, or a second build of a whole project.
static bool is_cheap_to_try(const Subject *subject, const Verdict *verdict)
{
    enum { MOST_ACCESSES = 100000000 };
    json_int_t accesses = 0;
    for (const char *const *name =
             (const char *[]){"global_loads", "global_stores", "shared_loads", "shared_stores", NULL};
         *name; name++)
        accesses += json_integer_at(verdict->measures, *name);
    return subject->attempt->tries_efficiency && !subject->attempt->project && !has_fault(verdict) &&
           accesses <= MOST_ACCESSES && json_integer_at(verdict->measures, "launches") > 0;
}

static bool is_wanted(const Subject *subject, const Verdict *verdict, size_t index)
{
    return (index == 0 && subject->attempt->measures_efficiency) ||
           (case_at(subject, index) && goals_need_efficiency(case_at(subject, index)) && !has_fault(verdict));
}

static void add_to(json_t *row, const json_t *site, const char *key)
{
    json_object_set_new(row, key, json_integer(json_integer_at(row, key) + json_integer_at(site, key)));
}

// The simulator counts for each instruction and call path. A line's example is that of its costliest site.
static json_t *costs_by_line(json_t *sites)
{
    json_auto_t *rows = json_object(), *most_excess = json_object();
    for (size_t i = 0; i < json_array_size(sites); i++) {
        json_t *site = json_array_get(sites, i);
        const char *file = json_text_at(site, "file"), *measure = json_text_at(site, "measure");
        json_int_t line = json_integer_at(site, "line");
        if (!file || !measure)
            continue;
        g_autofree char *key = g_strdup_printf("%s %s %" JSON_INTEGER_FORMAT, measure, file, line);
        if (!json_object_get(rows, key))
            json_object_set_new(rows, key,
                                json_pack("{ss sI ss}", "file", file, "line", line, "measure", measure));
        json_t *row = json_object_get(rows, key);
        add_to(row, site, "total");
        add_to(row, site, "excess");
        if (!json_object_get(row, "worst") ||
            json_integer_at(site, "excess") > json_integer_at(most_excess, key)) {
            json_object_set(row, "worst", json_object_get(site, "worst"));
            json_object_set(most_excess, key, json_object_get(site, "excess"));
        }
    }
    json_t *list = json_array();
    for (void *entry = json_object_iter(rows); entry; entry = json_object_iter_next(rows, entry))
        json_array_append(list, json_object_iter_value(entry));
    return list;
}

// Counts from a run that stopped early or computed something else would be too low. What the checker finds in
// it counts for nothing, since optimised code may read a value that it then does not use.
static bool is_usable(const SimulatorRun *run, const Verdict *verdict)
{
    return has_fault(verdict) ? g_strcmp0(json_text_at(run->report, "ended"), "exit") == 0 : run->right;
}

static bool fail_to_measure(const FindingList *findings, GError **error)
{
    return judge_fail(error, JUDGE_TROUBLE,
                      "Its efficiency could not be measured, because it does not run correctly on the "
                      "simulator once it is optimised. %s",
                      findings->count ? findings->items[0]->message : "");
}

static bool measure_case(Job *job, const BuiltProgram *program, size_t index, Verdict *verdict,
                         GError **error)
{
    json_auto_t *settings = json_pack("{sb}", "efficiency", true);
    g_auto(SimulatorRun) run = {.case_index = index, .settings = settings};
    if (!simulator_run(job, program, &run, error))
        return false;
    if (!is_usable(&run, verdict))
        return has_fault(verdict) || fail_to_measure(&run.findings, error);

    json_t *measures = json_object_get(run.report, "measures");
    json_auto_t *costs = costs_by_line(json_object_get(run.report, "efficiency"));
    for (const char *const *name = efficiency_measures; index == 0 && *name; name++)
        json_object_set(verdict->measures, *name, json_object_get(measures, *name));
    if (index == 0 && program->subject->attempt->measures_efficiency)
        verdict->efficiency = json_incref(costs);

    g_auto(FindingList) missed = {0};
    if (case_at(program->subject, index) && !has_fault(verdict))
        goals_check_efficiency(case_at(program->subject, index), measures, costs, &missed);
    verdict_add_findings(verdict, &missed);
    return true;
}

bool efficiency_judge(Job *job, const BuiltProgram *simulated, Verdict *verdict, GError **error)
{
    const Subject *subject = simulated->subject;
    if (finding_list_has_error(&verdict->findings, STOPPING_KINDS))
        return true;
    g_auto(BuiltProgram) program = {.subject = subject, .purpose = UNIT_OPTIMISED};
    if (!is_wanted(subject, verdict, 0) && is_cheap_to_try(subject, verdict) &&
        program_build(job, &program, NULL) && program.executable)
        measure_case(job, &program, 0, verdict, NULL);
    for (size_t i = 0; i < subject->case_count; i++) {
        if (!is_wanted(subject, verdict, i))
            continue;
        if (!program.executable && !program_build(job, &program, error))
            return false;
        if (!program.executable)
            return fail_to_measure(&program.findings, error);
        if (!measure_case(job, &program, i, verdict, error))
            return false;
    }
    return true;
}
