#include "judge/simulate/run.h"

#include "judge/build/toolchain.h"

#include <signal.h>

static json_t *limits_json(const Limits *limits)
{
    const struct {
        const char *name;
        gint64 value;
    } all[] = {{"instructions", limits->instructions},
               {"host_steps", limits->host_steps},
               {"memory", limits->memory_mb << 20},
               {"threads", limits->threads}};
    json_t *json = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i].value)
            json_object_set_new(json, all[i].name, json_integer(all[i].value));
    return json;
}

static json_t *words_json(const Words *words)
{
    json_t *array = json_array();
    for (const char *const *word = words_list(words); *word; word++)
        json_array_append_new(array, json_text(*word));
    return array;
}

static char *settings_variable(const Job *job, const Subject *subject, const SimulatorRun *run)
{
    json_auto_t *settings = json_pack(
        "{si si sI so so so}", "report_fd", REPORT_FD, "schedule", run->schedule, "seed",
        (json_int_t)subject->attempt->seed, "toolkit", words_json(job->judge->toolchain->headers), "foreign",
        words_json(subject->foreign), "limits", limits_json(&job->judge->options.limits));
    json_object_update(settings, run->settings);
    g_autofree char *text = json_dumps(settings, JSON_COMPACT);
    return g_strconcat("WARPBOOK_SIM=", text, NULL);
}

static void name_budget_flags(json_t *findings)
{
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        const char *budget = json_text_at(finding, "budget");
        if (budget)
            json_object_set_new(finding, "cause",
                                json_sprintf("If it does need more, raise --max-%s.", budget));
    }
}

static void read_report(const BuiltProgram *program, SimulatorRun *run)
{
    const GString *text = run->finished.streams[STREAM_REPORT];
    json_auto_t *report = json_loadb(text->str, text->len, 0, NULL);
    json_t *findings = json_object_get(report, "findings");
    if (!json_text_at(report, "ended") || !json_is_array(findings))
        return;
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (!json_text_at(json_array_get(findings, i), "kind") ||
            !json_text_at(json_array_get(findings, i), "message"))
            return;
    program_rename_json(program, report);
    name_budget_flags(findings);
    json_array_extend(run->findings, findings);
    run->report = json_incref(report);
}

// The simulator knows where the program was when we stopped it, but only we know why.
static bool add_limit(SimulatorRun *run, json_t *finding)
{
    for (size_t i = 0; i < json_array_size(run->findings); i++) {
        json_t *reported = json_array_get(run->findings, i);
        if (finding_is(reported, "limit")) {
            json_object_set(reported, "message", json_object_get(finding, "message"));
            json_object_del(reported, "cause");
            json_decref(finding);
            return true;
        }
    }
    return findings_add_hazard(run->findings, finding);
}

static const char *last_words(const SimulatorRun *run)
{
    const GString *said = run->finished.streams[STREAM_ERROR];
    return said->str + said->len - MIN(said->len, 600);
}

static bool judge_signal(const Subject *subject, SimulatorRun *run, GError **error)
{
    int number = run->finished.code;
    if (number == SIGKILL)
        return add_limit(run,
                         finding_new("limit", "The program was killed, as happens when memory runs out."));
    if (number == SIGSYS)
        return add_limit(run, finding_new("limit", "The program tried to start another process, or made a "
                                                   "system call that is not allowed here."));
    if (findings_have_error(run->findings, "crash") || findings_have_error(run->findings, "limit") ||
        findings_have_error(run->findings, "out-of-bounds") ||
        findings_have_error(run->findings, "use-after-free"))
        return true;
    if (subject->device_only)
        return judge_fail(error, JUDGE_TROUBLE, "the simulator or the driver crashed (%s). %s",
                          g_strsignal(number), last_words(run));
    return findings_add_hazard(
        run->findings, finding_new("crash", "The program was ended by a signal: %s.", g_strsignal(number)));
}

