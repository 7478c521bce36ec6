// Turns a race between tasks and host threads into a finding that explains it.
#pragma once
#include "sim/runtime/names.h"

RaceHandler task_race_report;

// One side of the race, as the runtime knows it.
typedef struct {
    const Party *party;
    const Task *task;         // NULL for a host thread's own access
    const HostThread *thread; // that made the access, or queued the task
} TaskSide;

// Whether the thread made this journal entry before the side's access or call.
bool side_comes_after(const TaskSide *side, const Task *entry);

// Whether it is an access by an exercise's driver, outside any call of the learner's code.
bool side_is_in_driver(const TaskSide *side);

// `first` is the one that the program began first. `culprit` receives the wait that falls short, if any.
Cause missing_order(const TaskSide *first, const TaskSide *second, const Task **culprit);

void race_timeline(Finding *finding, const TaskSide *first, const TaskSide *second, const Task *culprit);
