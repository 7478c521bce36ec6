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

static char *settings_variable(const Job *job, const BuiltProgram *program, const SimulatorRun *run,
                               json_t *resources)
{
    const Subject *subject = program->subject;
    json_auto_t *settings = json_pack("{si si si sI so so so}", "report_fd", REPORT_FD, "architecture",
                                      architecture_simulated(program->architecture), "schedule",
                                      run->schedule, "seed", (json_int_t)subject->attempt->seed, "toolkit",
                                      json_texts(words_list(job->judge->toolchain->headers)), "foreign",
                                      json_texts(words_list(subject->foreign)), "limits",
                                      limits_json(&job->judge->options.limits));
    json_object_update(settings, resources);
    json_object_update(settings, run->settings);
    g_autofree char *text = json_dumps(settings, JSON_COMPACT);
    return g_strconcat("WARPBOOK_SIM=", text, NULL);
}

static void name_budget_flags(const FindingList *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        Finding *finding = findings->items[i];
        if (finding->budget != BUDGET_NONE && !finding->cause)
            finding_set_cause(finding, (Cause){CAUSE_BUDGET_SPENT, .call = budget_names[finding->budget]});
    }
}

static void read_report(const BuiltProgram *program, SimulatorRun *run)
{
    const GString *text = run->finished.streams[STREAM_REPORT];
    json_auto_t *report = json_loadb(text->str, text->len, 0, NULL);
    program_rename_json(program, report);
    if (json_text_at(report, "ended") &&
        finding_list_read(&run->findings, json_object_get(report, "findings")))
        run->report = json_incref(report);
    else
        finding_list_clear(&run->findings);
    name_budget_flags(&run->findings);
}

static bool add_hazard(SimulatorRun *run, Finding *finding)
{
    finding_list_add(&run->findings, finding)->hazard = true;
    return true;
}

// The simulator knows where the program was when we stopped it, but only we know why.
static bool add_limit(SimulatorRun *run, Finding *finding)
{
    Finding *reported = finding_list_twin(&run->findings, finding);
    if (!reported)
        return add_hazard(run, finding);
    finding_set_message(reported, "%s", finding->message);
    if (reported->cause_id == CAUSE_BUDGET_SPENT)
        finding_set_cause(reported, (Cause){.id = CAUSE_NONE});
    finding_free(finding);
    return true;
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
        return add_limit(
            run, finding_error(KIND_LIMIT, "The program was killed, as happens when memory runs out."));
    if (number == SIGSYS)
        return add_limit(run,
                         finding_error(KIND_LIMIT, "The program tried to start another process, or made a "
                                                   "system call that is not allowed here."));
    if (finding_list_has_error(&run->findings, KIND_BIT(KIND_CRASH) | KIND_BIT(KIND_LIMIT) |
                                                   KIND_BIT(KIND_OUT_OF_BOUNDS) |
                                                   KIND_BIT(KIND_USE_AFTER_FREE)))
        return true;
    if (subject->device_only)
        return judge_fail(error, JUDGE_TROUBLE, "the simulator or the driver crashed (%s). %s",
                          g_strsignal(number), last_words(run));
    return add_hazard(
        run, finding_error(KIND_CRASH, "The program was ended by a signal: %s.", g_strsignal(number)));
}

// For a run that we or a signal ended.
static bool judge_interruption(const Job *job, const Subject *subject, const Process *limits,
                               SimulatorRun *run, GError **error)
{
    switch (run->finished.ending) {
    case ENDED_CPU_LIMIT:
        return add_limit(
            run, finding_error(
                     KIND_LIMIT,
                     "The program was stopped after %" G_GINT64_FORMAT
                     " s of processor time. Look for an endless loop; if there is none, raise --max-seconds.",
                     limits->cpu_seconds));
    case ENDED_OUTPUT_LIMIT:
        return add_limit(run,
                         finding_error(KIND_LIMIT,
                                       "The program was stopped after printing %" G_GINT64_FORMAT
                                       " KB. Look for an endless loop; if there is none, raise --max-output.",
                                       limits->output_bytes / 1024));
    case ENDED_MEMORY_LIMIT:
        return add_limit(
            run, finding_error(
                     KIND_LIMIT,
                     "The program was stopped when it and its checking needed more than %" G_GINT64_FORMAT
                     " MB of memory. Look for a loop that allocates without end; if there is none, raise "
                     "--max-memory.",
                     memory_cap_megabytes(job->supervisor.memory)));
    case ENDED_WALL_LIMIT:
        return judge_fail(error, JUDGE_TROUBLE,
                          "the program had not ended after %" G_GINT64_FORMAT
                          " s, most of them spent waiting: for input, or on an overloaded machine",
                          limits->wall_seconds);
    default:
        return judge_signal(subject, run, error);
    }
}

