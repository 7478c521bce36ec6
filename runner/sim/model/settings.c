#include "sim/model/settings.h"

#include "sim/model/support.h"

#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

Settings settings = {
    .report_fd = 2,
    .max_instructions = 1000000000,
    .max_host_steps = 20000000000,
    .max_memory = UINT64_C(2) << 30,
    .max_threads = 1 << 28,
};

static json_t *given;
static uint64_t draws;

static uint64_t number(const json_t *object, const char *key, uint64_t otherwise)
{
    const json_t *value = json_object_get(object, key);
    return json_is_integer(value) ? (uint64_t)json_integer_value(value) : otherwise;
}

void settings_load(void)
{
    const char *text = getenv("WARPBOOK_SIM");
    if (given || !text)
        return;
    given = json_loads(text, 0, NULL);
    const json_t *limits = json_object_get(given, "limits"), *replay = json_object_get(given, "replay");
    settings.report_fd = (int)number(given, "report_fd", 2);
    settings.schedule = number(given, "schedule", SCHEDULE_FORWARD);
    settings.seed = number(given, "seed", 0);
    settings.max_instructions = number(limits, "instructions", settings.max_instructions);
    settings.max_host_steps = number(limits, "host_steps", settings.max_host_steps);
    settings.max_memory = number(limits, "memory", settings.max_memory);
    settings.max_threads = number(limits, "threads", settings.max_threads);
    settings.replay_key = json_string_value(json_object_get(replay, "key"));
    settings.replay_first = number(replay, "first", 0) != 0;
    settings.has_driver = json_array_size(json_object_get(given, "foreign")) > 0;
    // A replay key begins with the schedule that found the race.
    if (settings.replay_key)
        settings.schedule = strtoul(settings.replay_key, NULL, 10);
}

// Whole path components only: /usr/include does not own /usr/include-mine.
static bool is_under(const char *file, const char *folder)
{
    size_t length = strlen(folder);
    return length && !strncmp(file, folder, length) &&
           (folder[length - 1] == '/' || file[length] == '/' || !file[length]);
}

static bool is_listed(const char *key, const char *file)
{
    const json_t *folders = json_object_get(given, key);
    for (size_t i = 0; i < json_array_size(folders); i++) {
        const char *folder = json_string_value(json_array_get(folders, i));
        if (folder && is_under(file, folder))
            return true;
    }
    return false;
}

static Owner find_owner(const char *file)
{
    char resolved[PATH_MAX];
    const char *real = realpath(file, resolved) ? resolved : file;
    if (is_listed("foreign", file) || is_listed("foreign", real))
        return OWNER_FOREIGN;
    return is_listed("toolkit", file) || is_listed("toolkit", real) ? OWNER_TOOLKIT : OWNER_USER;
}

Owner settings_owner(const char *file)
{
    static json_t *known;
    if (!file)
        return OWNER_TOOLKIT;
    if (!known)
        known = json_object();
    const json_t *owner = json_object_get(known, file);
    if (owner)
        return (Owner)json_integer_value(owner);
    Owner found = find_owner(file);
    json_object_set_new_nocheck(known, file, json_integer(found));
    return found;
}

uint32_t settings_draw(uint32_t bound)
{
    uint64_t stream = hash_mix(hash_mix(1, settings.seed), settings.schedule);
    return (uint32_t)((hash_mix(hash_mix(stream, ++draws), stream) >> 32) * bound >> 32);
}
