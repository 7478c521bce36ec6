// Turns a race between tasks and host threads into a finding that explains it.
#pragma once
#include "sim/runtime/tasks.h"

RaceHandler task_race_report;

// One side of the race, as the runtime knows it.
typedef struct {
    const Party *party;
    const Task *task;         // NULL for a host thread's own access
    const HostThread *thread; // that made the access, or queued the task
} TaskSide;

// Whether the thread made this journal entry before the side's access or call.
bool side_comes_after(const TaskSide *side, const Task *entry);

// What the work is called in a sentence, as in "kernel scale". The caller frees it.
char *task_title(const Task *task);

// `first` is the one that the program set going first. `culprit` receives the wait that falls short, if any.
char *missing_order(const TaskSide *first, const TaskSide *second, const Task **culprit);

json_t *race_timeline(const TaskSide *first, const TaskSide *second, const Task *culprit);
