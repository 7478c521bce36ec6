// The host's share of the measures in docs/simulator-protocol.md. Most count only what the user's code does.
#pragma once
#include "sim/runtime/tasks.h"

// Whose host code the process holds. Telling the user's from a driver's takes the debug information.
typedef enum { HOST_CODE_USERS, HOST_CODE_MIXED, HOST_CODE_DRIVERS } HostCode;
extern HostCode host_code;

// These three concern the running thread.
void measures_note_wait(SiteId site, bool is_device_wide);
void measures_note_host_read(Allocation *allocation, size_t size, SiteId site); // of pinned or managed memory
void measures_note_flag_load(uintptr_t address, SiteId site); // ... that is atomic or volatile

void measures_note_download(const Task *copy, size_t size); // from CUDA memory to pageable memory

void measures_finish(void);
