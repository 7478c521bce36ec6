// Crashes, and the judge's requests to stop: each ends the run with a report.
#pragma once
#include "sim/runtime/threads.h"

#include <signal.h>

void signals_catch(void);
bool process_is_forked(void); // a forked child writes no report
_Noreturn void stop_out_of_memory(SiteId site);

// Gives a thread a stack for signals, so that even a stack overflow gets its report.
void signals_give_stack(HostThread *thread);
void signals_take_stack(HostThread *thread);

// While the device runs, the simulator's state is in flux: a request to stop waits until it leaves.
void signals_enter_device(void);
void signals_leave_device(void);