// For a run that we or a signal ended.
static bool judge_interruption(const Job *job, const Subject *subject, const Process *limits,
                               SimulatorRun *run, GError **error)
{
    switch (run->finished.ending) {
    case ENDED_CPU_LIMIT:
        return add_limit(
            run, finding_new(
                     "limit",
                     "The program was stopped after %" G_GINT64_FORMAT
                     " s of processor time. Look for an endless loop; if there is none, raise --max-seconds.",
                     limits->cpu_seconds));
    case ENDED_OUTPUT_LIMIT:
        return add_limit(run,
                         finding_new("limit",
                                     "The program was stopped after printing %" G_GINT64_FORMAT
                                     " KB. Look for an endless loop; if there is none, raise --max-output.",
                                     limits->output_bytes / 1024));
    case ENDED_MEMORY_LIMIT:
        return add_limit(
            run,
            finding_new("limit",
                        "The program was stopped when it and its checking needed more than %" G_GINT64_FORMAT
                        " MB of memory. Look for a loop that allocates without end; if there is none, raise "
                        "--max-memory.",
                        memory_cap_megabytes(job->memory)));
    case ENDED_WALL_LIMIT:
        return judge_fail(error, JUDGE_TROUBLE,
                          "the program had not ended after %" G_GINT64_FORMAT
                          " s, most of them spent waiting: for input, or on an overloaded machine",
                          limits->wall_seconds);
    default:
        return judge_signal(subject, run, error);
    }
}

static bool judge_silence(const Subject *subject, SimulatorRun *run, GError **error)
{
    bool started = run->finished.streams[STREAM_RESULTS]->len > 0;
    if (started && !subject->device_only)
        return findings_add_hazard(
            run->findings,
            finding_new("crash", "The program ended in a way that kept the checker from reporting on it."));
    return judge_fail(error, JUDGE_TROUBLE,
                      "the program exited with status %d and no report from the simulator. %s",
                      run->finished.code, last_words(run));
}

static RunPlan plan_of(const Subject *subject, const SimulatorRun *run)
{
    guint32 seed = subject->attempt->seed;
    if (run->whole)
        return (RunPlan){.seed = seed, .runs = subject->seeds, .case_count = subject->case_count};
    return (RunPlan){.seed = seed, .runs = 1, .first_case = run->case_index, .case_count = 1};
}

static bool judge_run(const Job *job, const BuiltProgram *program, const Process *limits, SimulatorRun *run,
                      GError **error)
{
    const Subject *subject = program->subject;
    if (run->finished.ending != ENDED_EXIT)
        return judge_interruption(job, subject, limits, run, error);
    if (!run->report)
        return judge_silence(subject, run, error);
    if (!g_str_equal(json_text_at(run->report, "ended"), "exit"))
        return findings_have_error(run->findings, NULL) ||
               judge_fail(error, JUDGE_TROUBLE, "the simulator was stopped before the program ended");
    RunPlan plan = plan_of(subject, run);
    SimulatedResults results = {json_object_get(run->report, "measures"), run->findings, run->missed_goals,
                                false};
    bool checked = subject->methods->check_simulated(program, &plan, &run->finished, &results, error);
    run->right = results.right;
    return checked;
}

static void mark_origin(const Subject *subject, const SimulatorRun *run)
{
    json_auto_t *origin = json_pack("{si}", "schedule", run->schedule);
    const char *case_name = subject->methods->case_name(subject, run->case_index);
    if (run->whole) {
        json_object_set_new(origin, "whole", json_true());
    } else if (case_name) {
        json_object_set_new(origin, "case", json_integer((json_int_t)run->case_index));
        json_object_set_new(origin, "case_name", json_text(case_name));
    }
    for (size_t i = 0; i < json_array_size(run->findings); i++)
        json_object_set(json_array_get(run->findings, i), "run", origin);
}

bool simulator_run(Job *job, const BuiltProgram *program, SimulatorRun *run, GError **error)
{
    const Subject *subject = program->subject;
    run->findings = json_array();
    run->missed_goals = json_array();
    g_autoptr(Words) argv = words_new();
    g_autoptr(Words) reads = words_new();
    RunPlan plan = plan_of(subject, run);
    program_command(job, program, &plan, argv, reads);
    g_autofree char *settings = settings_variable(job, subject, run);
    // A preloaded library, such as a GPU sharing shim, would take CUDA calls away from the simulator.
    const char *environment[] = {settings, "LD_PRELOAD=", NULL};

    Process process = subject_limits(job, subject);
    process.argv = words_list(argv);
    process.environment = environment;
    process.access = (SandboxAccess){.reads = words_list(reads)};
    if (!job_run(job, &process, &run->finished, error))
        return false;
    read_report(program, run);
    bool judged = judge_run(job, program, &process, run, error);
    mark_origin(subject, run);
    return judged;
}

void simulator_run_clear(SimulatorRun *run)
{
    finished_clear(&run->finished);
    json_decref(run->report);
    json_decref(run->findings);
    json_decref(run->missed_goals);
}
