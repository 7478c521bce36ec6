// A progress bar with the time left, on stderr. In a log it is a line now and then.
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct {
    guint total;
    gint64 started, shown;
    bool terminal;
} ProgressBar;

ProgressBar progress_bar_start(guint total);
void progress_bar_show(ProgressBar *bar, guint done);
void progress_bar_end(const ProgressBar *bar);
