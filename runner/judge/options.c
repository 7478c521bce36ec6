#include "judge/judge.h"

JudgeOptions judge_options;

static gboolean parse_gpu(const char *option, const char *value, void *data, GError **error)
{
    (void)data;
    static const char *const modes[] = {
        [GPU_MODE_AUTO] = "auto", [GPU_MODE_REQUIRE] = "require", [GPU_MODE_OFF] = "off"};
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++)
        if (g_str_equal(value, modes[i])) {
            judge_options.gpu = (GpuMode)i;
            return TRUE;
        }
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "%s is auto, require or off, not '%s'",
                option, value);
    return FALSE;
}

static gboolean parse_limit(const char *option, const char *value, void *data, GError **error)
{
    (void)data;
    // The ceilings keep later arithmetic, such as megabytes to bytes, in range.
    static const struct {
        const char *option;
        gint64 *field;
        gint64 ceiling;
    } limits[] = {
        {"--max-instructions", &judge_options.limits.instructions, G_GINT64_CONSTANT(1000000000000000)},
        {"--max-host-steps", &judge_options.limits.host_steps, G_GINT64_CONSTANT(1000000000000000)},
        {"--max-memory", &judge_options.limits.memory_mb, 10000000},
        {"--max-threads", &judge_options.limits.threads, G_GINT64_CONSTANT(1000000000000)},
        {"--max-seconds", &judge_options.limits.seconds, 1000000},
        {"--max-output", &judge_options.limits.output_kb, 1000000},
        {"--explore", &judge_options.limits.exploration, 10000},
    };
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(limits) && !g_str_equal(option, limits[i].option))
        i++;
    if (g_ascii_string_to_signed(value, 10, 1, limits[i].ceiling, limits[i].field, NULL))
        return TRUE;
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "%s takes a whole number from 1 to %" G_GINT64_FORMAT ", not '%s'", option, limits[i].ceiling,
                value);
    return FALSE;
}

#define LIMIT_OPTION(name, description, unit)                                                                \
    {                                                                                                        \
        name, 0, 0, G_OPTION_ARG_CALLBACK, parse_limit, description, unit                                    \
    }

const GOptionEntry judge_option_table[] = {
    {"gpu", 0, 0, G_OPTION_ARG_CALLBACK, parse_gpu,
     "use a GPU if there is one (the default), insist on one, or use none", "auto|require|off"},
    LIMIT_OPTION("max-instructions", "warp instructions in one simulated run", "N"),
    LIMIT_OPTION("max-host-steps", "host accesses and calls in one simulated run", "N"),
    LIMIT_OPTION("max-memory", "megabytes of CUDA allocations", "MB"),
    LIMIT_OPTION("max-threads", "threads in one launch", "N"),
    LIMIT_OPTION("max-seconds", "processor time for one run", "SECONDS"),
    LIMIT_OPTION("max-output", "kilobytes that one run may print", "KB"),
    LIMIT_OPTION("explore", "try N times as many orders of the threads", "N"),
    G_OPTION_ENTRY_NULL,
};
