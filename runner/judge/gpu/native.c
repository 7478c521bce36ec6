#include "judge/gpu/native.h"

#include "judge/build/future.h"
#include "judge/build/toolchain.h"
#include "judge/gpu/sanitizer.h"

typedef struct {
    Job *job;
    const BuiltProgram *program;
    const Turn *turn;
    Verdict *verdict;
    FindingList *findings; // the GPU's own
} Native;

typedef struct {
    Words *argv, *reads;
    const char *environment[3], *writes[2];
    Process process;
    RunPlan plan;
} NativeProcess;

static void launch_clear(NativeProcess *launch)
{
    g_ptr_array_unref(launch->argv);
    g_ptr_array_unref(launch->reads);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NativeProcess, launch_clear)

static void launch_prepare(NativeProcess *launch, const Native *native, bool for_sanitizer)
{
    const Subject *subject = native->program->subject;
    *launch = (NativeProcess){words_new(), words_new(), .process = {0}};
    launch->process = program_process(native->job, native->program, launch->writes);
    const char **variable = launch->environment;
    // Making work queues is a third of CUDA's start, and one stream needs only one.
    if (json_integer_at(native->verdict->measures, "streams_used") == 1)
        *variable++ = "CUDA_DEVICE_MAX_CONNECTIONS=1";
    *variable = native->turn->variable;
    launch->plan = (RunPlan){.seed = subject->attempt->seed,
                             .runs = for_sanitizer ? 1 : subject->native_runs,
                             .quiet = for_sanitizer,
                             .case_count = subject->case_count};
    program_command(native->job, native->program, &launch->plan, launch->argv, launch->reads);
    Process *process = &launch->process;
    process->argv = words_list(launch->argv);
    process->environment = launch->environment;
    process->access.reads = words_list(launch->reads);
    process->access.gpu = TRUE;
    process->wall_seconds = process->cpu_seconds; // a hung kernel spends no processor time of ours
    process->cpu_seconds *= g_get_num_processors();
    process->output_bytes *= subject->native_runs;
}

static void add_fault(const Native *native, Finding *finding)
{
    finding_set_message(finding, "%s That was on the %s.", finding->message, native->turn->device->name);
    finding->found_by = FOUND_BY_GPU;
    finding_list_add(native->findings, finding);
}

static bool run_plainly(const Native *native, GError **error)
{
    g_auto(NativeProcess) launch;
    launch_prepare(&launch, native, false);
    g_auto(Finished) finished = {0};
    if (!supervisor_run(&native->job->supervisor, &launch.process, &finished, error))
        return false;
    // With nothing found that could explain it, a slow run says more of the GPU's other users.
    if (finished.ending == ENDED_WALL_LIMIT && native->verdict->outcome == OUTCOME_PASS)
        return judge_fail(error, JUDGE_TROUBLE,
                          "the program had not ended on it after %" G_GINT64_FORMAT " s",
                          launch.process.wall_seconds);
    NativeResults results = {0};
    if (!native->program->subject->methods->check_native(native->program, &launch.plan, &finished, &results,
                                                         error))
        return false;
    native->verdict->gpu.runs = results.runs;
    native->verdict->gpu.wrong_runs = results.wrong_runs;
    if (results.fault)
        add_fault(native, results.fault);
    return true;
}

static void add_note(const Native *native, const Finding *given)
{
    Finding *note = finding_list_add(native->findings, finding_copy(given));
    // A race has two sides; any other note's further sites are callers.
    size_t kept = 0, most = note->kind == KIND_SHARED_RACE ? 2 : 1;
    for (size_t i = 0; i < note->site_count && kept < most; i++)
        if (!toolchain_owns(native->job->judge->toolchain, note->sites[i].file))
            note->sites[kept++] = note->sites[i];
    note->site_count = kept;
}

