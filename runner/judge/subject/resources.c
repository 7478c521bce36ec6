#include "judge/subject/resources.h"

#include "judge/subject/built_program.h"

enum {
    ALWAYS_FITS = 64, // registers for each thread, even in the largest block
    SAFE_ESTIMATE = 48,
    REGISTER_BYTES = 4,
};

struct ResourceUse {
    GMutex lock;
    json_t *settings;
};

ResourceUse *resources_new(void)
{
    ResourceUse *use = g_new0(ResourceUse, 1);
    g_mutex_init(&use->lock);
    return use;
}

void resources_free(ResourceUse *use)
{
    if (!use)
        return;
    json_decref(use->settings);
    g_mutex_clear(&use->lock);
    g_free(use);
}

json_t *resources_settings(ResourceUse *use)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&use->lock);
    return use->settings;
}

static json_int_t largest(const json_t *resources, const char *key)
{
    json_t *counts = json_object_get(resources, key);
    json_int_t most = 0;
    for (void *entry = json_object_iter(counts); entry; entry = json_object_iter_next(counts, entry))
        most = MAX(most, json_integer_value(json_object_iter_value(entry)));
    return most;
}

// The optimiser moves local arrays from the stack into registers, and unrolled loops keep more values alive.
static bool may_need_many_registers(const BuiltProgram *program)
{
    for (const Unit *unit = program->units; unit < program->units + program->subject->files->len; unit++) {
        json_int_t estimate =
            largest(unit->resources, "registers") + largest(unit->resources, "stack_frames") / REGISTER_BYTES;
        bool unknown = unit->file->is_cuda && (!unit->resources || json_object_size(unit->inputs) > 0);
        if (unknown || estimate > SAFE_ESTIMATE || strstr(unit->file->code, "unroll"))
            return true;
    }
    return false;
}

static json_t *measure(Job *job, const BuiltProgram *program, GError **error)
{
    json_auto_t *settings = json_object();
    for (const Unit *unit = program->units; unit < program->units + program->subject->files->len; unit++) {
        g_auto(Unit) optimised = {unit->file, unit->flags, .purpose = UNIT_RESOURCES,
                                  .architecture = unit->architecture};
        if (unit->file->is_cuda && !unit_compile(job, &optimised, error))
            return NULL;
        json_object_update_recursive(settings, optimised.resources);
    }
    return json_incref(settings);
}

bool resources_consider(Job *job, const BuiltProgram *program, const json_t *report, bool *run_again,
                        GError **error)
{
    bool recursed = json_is_true(json_object_get(report, "wants_stack_frames"));
    bool large_blocks = json_array_size(json_object_get(report, "large_blocks")) > 0;
    if (!recursed && !(large_blocks && may_need_many_registers(program)))
        return true;
    ResourceUse *use = program->resources;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&use->lock);
    if (!use->settings)
        use->settings = measure(job, program, error);
    *run_again = recursed || largest(use->settings, "registers") > ALWAYS_FITS;
    return use->settings != NULL;
}
