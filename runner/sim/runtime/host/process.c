#include "sim/runtime/host/process.h"

#include "sim/check/probe.h"
#include "sim/exec/launch.h"
#include "sim/report/findings.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/debug_info.h"
#include "sim/runtime/explain/task_races.h"
#include "sim/runtime/measures.h"
#include "sim/runtime/scheduler.h"
#include "sim/runtime/signals.h"
#include "sim/runtime/stack.h"
#include "sim/runtime/status.h"
#include "sim/schedule/schedule.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAIN_FRAME_BYTES = 1 << 16 };

// An answer must not be able to tell the simulator from a GPU. The text itself is what /proc shows.
static void hide_settings(void)
{
    static const char prefix[] = "WARPBOOK_SIM=";
    char *value = getenv("WARPBOOK_SIM");
    unsetenv("WARPBOOK_SIM");
    memset(value - strlen(prefix), 0, strlen(prefix) + strlen(value));
}

__attribute__((constructor)) void process_start(void)
{
    static bool has_started;
    if (has_started)
        return;
    has_started = true;
    settings_load();
    schedule_start();
    if (settings.probed_file)
        probe_begin(settings.probed_file, settings.probed_lines[0], settings.probed_lines[1]);
    if (settings.has_driver)
        hide_settings();
    debug_info_start();
    stack_unwind(
        &(NativeStack){0}); // the unwinder sets itself up with pthread_once, which would order threads
    threads_adopt_main();
    device_set_managed_allocator(allocation_for_managed_variable);
    check_set_race_handler(task_race_report);
    present_order_serve_probe();
    report_before_writing(measures_finish);
    report_before_writing(scheduler_finish);
    report_before_writing(status_finish);
    signals_catch();
}

static void finish_queued_work(uintptr_t caller)
{
    if (!process_is_forked() && this_thread && !running->callback)
        tasks_finish_all(caller);
}

// It runs after the program's own exit handlers and destructors, which may still call CUDA.
__attribute__((destructor)) static void finish(void)
{
    finish_queued_work(0);
    if (!process_is_forked())
        report_write(true);
}

EXPORT void __wrap_exit(int status)
{
    finish_queued_work(CALLER);
    exit(status);
}

EXPORT void __wrap__exit(int status)
{
    finish();
    _exit(status);
}

SAME_AS(__wrap__Exit, __wrap__exit);

EXPORT void __wrap_quick_exit(int status)
{
    finish();
    quick_exit(status);
}

typedef int Main(int, char **, char **);
static Main *program_main;

// Host functions that are still queued when main returns may point into its frame, so that must stay as it
// is.
static int run_main(int count, char **arguments, char **environment)
{
    int status = program_main(count, arguments, environment);
    volatile size_t gap = MAIN_FRAME_BYTES; // a constant would be set aside before the call
    volatile char *frame_of_main = __builtin_alloca(gap);
    frame_of_main[0] = 0;
    finish_queued_work(0);
    return status;
}

EXPORT int __libc_start_main(Main *entry, int count, char **arguments, void (*init)(void), void (*fini)(void),
                             void (*loader_fini)(void), void *stack_end)
{
    static __typeof__(__libc_start_main) *real;
    program_main = entry;
    return FIND_HIDDEN(real, "__libc_start_main")(run_main, count, arguments, init, fini, loader_fini,
                                                  stack_end);
}