static void add_notes(const Native *native, const SanitizerRun *runs)
{
    GpuPart *gpu = &native->verdict->gpu;
    g_autoptr(Words) reporters = words_new();
    const SanitizerRun *refused = NULL;
    for (const SanitizerRun *run = runs; run < runs + SANITIZER_TOOLS; run++) {
        if (run->refusal && !refused)
            refused = run;
        if (run->notes.count > 0)
            words_add(reporters, run->tool, NULL);
        for (size_t i = 0; i < run->notes.count; i++)
            if (!verdict_has_error(native->verdict, run->notes.items[i]->kind))
                add_note(native, run->notes.items[i]);
    }
    gpu->sanitizer = words_list(reporters)[0] ? SANITIZER_REPORTED
                     : refused                ? SANITIZER_NOT_RUN
                                              : SANITIZER_CLEAN;
    if (gpu->sanitizer == SANITIZER_REPORTED)
        gpu->sanitizer_detail = g_strjoinv(", ", (char **)words_list(reporters));
    else if (refused)
        gpu->sanitizer_detail = g_strdup_printf("%s: %s", refused->tool, refused->refusal);
}

// What went wrong on the GPU is put down to the simulator's first fault, so marks do not depend on the
// machine.
static void join_findings(const Native *native)
{
    Verdict *verdict = native->verdict;
    bool explained = verdict->outcome == OUTCOME_FAIL && !verdict_has_error(verdict, KIND_GOAL_MISSED);
    program_rename_findings(native->program, native->findings);
    size_t simulated = verdict->findings.count;
    finding_list_merge(&verdict->findings, native->findings);
    for (size_t i = simulated; explained && i < verdict->findings.count; i++)
        finding_list_fold(&verdict->findings, verdict->findings.items[i], verdict->findings.items[0]);
    finding_list_arrange(&verdict->findings);
}

static bool opens_files(const char *symbol, bool defined)
{
    return !defined && g_regex_match_simple("open|fstream|filebuf|system", symbol, G_REGEX_RAW, 0);
}

// Runs at the same time would overwrite each other's files.
static bool may_write_files(const BuiltProgram *program)
{
    return !program->subject->self_contained && (program->copy || program_has_symbol(program, opens_files));
}

// The tools run beside the plain runs even where other steps go one at a time, since others wait for the GPU.
static bool run_all(const Native *native, SanitizerRun *runs, GError **error)
{
    const Attempt *attempt = native->program->subject->attempt;
    bool exclusive = native->turn->device->exclusive, plain_last = may_write_files(native->program);
    g_auto(NativeProcess) target;
    launch_prepare(&target, native, true);
    Future *futures[SANITIZER_TOOLS] = {0};
    for (int i = 0; runs && i < SANITIZER_TOOLS; i++) {
        runs[i] = (SanitizerRun){.tool = sanitizer_tools[i], .target = &target.process};
        futures[i] = (exclusive ? future_defer : future_spawn)(native->job, sanitizer_run, &runs[i]);
    }
    attempt_announce(attempt, STAGE_RUNNING_ON_GPU);
    bool had = plain_last || run_plainly(native, error);
    if (had && runs)
        attempt_announce(attempt, STAGE_SANITIZING);
    for (int i = 0; i < SANITIZER_TOOLS; i++)
        if (had)
            had = future_finish(futures[i], error);
        else
            future_drop(futures[i]);
    return had && (!plain_last || run_plainly(native, error));
}

// A user's own program may fail for want of the device, or not notice that it had none.
static bool device_is_in_doubt(const Native *native)
{
    const GpuPart *gpu = &native->verdict->gpu;
    return !native->program->subject->self_contained &&
           (gpu->wrong_runs > 0 || gpu->sanitizer != SANITIZER_CLEAN);
}

bool native_judge(Job *job, const BuiltProgram *program, const Turn *turn, Verdict *verdict, GError **error)
{
    g_auto(FindingList) findings = {0};
    Native native = {job, program, turn, verdict, &findings};
    SanitizerRun runs[SANITIZER_TOOLS] = {0};
    const char *skipped = !job->judge->toolchain->sanitizer              ? "it is not installed"
                          : program->subject->attempt->without_sanitizer ? "it was not asked for"
                                                                         : NULL;
    bool had = run_all(&native, skipped ? NULL : runs, error);
    if (had && skipped)
        verdict->gpu.sanitizer_detail = g_strdup(skipped);
    else if (had)
        add_notes(&native, runs);
    had = had && (!device_is_in_doubt(&native) || turn_check_device(job, turn, error));
    if (had)
        join_findings(&native);
    for (int i = 0; i < SANITIZER_TOOLS; i++)
        sanitizer_run_clear(&runs[i]);
    return had;
}
