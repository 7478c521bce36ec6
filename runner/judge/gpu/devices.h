// The GPUs of this machine, and turns on them.
#pragma once
#include "judge/build/job.h"
#include "judge/subject/attempt.h"

typedef struct {
    char *name, *uuid;
    int architecture; // 90 for 9.0
    bool exclusive;   // it takes one process at a time
} Device;

struct GpuSurvey {
    int driver_version; // 13000 for CUDA 13.0
    GArray *devices;    // of Device, as CUDA_VISIBLE_DEVICES has them; may be empty
    char *why_none;
};

// Made once for a judge, which owns it. NULL if the driver is there but does not answer.
const GpuSurvey *devices_survey(Job *job, GError **error);
void devices_survey_free(GpuSurvey *survey);

// Makes the next judge ask the driver afresh.
void devices_forget(Judge *judge);

// Why the first device cannot be used, and how to fix that; NULL if it can.
char *devices_refusal(const GpuSurvey *survey, const Toolchain *toolchain, int min_compute_capability);

// Changes when the GPU that would be used may have, without starting the driver.
char *devices_identity(void);

typedef struct {
    const Device *device;
    char *variable; // "CUDA_VISIBLE_DEVICES=..." for children, or NULL if there is no choice
    int lock;
} Turn;

// Waits until no other Warpbook on this machine, whoever runs it, is using one of the devices that are like
// the first. Says so through the attempt if it has to wait.
bool turn_take(Job *job, const GpuSurvey *survey, const Attempt *attempt, Turn *turn, GError **error);
void turn_end(Turn *turn);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Turn, turn_end)

// Fails if another program has filled or taken the device.
bool turn_check_device(Job *job, const Turn *turn, GError **error);
