#include "judge/gpu/gpu.h"

#include "judge/build/future.h"
#include "judge/gpu/native.h"

struct GpuWork {
    Job *job;             // its own, so that a build that is not needed can be stopped
    GCancellable *parent; // or NULL
    gulong link;
    Future *build;
    BuiltProgram program;
};

static bool build_natively(Job *job, void *data, GError **error)
{
    BuiltProgram *program = data;
    const GpuSurvey *survey = devices_survey(job, error);
    if (!survey || survey->devices->len == 0)
        return survey != NULL;
    g_autofree char *refusal =
        devices_refusal(survey, job->judge->toolchain, program->subject->min_compute_capability);
    program->architecture = g_array_index(survey->devices, Device, 0).architecture;
    return refusal || program_build(job, program, error);
}

static void pass_on_cancel(GCancellable *parent, void *child)
{
    (void)parent;
    g_cancellable_cancel(child);
}

GpuWork *gpu_prepare(Job *job, const Subject *subject)
{
    GpuWork *work = g_new0(GpuWork, 1);
    work->job = job_new(job->judge, g_cancellable_new());
    work->parent = job->cancellable;
    if (work->parent)
        work->link =
            g_cancellable_connect(work->parent, G_CALLBACK(pass_on_cancel), work->job->cancellable, NULL);
    work->program = (BuiltProgram){.subject = subject, .purpose = UNIT_FOR_GPU};
    work->build = future_start(work->job, build_natively, &work->program);
    return work;
}

void gpu_work_free(GpuWork *work)
{
    GCancellable *own = work->job->cancellable;
    g_cancellable_cancel(own);
    future_drop(work->build);
    if (work->parent)
        g_cancellable_disconnect(work->parent, work->link);
    program_clear(&work->program);
    job_free(work->job);
    g_object_unref(own);
    g_free(work);
}

static bool is_hazard(const Finding *finding)
{
    const KindSet always = KIND_BIT(KIND_DEADLOCK) | KIND_BIT(KIND_DIVERGENT_BARRIER) |
                           KIND_BIT(KIND_WARP_MASK) | KIND_BIT(KIND_OUT_OF_BOUNDS) |
                           KIND_BIT(KIND_USE_AFTER_FREE) | KIND_BIT(KIND_CRASH) | KIND_BIT(KIND_LIMIT);
    return finding->hazard || (finding->severity == SEVERITY_ERROR && always & KIND_BIT(finding->kind));
}

// GPUs are shared, so only what the simulator has seen to its end without a hang or a fault goes there.
static const char *why_not_launched(const Verdict *verdict)
{
    if (verdict_has_error(verdict, KIND_COMPILE_ERROR))
        return "It did not build.";
    for (size_t i = 0; i < verdict->findings.count; i++)
        if (is_hazard(verdict_finding(verdict, i)))
            return "It could hang or fault there.";
    if (verdict->problem || verdict_has_error(verdict, KIND_UNSUPPORTED))
        return "The simulator could not show that it is safe to launch.";
    return NULL;
}

// For a GPU that will never do. Trying again would not help, so only --gpu=require holds the verdict back.
static bool do_without(const GpuWork *work, Verdict *verdict, GpuStatus status, const char *reason,
                       GError **error)
{
    verdict->gpu.status = status;
    verdict->gpu.reason = g_strdup(reason);
    return work->job->judge->options.gpu != GPU_MODE_REQUIRE ||
           judge_fail(error, JUDGE_TROUBLE, "A GPU is required. %s", reason);
}

// For one that is busy, full or failing: its check was due.
static bool go_without(const GpuWork *work, Verdict *verdict, const GError *failure, GError **error)
{
    GpuPart *gpu = &verdict->gpu;
    gpu->status = GPU_UNAVAILABLE;
    gpu->runs = gpu->wrong_runs = 0;
    gpu->sanitizer = SANITIZER_NOT_RUN;
    devices_forget(work->job->judge);
    gpu->reason = g_strdup_printf("The GPU could not be used: %s.", failure->message);
    bool required = work->job->judge->options.gpu == GPU_MODE_REQUIRE;
    return verdict->outcome == OUTCOME_FAIL ||
           judge_fail(error, JUDGE_TROUBLE, "%s Try again%s.", gpu->reason,
                      required ? "" : ", or judge without it with --gpu=off");
}

// NULL if the native build is there.
static char *why_unbuilt(const GpuWork *work, const Verdict *verdict, const GError *failure)
{
    if (failure)
        return strstr(failure->message, "Unsupported gpu architecture")
                   ? g_strdup_printf("This nvcc cannot build for the %s. Name a newer one in NVCC.",
                                     verdict->gpu.device)
                   : NULL;
    if (work->program.executable)
        return NULL;
    return g_strdup_printf("It does not build for the %s: %s", verdict->gpu.device,
                           work->program.findings.items[0]->message);
}

static bool launch(GpuWork *work, const GpuSurvey *survey, Verdict *verdict, GError **error)
{
    const Attempt *attempt = work->program.subject->attempt;
    verdict->gpu.status = GPU_PENDING;
    if (attempt->on_early_verdict)
        attempt->on_early_verdict(verdict, attempt->data);

    g_autoptr(GError) failure = NULL;
    future_finish(g_steal_pointer(&work->build), &failure);
    g_autofree char *unbuilt = why_unbuilt(work, verdict, failure);
    if (unbuilt)
        return do_without(work, verdict, GPU_UNAVAILABLE, unbuilt, error);
    g_auto(Turn) turn = {0};
    if (failure || !turn_take(work->job, survey, attempt, &turn, &failure) ||
        !native_judge(work->job, &work->program, &turn, verdict, &failure))
        return go_without(work, verdict, failure, error);
    verdict->gpu.status = GPU_RAN;
    return true;
}

bool gpu_judge(GpuWork *work, Verdict *verdict, GError **error)
{
    g_autoptr(GError) failure = NULL;
    const GpuSurvey *survey = devices_survey(work->job, &failure);
    if (!survey) {
        // A driver that will not start, as after an update with no restart, is as good as none.
        g_autofree char *reason =
            g_strdup_printf("No GPU could be reached through the NVIDIA driver: %s.", failure->message);
        return do_without(work, verdict, GPU_UNAVAILABLE, reason, error);
    }
    if (survey->devices->len == 0)
        return do_without(work, verdict, GPU_ABSENT, survey->why_none, error);
    verdict->gpu.device = g_strdup(g_array_index(survey->devices, Device, 0).name);
    g_autofree char *refusal =
        devices_refusal(survey, work->job->judge->toolchain, work->program.subject->min_compute_capability);
    if (refusal)
        return do_without(work, verdict, GPU_UNAVAILABLE, refusal, error);
    const char *held_back = why_not_launched(verdict);
    if (!held_back)
        return launch(work, survey, verdict, error);
    verdict->gpu.status = GPU_NOT_LAUNCHED;
    verdict->gpu.reason = g_strdup(held_back);
    // A note alone can mark a hazard, and then nothing has failed, but the GPU's check is missing.
    return verdict->outcome != OUTCOME_PASS || work->job->judge->options.gpu != GPU_MODE_REQUIRE ||
           judge_fail(error, JUDGE_TROUBLE, "A GPU is required, but the program was not launched. %s",
                      held_back);
}
