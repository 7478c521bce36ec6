// The run's settings, from WARPBOOK_SIM (docs/simulator-protocol.md).
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { BASE_NONE, BASE_LOCKSTEP, BASE_SERIAL, BASE_SERIAL_REVERSED } BaseOrder;

// How launches are directed: see exec/order/director.h.
typedef struct {
    BaseOrder base;
    const char *race; // a finding's replay_key, whose two threads are the players; or NULL
    int first;        // which of them makes its access first; -1 for whichever does
    bool reads_stale; // the second one's read sees the old value
    uint64_t threads[8];
    size_t thread_count;
    bool is_played; // by the learner
} Direction;

typedef struct {
    int report_fd;
    int progress_fd; // 0 for none
    unsigned schedule;
    uint64_t seed;
    uint64_t max_instructions, max_host_steps, max_memory, max_threads;
    const char *script;                    // or NULL
    uint64_t search_work, search_outcomes; // 0 unless the run is a search
    bool measures_efficiency;
    bool logs_steps, reports_trace;
    Direction direction;
    bool plays_streams;      // the learner moves streams and host threads
    const char *probed_file; // or NULL
    int probed_lines[2];
    bool has_driver; // some source is foreign, as in an exercise
} Settings;

extern Settings settings;

void settings_load(void);

// Whose source a file is.
typedef enum { OWNER_USER, OWNER_FOREIGN, OWNER_TOOLKIT } Owner;
Owner settings_owner(const char *file);

// Whether the search is to cover launches of this kernel.
bool settings_searches(const char *symbol);

// Whether an earlier directed run found that this launch only reads the allocation at this address.
bool settings_is_input(uint32_t launch, uint64_t address);

// How many registers each thread of the optimised kernel has; 0 if that is not known.
unsigned settings_kernel_registers(const char *symbol);

// The bytes of stack that the optimised function needs; 0 if that is not known.
size_t settings_stack_frame(const char *symbol);