// Marks the limit that ended the run, if the program would have gone on with a larger budget.
static void mark_too_large(const SimulatorRun *run)
{
    Ending ending = run->finished.ending;
    bool stopped_by_us =
        ending == ENDED_CPU_LIMIT || ending == ENDED_OUTPUT_LIMIT || ending == ENDED_MEMORY_LIMIT;
    json_int_t launches = json_integer_at(json_object_get(run->report, "measures"), "launches");
    for (size_t i = 0; i < run->findings.count; i++) {
        Finding *finding = run->findings.items[i];
        if (finding->kind == KIND_LIMIT && (stopped_by_us || finding->budget != BUDGET_NONE))
            finding_set_cause(finding, (Cause){CAUSE_TOO_LARGE, .number = launches,
                                               .call = stopped_by_us ? NULL : budget_names[finding->budget]});
    }
}

static bool judge_silence(const Subject *subject, SimulatorRun *run, GError **error)
{
    bool started = run->finished.streams[STREAM_RESULTS]->len > 0;
    if (started && !subject->device_only)
        return add_hazard(
            run, finding_error(KIND_CRASH,
                               "The program ended in a way that kept the checker from reporting on it."));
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
        return finding_list_has_error(&run->findings, ALL_KINDS) ||
               judge_fail(error, JUDGE_TROUBLE, "the simulator was stopped before the program ended");
    RunPlan plan = plan_of(subject, run);
    SimulatedResults results = {json_object_get(run->report, "measures"), &run->findings, &run->missed_goals,
                                false};
    bool checked = subject->methods->check_simulated(program, &plan, &run->finished, &results, error);
    run->right = results.right;
    return checked;
}

static void mark_origin(const Subject *subject, const SimulatorRun *run)
{
    const char *case_name = run->whole ? NULL : subject->methods->case_name(subject, run->case_index);
    const char *script = json_text_at(run->settings, "script");
    for (size_t i = 0; i < run->findings.count; i++) {
        Finding *finding = run->findings.items[i];
        *FINDING_NEW(finding, finding->run) = (FindingRun){
            .schedule = run->schedule,
            .script = script ? finding_text(finding, "%s", script) : NULL,
            .whole = run->whole,
            .of_case = case_name != NULL,
            .case_index = (int)run->case_index,
            .case_name = case_name ? finding_text(finding, "%s", case_name) : NULL,
        };
    }
}

static void add_environment(const SimulatorRun *run, Words *environment)
{
    // A preloaded library, such as a GPU sharing shim, would take CUDA calls away from the simulator.
    if (g_getenv("LD_PRELOAD"))
        words_add(environment, "LD_PRELOAD=", NULL);
    // Runs on a GPU may be given these two, so an answer must be right both with and without them.
    if (run->whole)
        words_add(environment, "CUDA_DEVICE_MAX_CONNECTIONS=1",
                  g_getenv("CUDA_VISIBLE_DEVICES") ? NULL : "CUDA_VISIBLE_DEVICES=0", NULL);
}

static void pass_on_output(const char *bytes, size_t size, const void *data)
{
    const BuiltProgram *program = data;
    g_autoptr(GString) piece = g_string_new_len(bytes, (gssize)size);
    g_autofree char *text = program_rename(program, piece);
    program->subject->attempt->on_output(text, program->subject->attempt->data);
}

static bool run_once(Job *job, const BuiltProgram *program, SimulatorRun *run, json_t *resources,
                     GError **error)
{
    const Subject *subject = program->subject;
    g_autoptr(Words) argv = words_new();
    g_autoptr(Words) reads = words_new();
    RunPlan plan = plan_of(subject, run);
    program_command(job, program, &plan, argv, reads);
    g_autofree char *settings = settings_variable(job, program, run, resources);
    g_autoptr(Words) environment = words_new();
    words_add(environment, settings, NULL);
    add_environment(run, environment);

    Process process = subject_limits(job, subject);
    process.argv = words_list(argv);
    process.environment = words_list(environment);
    process.access = (SandboxAccess){.reads = words_list(reads)};
    bool is_first = run->schedule == 0 && !run->settings && !resources;
    process.on_output = program->prompts && is_first ? pass_on_output : NULL;
    process.output_data = program;
    if (!supervisor_run(&job->supervisor, &process, &run->finished, error))
        return false;
    read_report(program, run);
    bool judged = judge_run(job, program, &process, run, error);
    if (subject->may_be_large)
        mark_too_large(run);
    mark_origin(subject, run);
    return judged;
}

bool simulator_run(Job *job, const BuiltProgram *program, SimulatorRun *run, GError **error)
{
    const SimulatorRun asked = *run;
    json_t *known = resources_settings(program->resources);
    bool again = false;
    if (!run_once(job, program, run, known, error) ||
        (!known && !resources_consider(job, program, run->report, &again, error)))
        return false;
    if (!again)
        return true;
    simulator_run_clear(run);
    *run = asked;
    return run_once(job, program, run, resources_settings(program->resources), error);
}

void simulator_run_clear(SimulatorRun *run)
{
    finished_clear(&run->finished);
    json_decref(run->report);
    finding_list_clear(&run->findings);
    finding_list_clear(&run->missed_goals);
}
