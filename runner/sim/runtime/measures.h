// The host's share of the measures in docs/simulator-protocol.md.
#pragma once
#include "sim/runtime/tasks.h"

// Whose host code the process holds. Telling the user's from a driver's takes the debug information.
typedef enum { HOST_CODE_USERS, HOST_CODE_MIXED, HOST_CODE_DRIVERS } HostCode;
extern HostCode host_code;

void measures_note_start(Task *task); // of a kernel or a copy
void measures_note_wait(SiteId site, bool is_device_wide);
void measures_finish(void);
