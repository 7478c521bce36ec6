#include "judge/simulate/run.h"

#include "judge/build/toolchain.h"
#include "judge/simulate/ending.h"
#include "judge/simulate/progress.h"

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

// A subject whose runs overlap is small, and a directed run looks for what is already known.
static bool shows_progress(const Subject *subject, const SimulatorRun *run)
{
    return subject->attempt->on_progress && !subject->self_contained && !run->settings;
}

static char *settings_variable(const Job *job, const BuiltProgram *program, const SimulatorRun *run,
                               json_t *resources)
{
    const Subject *subject = program->subject;
    json_auto_t *settings = json_pack("{si si sI so so so}", "report_fd", REPORT_FD, "schedule",
                                      run->schedule, "seed", (json_int_t)subject->attempt->seed, "toolkit",
                                      json_texts(words_list(job->judge->toolchain->headers)), "foreign",
                                      json_texts(words_list(subject->foreign)), "limits",
                                      limits_json(&job->judge->options.limits));
    if (shows_progress(subject, run))
        json_object_set_new(settings, "progress_fd", json_integer(PROGRESS_FD));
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

// Students copy such times into their reports.
static void note_event_times(SimulatorRun *run)
{
    if (!json_is_true(json_object_get(run->report, "read_event_time")))
        return;
    Finding *note = finding_list_add(&run->findings, finding_create(KIND_UNSUPPORTED, SEVERITY_NOTE));
    finding_set_message(
        note, "The program read the time between two events. On the simulator that time is virtual.");
    finding_set_cause(note, (Cause){.id = CAUSE_VIRTUAL_TIME});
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
    if (run->finished.ending != ENDED_EXIT || !run->report)
        return ending_judge(job, subject, limits, run, error);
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

    const char *writes[2];
    Process process = program_process(job, program, writes);
    process.argv = words_list(argv);
    process.environment = words_list(environment);
    process.access.reads = words_list(reads);
    process.reports_when_stopped = subject->may_be_large;
    bool is_first = run->schedule == 0 && !run->settings && !resources;
    process.on_output = program->prompts && is_first ? pass_on_output : NULL;
    process.output_data = program;
    g_auto(ProgressReader) reader = {program, .now = {.run = run->schedule + 1, .seconds_left = -1}};
    process.on_poll = shows_progress(subject, run) ? progress_poll : NULL;
    process.poll_data = &reader;
    if (!supervisor_run(&job->supervisor, &process, &run->finished, error))
        return false;
    read_report(program, run);
    bool judged = judge_run(job, program, &process, run, error);
    if (subject->may_be_large)
        ending_mark_too_large(run);
    note_event_times(run);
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
