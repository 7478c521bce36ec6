// An answer to an exercise that has its own build. Each case is judged as a user's project would be, in a
// folder that holds the learner's files and the instructor's copies of all the others.
#pragma once
#include "judge/build/job.h"
#include "judge/subject/attempt.h"

typedef struct LabProject LabProject;

LabProject *lab_project_new(Judge *judge, const Attempt *attempt);
void lab_project_free(LabProject *lab); // takes NULL

// Turns an attempt on the exercise, which has just one case, into one on that case's run. It then points
// into `lab`, until the next call.
bool lab_project_prepare(LabProject *lab, Attempt *attempt, GError **error);

// Makes that run's verdict one on the exercise, which has just that case: adds its names and its goals.
void lab_project_finish(LabProject *lab, const Exercise *exercise, Verdict *verdict);
