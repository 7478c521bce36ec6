// The start and the end of the program, however it ends.
#pragma once
#include "sim/runtime/threads.h"

#include <signal.h>

// Gives a thread a stack for signals, so that even a stack overflow gets its report.
void process_guard_thread(HostThread *thread);
void process_unguard_thread(HostThread *thread);

// While the device runs, the simulator's state is in flux: a request to stop waits until it leaves.
void process_enter_device(void);
void process_leave_device(void);
