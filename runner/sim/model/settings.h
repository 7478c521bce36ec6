// The run's settings, from WARPBOOK_SIM (docs/simulator-protocol.md).
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { SCHEDULE_FORWARD, SCHEDULE_REVERSED, SCHEDULE_FIRST_DRAWN };

typedef struct {
    int report_fd;
    unsigned schedule;
    uint64_t seed;
    uint64_t max_instructions, max_host_steps, max_memory, max_threads;
    const char *replay_key; // NULL unless replaying
    int replay_first;
    bool has_driver; // some source is foreign, as in an exercise
} Settings;

extern Settings settings;

void settings_load(void);

// Whose source a file is.
typedef enum { OWNER_USER, OWNER_FOREIGN, OWNER_TOOLKIT } Owner;
Owner settings_owner(const char *file);

// The schedule's next number below `bound`; the same seed and schedule give the same series.
uint32_t settings_draw(uint32_t bound);
