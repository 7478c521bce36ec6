#include "sim/model/settings.h"

#include "sim/base/support.h"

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

static uint64_t number(const json_t *object, const char *key, uint64_t otherwise)
{
    const json_t *value = json_object_get(object, key);
    return json_is_integer(value) ? (uint64_t)json_integer_value(value) : otherwise;
}

static Direction read_direction(const json_t *json)
{
    const json_t *threads = json_object_get(json, "threads");
    Direction direction = {
        .base = (BaseOrder)number(json, "base", BASE_NONE),
        .race = json_string_value(json_object_get(json, "race")),
        .first = json_object_get(json, "first") ? number(json, "first", 0) != 0 : -1,
        .reads_stale = json_is_true(json_object_get(json, "stale")),
        .is_played = json_is_true(json_object_get(json, "played")),
    };
    for (size_t i = 0; i < json_array_size(threads) && i < COUNT_OF(direction.threads); i++)
        direction.threads[direction.thread_count++] = json_integer_value(json_array_get(threads, i));
    return direction;
}

void settings_load(void)
{
    const char *text = getenv("WARPBOOK_SIM");
    if (given || !text)
        return;
    given = json_loads(text, 0, NULL);
    const json_t *limits = json_object_get(given, "limits"), *search = json_object_get(given, "search");
    settings.progress_fd = (int)number(given, "progress_fd", 0);
    settings.report_fd = (int)number(given, "report_fd", 2);
    settings.schedule = number(given, "schedule", 0);
    settings.seed = number(given, "seed", 0);
    settings.max_instructions = number(limits, "instructions", settings.max_instructions);
    settings.max_host_steps = number(limits, "host_steps", settings.max_host_steps);
    settings.max_memory = number(limits, "memory", settings.max_memory);
    settings.max_threads = number(limits, "threads", settings.max_threads);
    settings.script = json_string_value(json_object_get(given, "script"));
    settings.search_work = number(search, "work", 0);
    settings.search_outcomes = number(search, "outcomes", 0);
    settings.measures_efficiency = json_is_true(json_object_get(given, "efficiency"));
    settings.logs_steps = json_is_true(json_object_get(given, "steps"));
    settings.reports_trace = json_is_true(json_object_get(given, "trace"));
    settings.direction = read_direction(json_object_get(given, "direction"));
    settings.plays_streams = json_is_true(json_object_get(given, "play_streams"));
    const json_t *probe = json_object_get(given, "probe");
    settings.probed_file = json_string_value(json_object_get(probe, "file"));
    for (size_t i = 0; i < COUNT_OF(settings.probed_lines); i++)
        settings.probed_lines[i] =
            (int)json_integer_value(json_array_get(json_object_get(probe, "lines"), i));
    settings.has_driver = json_array_size(json_object_get(given, "foreign")) > 0;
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

bool settings_searches(const char *symbol)
{
    return json_object_get(json_object_get(json_object_get(given, "search"), "kernels"), symbol);
}

bool settings_is_input(uint32_t launch, uint64_t address)
{
    const json_t *inputs = json_object_get(json_object_get(given, "direction"), "inputs");
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const json_t *input = json_array_get(inputs, i);
        if (number(input, "launch", UINT64_MAX) == launch && number(input, "address", 0) == address)
            return true;
    }
    return false;
}

unsigned settings_kernel_registers(const char *symbol)
{
    return number(json_object_get(given, "registers"), symbol, 0);
}

size_t settings_stack_frame(const char *symbol)
{
    return number(json_object_get(given, "stack_frames"), symbol, 0);
}
