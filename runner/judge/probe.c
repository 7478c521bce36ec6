#include "judge/judge.h"
#include "judge/simulate/run.h"

enum { PROBED_SCHEDULES = 2 }; // the forward and the reversed one

static bool probe_case(Job *job, const BuiltProgram *program, size_t case_index, Probe *probe, GError **error)
{
    g_autofree char *file = unit_compiled_path(program->units);
    json_auto_t *settings = json_pack("{s{so s[ii]}}", "probe", "file", json_text(file), "lines",
                                      probe->lines[0], probe->lines[1]);
    for (int schedule = 0, wanted = 1; schedule < wanted && probe->relation != PROBE_RACE; schedule++) {
        g_auto(SimulatorRun) run = {.case_index = case_index, .schedule = schedule, .settings = settings};
        if (!simulator_run(job, program, &run, error))
            return false;
        Probe seen;
        if (probe_from_json(&seen, json_object_get(run.report, "probe")))
            probe_merge(probe, &seen);
        else
            probe->relation = MAX(probe->relation, PROBE_UNKNOWN);
        wanted = (int)CLAMP(json_integer_at(run.report, "schedules"), wanted, PROBED_SCHEDULES);
    }
    return true;
}

bool judge_probe(Judge *judge, const Attempt *attempt, int line_a, int line_b, Probe *probe, GError **error)
{
    *probe = (Probe){.lines = {line_a, line_b}};
    g_auto(Subject) subject = {0};
    if (!subject_open(&subject, judge, attempt, error))
        return false;
    g_autoptr(Job) job = job_new(judge, attempt->cancellable);
    g_auto(BuiltProgram) program = {.subject = &subject};
    if (!program_build(job, &program, error))
        return false;
    if (!program.executable)
        return judge_fail(error, JUDGE_TROUBLE, "the file does not build");
    for (size_t i = 0; i < subject.case_count; i++)
        if (!probe_case(job, &program, i, probe, error))
            return false;
    return true;
}
