#include "class/progress_bar.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, LOG_SECONDS = 15 };
#define CLEAR_LINE "\r\033[K"

ProgressBar progress_bar_start(guint total)
{
    gint64 now = g_get_monotonic_time();
    return (ProgressBar){total, now, now, isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0};
}

static char *time_left(const ProgressBar *bar, guint done)
{
    if (done == 0)
        return g_strdup("");
    gint64 spent = bar->shown - bar->started;
    int seconds = (int)(spent / done * (bar->total - done) / G_USEC_PER_SEC);
    if (seconds < 90)
        return g_strdup_printf(", about %d s left", seconds);
    if (seconds < 90 * 60)
        return g_strdup_printf(", about %d min left", (seconds + 30) / 60);
    return g_strdup_printf(", about %d h %d min left", seconds / 3600, seconds / 60 % 60);
}

void progress_bar_show(ProgressBar *bar, guint done)
{
    gint64 now = g_get_monotonic_time();
    if (bar->total == 0 || (!bar->terminal && now - bar->shown < (gint64)LOG_SECONDS * G_USEC_PER_SEC))
        return;
    bar->shown = now;
    char cells[BAR_WIDTH + 1] = "";
    for (guint i = 0; i < BAR_WIDTH; i++)
        cells[i] = i < done * BAR_WIDTH / bar->total ? '#' : '.';
    g_autofree char *left = time_left(bar, done);
    g_printerr("%s[%s] %u of %u files%s%s", bar->terminal ? CLEAR_LINE : "", cells, done, bar->total, left,
               bar->terminal ? "" : "\n");
}

void progress_bar_end(const ProgressBar *bar)
{
    if (bar->terminal && bar->total > 0)
        g_printerr(CLEAR_LINE);
}
