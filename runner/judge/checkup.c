#include "judge/checkup.h"

#include "book/paths.h"
#include "judge/build/toolchain.h"
#include "judge/gpu/devices.h"

#include <errno.h>

typedef struct {
    CheckupReport report;
    void *data;
} Reporter;

static void say(const Reporter *to, const char *part, Health health, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
static void say(const Reporter *to, const char *part, Health health, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    to->report(part, health, words, to->data);
}

// Judges the harness's own small program.
static Verdict *try_sample(Judge *judge, bool without_gpu, GError **error)
{
    g_autofree char *sample = g_build_filename(paths_share(), "harness", "sample.cu", NULL);
    return judge_attempt(
        judge, &(Attempt){.files = (const char *[]){sample, NULL}, .without_gpu = without_gpu}, error);
}

static const char *failure_words(const Verdict *verdict, const GError *error)
{
    if (!verdict)
        return error->message;
    return verdict->problem         ? verdict->problem
           : verdict->findings->len ? verdict_finding(verdict, 0)->message
                                    : "no reason was given";
}

static bool check_simulator(const Reporter *to, Judge *judge)
{
    const Toolchain *toolchain = judge->toolchain;
    g_autoptr(GError) error = NULL;
    g_autoptr(Verdict) verdict = try_sample(judge, true, &error);
    const char *words = failure_words(verdict, error);
    if (verdict && (verdict_has_error(verdict, KIND_COMPILE_ERROR) || strstr(words, "does not work with"))) {
        say(to, "host compiler", HEALTH_BROKEN, "%s at %s cannot build a small CUDA program: %s",
            toolchain->compiler_version, toolchain->compiler, words);
        return false;
    }
    say(to, "host compiler", HEALTH_GOOD, "%s at %s", toolchain->compiler_version, toolchain->compiler);
    bool works = verdict && verdict->outcome == OUTCOME_PASS;
    if (works)
        say(to, "simulator", HEALTH_GOOD, "it ran a small program, from %s", paths_lib());
    else
        say(to, "simulator", HEALTH_BROKEN, "a small, right program did not pass: %s", words);
    return works;
}

static void check_exercises(const Reporter *to, const Judge *judge, const Book *book)
{
    g_autoptr(GString) ids = g_string_new(NULL);
    for (guint i = 0; book && i < book->exercises->len; i++) {
        const Exercise *exercise = book->exercises->pdata[i];
        g_autofree char *objection = devices_objection(judge->survey, judge->toolchain, exercise);
        if (objection)
            g_string_append_printf(ids, "%s%s (%d.%d)", ids->len ? ", " : "", exercise->id,
                                   exercise->min_compute_capability / 10,
                                   exercise->min_compute_capability % 10);
    }
    if (ids->len)
        say(to, "exercises", HEALTH_LACKING,
            "The GPU is too old for these, which the simulator will judge alone: %s.", ids->str);
}

static void check_sanitizer(const Reporter *to, const Toolchain *toolchain, const GpuPart *gpu)
{
    if (!toolchain->sanitizer)
        say(to, "sanitizer", HEALTH_LACKING,
            "compute-sanitizer is not beside nvcc, on PATH or named in COMPUTE_SANITIZER. It comes with the "
            "full CUDA toolkit, and gives "
            "a second opinion where there is a GPU.");
    else if (!gpu)
        say(to, "sanitizer", HEALTH_LACKING, "%s has no GPU to run on.", toolchain->sanitizer);
    else if (gpu->sanitizer == SANITIZER_NOT_RUN)
        say(to, "sanitizer", HEALTH_LACKING,
            "%s did not run (%s). Verdicts will say so, and stand without it.", toolchain->sanitizer,
            gpu->sanitizer_detail);
    else
        say(to, "sanitizer", HEALTH_GOOD, "%s", toolchain->sanitizer);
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
        say(to, "GPU", HEALTH_GOOD, "%s, compute capability %d.%d, with a driver for CUDA %d.%d; %u visible",
            verdict->gpu.device, architecture / 10, architecture % 10, survey->driver_version / 1000,
            survey->driver_version % 1000 / 10, survey->devices->len);
        check_exercises(to, judge, book);
    } else if (verdict && !ran) {
        say(to, "GPU", lacking, "%s%s", verdict->gpu.reason,
            verdict->gpu.status == GPU_ABSENT ? " The simulator judges every exercise without one." : "");
    } else {
        say(to, "GPU", HEALTH_BROKEN, "a small, right program did not pass: %s Use --gpu=off.",
            failure_words(verdict, error));
    }
    check_sanitizer(to, judge->toolchain, ran ? &verdict->gpu : NULL);
}

static void check_sandbox(const Reporter *to)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Sandbox) sandbox = sandbox_new(SANDBOX_BUBBLEWRAP, NULL, &error);
    if (sandbox)
        say(to, "sandbox", HEALTH_GOOD, "%s", sandbox_name(sandbox));
    else
        say(to, "sandbox", HEALTH_LACKING, "%s. Only `grade` needs it.", error->message);
}

static void check_cache(const Reporter *to)
{
    if (g_mkdir_with_parents(paths_cache(), 0700) == 0 && access(paths_cache(), W_OK) == 0)
        say(to, "cache", HEALTH_GOOD, "%s", paths_cache());
    else
        say(to, "cache", HEALTH_LACKING,
            "%s cannot be written (%s), so every verdict will be slow. Set XDG_CACHE_HOME.", paths_cache(),
            g_strerror(errno));
}

void checkup(const JudgeOptions *options, const Book *book, CheckupReport report, void *data)
{
    Reporter to = {report, data};
    g_autoptr(GError) error = NULL;
    g_autoptr(Judge) judge = judge_new(options, &error);
    if (!judge) {
        say(&to, strstr(error->message, "NVCC_CCBIN") ? "host compiler" : "nvcc", HEALTH_BROKEN, "%s",
            error->message);
    } else {
        say(&to, "nvcc", HEALTH_GOOD, "%s at %s, found through %s", judge->toolchain->version,
            judge->toolchain->nvcc, judge->toolchain->found_by);
        if (check_simulator(&to, judge))
            check_gpu(&to, judge, book);
    }
    check_sandbox(&to);
    check_cache(&to);
}
