#include "judge/checkup.h"

#include "book/paths.h"
#include "judge/build/toolchain.h"
#include "judge/gpu/devices.h"

#include <errno.h>

typedef struct {
    CheckupReport report;
    void *data;
} Reporter;

static void report_part(const Reporter *to, const char *part, Health health, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
static void report_part(const Reporter *to, const char *part, Health health, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    to->report(part, health, message, to->data);
}

// Judges the harness's own small program.
static Verdict *try_sample(Judge *judge, bool without_gpu, GError **error)
{
    g_autofree char *sample = g_build_filename(paths_share(), "harness", "sample.cu", NULL);
    return judge_attempt(
        judge, &(Attempt){.files = (const char *[]){sample, NULL}, .without_gpu = without_gpu}, error);
}

static const char *failure_reason(const Verdict *verdict, const GError *error)
{
    if (!verdict)
        return error->message;
    return verdict->problem          ? verdict->problem
           : verdict->findings.count ? verdict_finding(verdict, 0)->message
                                     : "no reason was given";
}

bool checkup_sample_passes(Judge *judge, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(Verdict) verdict = try_sample(judge, true, &failure);
    return (verdict && verdict->outcome == OUTCOME_PASS) ||
           judge_fail(error, JUDGE_SETUP, "a small, correct program did not pass: %s",
                      failure_reason(verdict, failure));
}

static bool check_simulator(const Reporter *to, Judge *judge)
{
    g_autoptr(GError) error = NULL;
    if (checkup_sample_passes(judge, &error))
        report_part(to, "simulator", HEALTH_GOOD, "it ran a small program, from %s", paths_lib());
    else
        report_part(to, "simulator", HEALTH_BROKEN, "%s", error->message);
    return !error;
}

static void check_exercises(const Reporter *to, const Judge *judge, const Book *book)
{
    g_autoptr(GString) ids = g_string_new(NULL);
    for (guint i = 0; book && i < book->exercises->len; i++) {
        const Exercise *exercise = book->exercises->pdata[i];
        g_autofree char *refusal =
            devices_refusal(judge->survey, judge->toolchain, exercise->min_compute_capability);
        if (refusal)
            g_string_append_printf(ids, "%s%s (%d.%d)", ids->len ? ", " : "", exercise->id,
                                   exercise->min_compute_capability / 10,
                                   exercise->min_compute_capability % 10);
    }
    if (ids->len)
        report_part(to, "exercises", HEALTH_LACKING,
                    "The GPU is too old for these, which the simulator will judge alone: %s.", ids->str);
}

static void check_sanitizer(const Reporter *to, const Toolchain *toolchain, const GpuPart *gpu)
{
    if (!toolchain->sanitizer)
        report_part(
            to, "sanitizer", HEALTH_LACKING,
            "compute-sanitizer is not beside nvcc, on PATH or named in COMPUTE_SANITIZER. It comes with the "
            "full CUDA toolkit, and gives "
            "a second opinion where there is a GPU.");
    else if (!gpu)
        report_part(to, "sanitizer", HEALTH_LACKING, "%s has no GPU to run on.", toolchain->sanitizer);
    else if (gpu->sanitizer == SANITIZER_NOT_RUN)
        report_part(to, "sanitizer", HEALTH_LACKING,
                    "%s did not run (%s). Verdicts will say so, and are valid without it.",
                    toolchain->sanitizer, gpu->sanitizer_detail);
    else
        report_part(to, "sanitizer", HEALTH_GOOD, "%s", toolchain->sanitizer);
}

static void check_gpu(const Reporter *to, Judge *judge, const Book *book)
{
    g_autoptr(GError) error = NULL;
    devices_forget(judge);
    g_autoptr(Verdict) verdict = try_sample(judge, false, &error);
    bool ran = verdict && verdict->gpu.status == GPU_RAN;
    Health lacking = judge->options.gpu == GPU_MODE_REQUIRE ? HEALTH_BROKEN : HEALTH_LACKING;
    if (ran && verdict->outcome == OUTCOME_PASS) {
        const GpuSurvey *survey = judge->survey;
        int architecture = g_array_index(survey->devices, Device, 0).architecture;
        report_part(to, "GPU", HEALTH_GOOD,
                    "%s, compute capability %d.%d, with a driver for CUDA %d.%d; %u visible",
                    verdict->gpu.device, architecture / 10, architecture % 10, survey->driver_version / 1000,
                    survey->driver_version % 1000 / 10, survey->devices->len);
        check_exercises(to, judge, book);
    } else if (verdict && !ran) {
        report_part(to, "GPU", lacking, "%s%s", verdict->gpu.reason,
                    verdict->gpu.status == GPU_ABSENT ? " The simulator judges every exercise without one."
                                                      : "");
    } else {
        report_part(to, "GPU", HEALTH_BROKEN, "a small, correct program did not pass: %s Use --gpu=off.",
                    failure_reason(verdict, error));
    }
    check_sanitizer(to, judge->toolchain, ran ? &verdict->gpu : NULL);
}

static void check_sandbox(const Reporter *to)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Sandbox) sandbox = sandbox_new(SANDBOX_BUBBLEWRAP, NULL, &error);
    if (sandbox)
        report_part(to, "sandbox", HEALTH_GOOD, "%s", sandbox_name(sandbox));
    else
        report_part(to, "sandbox", HEALTH_LACKING, "Only `grade` needs it, and it does not start: %s",
                    error->message);
}

static void check_cache(const Reporter *to)
{
    if (g_mkdir_with_parents(paths_cache(), 0700) == 0 && access(paths_cache(), W_OK) == 0)
        report_part(to, "cache", HEALTH_GOOD, "%s", paths_cache());
    else
        report_part(to, "cache", HEALTH_LACKING,
                    "%s cannot be written (%s), so every verdict will be slow. Set XDG_CACHE_HOME.",
                    paths_cache(), g_strerror(errno));
}

static Judge *check_compilers(const Reporter *to, const JudgeOptions *options)
{
    g_autoptr(GError) error = NULL;
    Judge *judge = judge_new(options, &error);
    if (!judge) {
        report_part(to, toolchain_blames_host_compiler(error) ? "host compiler" : "nvcc", HEALTH_BROKEN, "%s",
                    error->message);
        return NULL;
    }
    const Toolchain *toolchain = judge->toolchain;
    report_part(to, "nvcc", HEALTH_GOOD, "%s at %s, found through %s%s%s", toolchain->version,
                toolchain->nvcc, toolchain->found_by, *toolchain->rejected ? "\nNot used: " : "",
                toolchain->rejected);
    report_part(to, "host compiler", HEALTH_GOOD, "%s at %s", toolchain->compiler_version,
                toolchain->compiler);
    return judge;
}

void checkup_compilers(const JudgeOptions *options, CheckupReport report, void *data)
{
    judge_free(check_compilers(&(Reporter){report, data}, options));
}

void checkup(const JudgeOptions *options, const Book *book, CheckupReport report, void *data)
{
    Reporter to = {report, data};
    g_autoptr(Judge) judge = check_compilers(&to, options);
    if (judge && check_simulator(&to, judge))
        check_gpu(&to, judge, book);
    check_sandbox(&to);
    check_cache(&to);
}
