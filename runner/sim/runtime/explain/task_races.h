// Turns a race between tasks and host threads into a finding that explains it.
#pragma once
#include "sim/runtime/names.h"

RaceHandler task_race_report;

// The task that the agent was running at that time of its own; NULL for a host thread.
const Task *task_of_agent(const Agent *agent, uint32_t time);

// Lets the probe follow the line of a launch or a copy, and name what orders two tasks.
void present_order_serve_probe(void);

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
