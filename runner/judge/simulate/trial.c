#include "judge/simulate/trial.h"

#include "judge/build/toolchain.h"

#include <signal.h>

enum {
    EXERCISE_SECONDS = 30,
    PROGRAM_SECONDS = 300,
    WALL_FACTOR = 6,
    EXERCISE_MEMORY_MB = 3072,
    PROGRAM_MEMORY_MB = 16384,
    SHADOW_FACTOR = 16, // the checker's memory for each byte of the program's
    EXERCISE_OUTPUT_KB = 1024,
    PROGRAM_OUTPUT_KB = 16384,
};

static gint64 or_else(gint64 given, gint64 otherwise)
{
    return given ? given : otherwise;
}

Process trial_limits(const Job *job, const Subject *subject)
{
    const Limits *limits = &job->judge->options.limits;
    gint64 seconds = or_else(limits->seconds, subject->exercise ? EXERCISE_SECONDS : PROGRAM_SECONDS);
    return (Process){
        .directory = subject->exercise ? "/" : NULL,
        .input = subject->input,
        .cpu_seconds = seconds,
        .wall_seconds = WALL_FACTOR * seconds,
        .memory_mb =
            (subject->exercise ? EXERCISE_MEMORY_MB : PROGRAM_MEMORY_MB) + SHADOW_FACTOR * limits->memory_mb,
        .output_bytes =
            1024 * or_else(limits->output_kb, subject->exercise ? EXERCISE_OUTPUT_KB : PROGRAM_OUTPUT_KB),
    };
}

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

