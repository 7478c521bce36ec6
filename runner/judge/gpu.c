#include "judge/gpu.h"

struct GpuWork {
    Job *job;
};

GpuWork *gpu_prepare(Job *job, const Subject *subject)
{
    (void)subject;
    GpuWork *work = g_new0(GpuWork, 1);
    work->job = job;
    return work;
}

void gpu_work_free(GpuWork *work)
{
    g_free(work);
}

bool gpu_judge(GpuWork *work, Verdict *verdict, GError **error)
{
    verdict->gpu.status = GPU_OFF;
    return work->job->judge->options.gpu != GPU_MODE_REQUIRE ||
           judge_fail(error, JUDGE_SETUP, "no GPU judge yet");
}
