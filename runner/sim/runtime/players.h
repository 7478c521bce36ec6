// The learner as the scheduler of streams and host threads. A stream's step is its next task. A host thread's
// step runs from one call that queues work, or one line that touches memory of the device's, to the next.
#pragma once
#include "sim/runtime/tasks.h"

// The running thread is about to make this call, or with NULL to touch such memory.
void players_pause(const char *call, SiteId site);
void players_pause_before_access(uintptr_t address, bool writes, SiteId site);
void players_pause_before_work(const Work *work, const Stream *stream);

// The running thread waits. Gives the thread to run, or NULL if the learner has no say.
HostThread *players_choose(void);
