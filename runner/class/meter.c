#include "class/meter.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, LOG_SECONDS = 15 };
#define CLEAR_LINE "\r\033[K"

Meter meter_start(guint total)
{
    gint64 now = g_get_monotonic_time();
    return (Meter){total, now, now, isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0};
}

static char *time_left(const Meter *meter, guint done)
{
    if (done == 0)
        return g_strdup("");
    gint64 spent = meter->shown - meter->started;
    int seconds = (int)(spent / done * (meter->total - done) / G_USEC_PER_SEC);
    if (seconds < 90)
        return g_strdup_printf(", about %d s left", seconds);
    if (seconds < 90 * 60)
        return g_strdup_printf(", about %d min left", (seconds + 30) / 60);
    return g_strdup_printf(", about %d h %d min left", seconds / 3600, seconds / 60 % 60);
}

void meter_show(Meter *meter, guint done)
{
    gint64 now = g_get_monotonic_time();
    if (meter->total == 0 || (!meter->terminal && now - meter->shown < (gint64)LOG_SECONDS * G_USEC_PER_SEC))
        return;
    meter->shown = now;
    char bar[BAR_WIDTH + 1] = "";
    for (guint i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < done * BAR_WIDTH / meter->total ? '#' : '.';
    g_autofree char *left = time_left(meter, done);
    g_printerr("%s[%s] %u of %u files%s%s", meter->terminal ? CLEAR_LINE : "", bar, done, meter->total, left,
               meter->terminal ? "" : "\n");
}

void meter_end(const Meter *meter)
{
    if (meter->terminal && meter->total > 0)
        g_printerr(CLEAR_LINE);
}
