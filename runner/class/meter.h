// A progress bar with the time left, on stderr. In a log it is a line now and then.
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct {
    guint total;
    gint64 started, shown;
    bool terminal;
} Meter;

Meter meter_start(guint total);
void meter_show(Meter *meter, guint done);
void meter_end(const Meter *meter);
