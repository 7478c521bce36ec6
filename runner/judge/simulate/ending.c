#include "judge/simulate/ending.h"

#include <signal.h>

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

// Nobody knows the size of a user's own program, so there a limit says nothing about its loops.
static bool add_stop(const Subject *subject, SimulatorRun *run, const char *when, const char *loop,
                     const char *flag)
{
    Finding *finding = finding_error(KIND_LIMIT, "The program was stopped %s.", when);
    if (!subject->may_be_large)
        finding_set_message(finding, "%s Look for %s; if there is none, raise --max-%s.", finding->message,
                            loop, flag);
    return add_limit(run, finding);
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

bool ending_judge(const Job *job, const Subject *subject, const Process *limits, SimulatorRun *run,
                  GError **error)
{
    g_autofree char *when = NULL;
    switch (run->finished.ending) {
    case ENDED_EXIT:
        return judge_silence(subject, run, error);
    case ENDED_INTERRUPTED:
        return add_limit(run, finding_error(KIND_LIMIT, "The program was interrupted."));
    case ENDED_CPU_LIMIT:
        when = g_strdup_printf("after %" G_GINT64_FORMAT " s of processor time", limits->cpu_seconds);
        return add_stop(subject, run, when, "an endless loop", "seconds");
    case ENDED_OUTPUT_LIMIT:
        when = g_strdup_printf("after printing %" G_GINT64_FORMAT " KB", limits->output_bytes / 1024);
        return add_stop(subject, run, when, "an endless loop", "output");
    case ENDED_MEMORY_LIMIT:
        when = g_strdup_printf("when it and its checking needed more than %" G_GINT64_FORMAT " MB of memory",
                               memory_cap_megabytes(job->supervisor.memory));
        return add_stop(subject, run, when, "a loop that allocates without end", "memory");
    case ENDED_WALL_LIMIT:
        return judge_fail(error, JUDGE_TROUBLE,
                          "the program had not ended after %" G_GINT64_FORMAT
                          " s, most of them spent waiting: for input, or on an overloaded machine",
                          limits->wall_seconds);
    default:
        return judge_signal(subject, run, error);
    }
}

// Such as "3 whole launches, and 120 of the 4096 blocks of matmul". NULL if the simulator did not say.
static char *covered_part(const SimulatorRun *run)
{
    const json_t *covered = json_object_get(run->report, "covered");
    if (!covered)
        return NULL;
    GString *text = g_string_new(
        run->schedule > 0 ? "the whole program in one order of its threads, and in another order " : NULL);
    json_int_t launches = json_integer_at(covered, "launches_done");
    const char *kernel = json_text_at(covered, "kernel");
    if (launches > 0)
        g_string_append_printf(text, "%lld whole launch%s%s", launches, launches == 1 ? "" : "es",
                               kernel ? ", and " : "");
    if (kernel)
        g_string_append_printf(text, "%lld of the %lld blocks of %s", json_integer_at(covered, "blocks_done"),
                               json_integer_at(covered, "blocks"), kernel);
    if (launches == 0 && !kernel)
        g_string_append(text, "host code up to here, and no kernel");
    return g_string_free(text, FALSE);
}

// The name in the flag that raises the limit which ended the run; NULL if none would have let it go on.
static const char *spent_budget(const SimulatorRun *run, const Finding *finding)
{
    Ending ending = run->finished.ending;
    if (ending == ENDED_MEMORY_LIMIT || (ending == ENDED_SIGNAL && run->finished.code == SIGKILL))
        return budget_names[BUDGET_MEMORY];
    if (ending == ENDED_CPU_LIMIT)
        return budget_names[BUDGET_SECONDS];
    if (ending == ENDED_OUTPUT_LIMIT)
        return "output";
    return finding->budget == BUDGET_NONE ? NULL : budget_names[finding->budget];
}

static const char *what_to_shrink(const SimulatorRun *run, const char *budget)
{
    const json_t *covered = json_object_get(run->report, "covered");
    if (g_str_equal(budget, "output"))
        return "Print less";
    if (g_str_equal(budget, budget_names[BUDGET_MEMORY]))
        return "Make its arrays smaller";
    if (g_str_equal(budget, budget_names[BUDGET_THREADS]))
        return "Launch fewer threads";
    if (json_integer_at(covered, "launches_done") > 3)
        return "Give it fewer repetitions or a smaller input";
    return json_text_at(covered, "kernel") || !covered
               ? "Give it a smaller input"
               : "Shorten its loops on the host, such as a reference computation";
}

void ending_mark_too_large(const SimulatorRun *run)
{
    g_autofree char *covered = covered_part(run);
    for (size_t i = 0; i < run->findings.count; i++) {
        Finding *finding = run->findings.items[i];
        const char *budget = spent_budget(run, finding);
        if (finding->kind == KIND_LIMIT && run->finished.ending == ENDED_INTERRUPTED)
            finding_set_cause(finding, (Cause){CAUSE_INTERRUPTED, .detail = covered});
        else if (finding->kind == KIND_LIMIT && budget)
            finding_set_cause(finding, (Cause){CAUSE_TOO_LARGE, .detail = covered,
                                               .what = what_to_shrink(run, budget), .call = budget});
    }
}