static char *settings_variable(const Job *job, const Program *program, const Trial *trial)
{
    const Subject *subject = program->subject;
    json_t *toolkit = json_array(), *foreign = json_array();
    for (const char *const *prefix = words_list(job->judge->toolchain->headers); *prefix; prefix++)
        json_array_append_new(toolkit, json_text(*prefix));
    if (subject->exercise) {
        g_autofree char *harness = driver_harness_folder();
        g_autofree char *chapters = g_canonicalize_filename("../..", subject->exercise->directory);
        json_array_append_new(foreign, json_sprintf("%s/", harness));
        json_array_append_new(foreign, json_sprintf("%s/", chapters));
    }
    json_auto_t *settings =
        json_pack("{si si sI so so so sO*}", "report_fd", REPORT_FD, "schedule", trial->schedule, "seed",
                  (json_int_t)subject->attempt->seed, "toolkit", toolkit, "foreign", foreign, "limits",
                  limits_json(&job->judge->options.limits), "replay", trial->replay);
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

static void read_report(const Program *program, Trial *trial)
{
    const GString *text = trial->finished.streams[STREAM_REPORT];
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
    json_array_extend(trial->findings, findings);
    trial->report = json_incref(report);
}

static bool has_error(const Trial *trial, const char *kind)
{
    for (size_t i = 0; i < json_array_size(trial->findings); i++) {
        const json_t *finding = json_array_get(trial->findings, i);
        if (finding_is_error(finding) && (!kind || finding_is(finding, kind)))
            return true;
    }
    return false;
}

static bool add_hazard(Trial *trial, json_t *finding)
{
    json_object_set_new(finding, "hazard", json_true());
    json_array_append_new(trial->findings, finding);
    return true;
}

// The simulator knows where the program was when we stopped it, but only we know why.
static bool add_limit(Trial *trial, json_t *finding)
{
    for (size_t i = 0; i < json_array_size(trial->findings); i++) {
        json_t *reported = json_array_get(trial->findings, i);
        if (finding_is(reported, "limit")) {
            json_object_set(reported, "message", json_object_get(finding, "message"));
            json_object_del(reported, "cause");
            json_decref(finding);
            return true;
        }
    }
    return add_hazard(trial, finding);
}

static bool runs_host_code(const Subject *subject)
{
    return !subject->exercise || subject->exercise->form == FORM_PROGRAM;
}

static const char *last_words(const Trial *trial)
{
    const GString *said = trial->finished.streams[STREAM_ERROR];
    return said->str + said->len - MIN(said->len, 600);
}

static bool judge_signal(const Subject *subject, Trial *trial, GError **error)
{
    int number = trial->finished.code;
    if (number == SIGKILL)
        return add_limit(trial,
                         finding_new("limit", "The program was killed, as happens when memory runs out."));
    if (number == SIGSYS)
        return add_limit(trial, finding_new("limit", "The program tried to start another process, or made a "
                                                     "system call that is not allowed here."));
    if (has_error(trial, "crash") || has_error(trial, "limit") || has_error(trial, "out-of-bounds") ||
        has_error(trial, "use-after-free"))
        return true;
    if (!runs_host_code(subject))
        return judge_fail(error, JUDGE_TROUBLE, "the simulator or the driver crashed (%s). %s",
                          g_strsignal(number), last_words(trial));
    return add_hazard(trial,
                      finding_new("crash", "The program was ended by a signal: %s.", g_strsignal(number)));
}

// For a run that we or a signal ended.
static bool judge_interruption(const Subject *subject, const Process *limits, Trial *trial, GError **error)
{
    switch (trial->finished.ending) {
    case ENDED_CPU_LIMIT:
        return add_limit(
            trial,
            finding_new(
                "limit",
                "The program was stopped after %" G_GINT64_FORMAT
                " s of processor time. Look for an endless loop; if there is none, raise --max-seconds.",
                limits->cpu_seconds));
    case ENDED_OUTPUT_LIMIT:
        return add_limit(trial,
                         finding_new("limit",
                                     "The program was stopped after printing %" G_GINT64_FORMAT
                                     " KB. Look for an endless loop; if there is none, raise --max-output.",
                                     limits->output_bytes / 1024));
    case ENDED_WALL_LIMIT:
        return judge_fail(error, JUDGE_TROUBLE,
                          "the program had not ended after %" G_GINT64_FORMAT
                          " s, most of them spent waiting: for input, or on an overloaded machine",
                          limits->wall_seconds);
    default:
        return judge_signal(subject, trial, error);
    }
}

static bool judge_silence(const Subject *subject, Trial *trial, GError **error)
{
    bool started = trial->finished.streams[STREAM_RESULTS]->len > 0;
    if (subject->exercise && runs_host_code(subject) && started)
        return add_hazard(
            trial,
            finding_new("crash", "The program ended in a way that kept the checker from reporting on it."));
    return judge_fail(error, JUDGE_TROUBLE,
                      "the program exited with status %d and no report from the simulator. %s",
                      trial->finished.code, last_words(trial));
}

static json_t *missed_goal(const Goal *goal, const Case *c, json_int_t value)
{
    bool low = value < goal->at_least;
    json_t *finding = finding_new("goal-missed", "%s", goal->message);
    g_autofree char *cause = g_strdup_printf(
        "In case \"%s\", the measure %s is %lld, and the goal is at %s %lld.", c->name, goal->measure,
        (long long)value, low ? "least" : "most", (long long)(low ? goal->at_least : goal->at_most));
    json_object_set_new(finding, "cause", json_text(cause));
    json_object_set_new(finding, "goal",
                        json_pack("{ss sI sI}", "measure", goal->measure, "value", value,
                                  low ? "at_least" : "at_most",
                                  (json_int_t)(low ? goal->at_least : goal->at_most)));
    return finding;
}

static bool judge_goals(const Exercise *exercise, Trial *trial, GError **error)
{
    const Case *c = &exercise->cases[trial->case_index];
    for (const Goal *goal = c->goals; goal < c->goals + c->goal_count; goal++) {
        const json_t *measure = json_object_get(json_object_get(trial->report, "measures"), goal->measure);
        if (!json_is_integer(measure))
            return judge_fail(error, JUDGE_SETUP,
                              "%s:%d: goals: neither the simulator nor the driver measured '%s' in case %s",
                              exercise->yaml_path, goal->line, goal->measure, c->name);
        json_int_t value = json_integer_value(measure);
        if (value < goal->at_least || value > goal->at_most)
            json_array_append_new(trial->missed_goals, missed_goal(goal, c, value));
    }
    return true;
}

// message = KERNEL " " WORDS
static json_t *wrong_kernel(const Subject *subject, const char *message)
{
    g_autofree char *name = g_strndup(message, strcspn(message, " "));
    json_t *finding =
        finding_new("compile-error", "%s", message + strlen(name) + (message[strlen(name)] != '\0'));
    source_file_cite(subject->files->pdata[0], name, finding);
    return finding;
}

// A program exercise with one case is called twice all the same.
int trial_seeds(const Exercise *exercise)
{
    return exercise && exercise->form == FORM_PROGRAM && exercise->case_count == 1 ? 2 : 1;
}

static Plan plan_of(const Subject *subject, const Trial *trial)
{
    if (trial->whole)
        return (Plan){.seed = subject->attempt->seed,
                      .runs = trial_seeds(subject->exercise),
                      .case_count = subject->exercise->case_count};
    return (Plan){
        .seed = subject->attempt->seed, .runs = 1, .first_case = trial->case_index, .case_count = 1};
}

static json_t *compare_rounds(const Program *program, const Trial *trial, const Results *results)
{
    const Exercise *exercise = program->subject->exercise;
    Plan plan = plan_of(program->subject, trial);
    size_t rounds = (size_t)plan.runs * plan.case_count;
    if (results->garbled || results->rounds->len > rounds)
        return finding_new("wrong-result", "The program wrote into the channel that carries its results.");
    for (size_t i = 0; i < rounds; i++) {
        guint32 seed = plan.seed + (guint32)(i / plan.case_count);
        size_t index = plan.first_case + i % plan.case_count;
        const Round *actual = results_round(results, seed, index);
        if (!actual)
            return finding_new("wrong-result",
                               "In case \"%s\", the program exited before its results were collected.",
                               exercise->cases[index].name);
        json_t *mismatch = results_compare(exercise, results_round(program->reference, seed, index), actual);
        if (mismatch)
            return mismatch;
    }
    return NULL;
}

static bool judge_results(const Program *program, Trial *trial, GError **error)
{
    const Subject *subject = program->subject;
    const Exercise *exercise = subject->exercise;
    const GString *sent = trial->finished.streams[STREAM_RESULTS];
    g_autoptr(GBytes) channel = g_bytes_new_static(sent->str, sent->len);
    g_autoptr(Results) results = results_parse(channel);
    if (g_strcmp0(results->stop, "author") == 0)
        return judge_fail(error, JUDGE_SETUP, "%s: %s", exercise->driver_path, results->message);
    if (g_strcmp0(results->stop, "kernel") == 0)
        return add_hazard(trial, wrong_kernel(subject, results->message));
    if (results->stop)
        return has_error(trial, NULL) ||
               add_hazard(trial, finding_new("api-error", "The results could not be collected: %s.",
                                             results->message));

    json_t *fault = compare_rounds(program, trial, results);
    if (fault)
        return json_array_append_new(trial->findings, fault) == 0;
    trial->right = true;
    return trial->whole || judge_goals(exercise, trial, error);
}

static bool judge_run(const Program *program, const Process *limits, Trial *trial, GError **error)
{
    const Subject *subject = program->subject;
    if (trial->finished.ending != ENDED_EXIT)
        return judge_interruption(subject, limits, trial, error);
    if (!trial->report)
        return judge_silence(subject, trial, error);
    if (!g_str_equal(json_text_at(trial->report, "ended"), "exit"))
        return has_error(trial, NULL) ||
               judge_fail(error, JUDGE_TROUBLE, "the simulator was stopped before the program ended");
    if (subject->exercise)
        return judge_results(program, trial, error);
    trial->right = trial->finished.code == 0;
    if (!trial->right && !has_error(trial, "unsupported"))
        json_array_append_new(
            trial->findings,
            finding_new("wrong-result", "The program exited with status %d.", trial->finished.code));
    return true;
}

static void mark_origin(const Subject *subject, const Trial *trial)
{
    json_auto_t *origin = json_pack("{si}", "schedule", trial->schedule);
    if (trial->whole) {
        json_object_set_new(origin, "whole", json_true());
    } else if (subject->exercise) {
        json_object_set_new(origin, "case", json_integer((json_int_t)trial->case_index));
        json_object_set_new(origin, "case_name", json_text(subject->exercise->cases[trial->case_index].name));
    }
    for (size_t i = 0; i < json_array_size(trial->findings); i++)
        json_object_set(json_array_get(trial->findings, i), "run", origin);
}

bool trial_run(Job *job, const Program *program, Trial *trial, GError **error)
{
    const Subject *subject = program->subject;
    trial->findings = json_array();
    trial->missed_goals = json_array();
    g_autoptr(Words) argv = words_new();
    g_autoptr(Words) reads = words_new();
    program_command(job, program, plan_of(subject, trial), argv, reads);
    g_autofree char *settings = settings_variable(job, program, trial);
    // A preloaded library, such as a GPU sharing shim, would take CUDA calls away from the simulator.
    const char *environment[] = {settings, "LD_PRELOAD=", NULL};

    Process process = trial_limits(job, subject);
    process.argv = words_list(argv);
    process.environment = environment;
    process.access = (SandboxAccess){.reads = words_list(reads)};
    if (!process_run(job, &process, &trial->finished, error))
        return false;
    read_report(program, trial);
    bool judged = judge_run(program, &process, trial, error);
    mark_origin(subject, trial);
    return judged;
}

void trial_clear(Trial *trial)
{
    finished_clear(&trial->finished);
    json_decref(trial->report);
    json_decref(trial->findings);
    json_decref(trial->missed_goals);
}
