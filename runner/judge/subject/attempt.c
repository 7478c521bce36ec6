#include "judge/subject/attempt.h"

const char *stage_name(Stage stage)
{
    static const char *const names[] = {
        [STAGE_COMPILING] = "Compiling",
        [STAGE_SIMULATING] = "Simulating",
        [STAGE_WAITING_FOR_GPU] = "Waiting for the GPU",
        [STAGE_RUNNING_ON_GPU] = "Running on the GPU",
        [STAGE_SANITIZING] = "Running compute-sanitizer",
    };
    return names[stage];
}

void attempt_announce(const Attempt *attempt, Stage stage)
{
    if (attempt->on_stage)
        attempt->on_stage(stage, attempt->data);
}
