// Says who waits where when nothing can progress.
#include "sim/report/findings.h"
#include "sim/runtime/scheduler.h"
#include "sim/runtime/stack.h"
#include "sim/runtime/tasks.h"

#include <stdlib.h>

enum { MAX_NAMED = 6 };

static bool is_waiting(const HostThread *thread)
{
    return thread->wait ? thread->wait->what != NULL : thread->spinning_at != 0;
}

static SiteId waiting_site(HostThread *thread)
{
    return stack_site_of(thread, thread->wait ? thread->wait->caller : thread->spinning_at);
}

static const char *awaited(const HostThread *thread)
{
    return thread->wait ? thread->wait->what : "in a loop for a value that never changes";
}

static CauseId cause_of(bool spinning)
{
    for (size_t i = 0; i < live_threads.count; i++)
        if (live_threads.items[i]->callback)
            return host_function_waits_its_turn() ? CAUSE_HOST_FUNCTIONS_RUN_IN_TURN
                                                  : CAUSE_HOST_FUNCTION_BLOCKS_STREAM;
    return spinning ? CAUSE_HOST_WAITS_FOR_EVER : CAUSE_HOST_THREADS_DEADLOCK;
}

static void report_host_deadlock(bool spinning)
{
    Finding *finding = finding_open(KIND_DEADLOCK, SEVERITY_ERROR, NO_SITE, NO_SITE);
    if (!finding)
        return;
    char *message = sim_format("The program can never go on");
    unsigned named = 0;
    for (size_t i = 0; i < live_threads.count && named < MAX_NAMED; i++) {
        HostThread *thread = live_threads.items[i];
        if (!is_waiting(thread))
            continue;
        char *longer =
            sim_format("%s%s %s waits %s", message, named++ ? ";" : ":", thread->name, awaited(thread));
        free(message);
        message = longer;
        finding_label(finding, waiting_site(thread), "%s waits here", thread->name);
    }
    finding_set_message(finding, "%s.", message);
    finding_set_cause(finding, (Cause){.id = cause_of(spinning)});
    finding->hazard = true;
    free(message);
}

void report_deadlock(bool spinning)
{
    if (!tasks_report_stuck())
        report_host_deadlock(spinning);
    report_and_stop();
}
