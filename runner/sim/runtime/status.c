#include "sim/runtime/status.h"

#include "sim/report/findings.h"
#include "sim/runtime/repeats.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>

enum { MILLISECONDS_BETWEEN_LINES = 100 };

static const Task *unfinished; // the last launch to have a turn, unless it ended then
static uint64_t launches_run;

// The program may have replaced write, and may be about to look at errno.
static void send_line(const char *key, json_t *value)
{
    int saved_errno = errno;
    json_t *object = json_pack("{so}", key, value);
    char *text = json_dumps(object, JSON_COMPACT);
    size_t length = text ? strlen(text) + 1 : 0;
    if (text)
        text[length - 1] = '\n';
    for (size_t done = 0; done < length;) {
        long written = real_syscall(SYS_write, settings.progress_fd, (long)(text + done),
                                    (long)(length - done), 0, 0, 0);
        if (written <= 0)
            break;
        done += (size_t)written;
    }
    free(text);
    json_decref(object);
    errno = saved_errno;
}

static json_t *covered_so_far(void)
{
    json_t *covered =
        json_pack("{sIsI}", "launches_done", (json_int_t)launches_run + (json_int_t)repeats_launches_reused(),
                  "launches_reused", (json_int_t)repeats_launches_reused());
    if (!unfinished)
        return covered;
    const KernelWork *work = &unfinished->work.kernel;
    json_object_set_new(covered, "kernel", text_json(work->kernel->function->name));
    json_object_set_new(covered, "blocks_done",
                        json_integer((json_int_t)launch_blocks_done(unfinished->launch)));
    json_object_set_new(covered, "blocks", json_integer((json_int_t)volume_of(work->grid)));
    return covered;
}

// By the real clock; the one that the program sees is virtual.
static bool is_time_for_a_line(void)
{
    static int64_t last;
    struct timespec moment = {0};
    real_syscall(SYS_clock_gettime, CLOCK_MONOTONIC, (long)&moment, 0, 0, 0, 0);
    int64_t now = moment.tv_sec * 1000 + moment.tv_nsec / 1000000;
    if (now - last < MILLISECONDS_BETWEEN_LINES)
        return false;
    last = now;
    return true;
}

void status_send_findings(void)
{
    static size_t seen;
    for (; settings.progress_fd && seen < findings_count(); seen++) {
        const Finding *finding = findings_at(seen);
        if (finding->severity == SEVERITY_ERROR && finding->consequence_of == NO_ROOT)
            send_line("found", finding_to_json(finding));
    }
}

void status_note_turn(const Task *task, LaunchState state)
{
    bool has_ended = state == LAUNCH_FINISHED || state == LAUNCH_FAULTED;
    launches_run += has_ended;
    unfinished = task;
    status_send_findings();
    if (settings.progress_fd && is_time_for_a_line())
        send_line("progress", covered_so_far());
    unfinished = has_ended ? NULL : task;
}

void status_finish(void)
{
    report_set("covered", covered_so_far());
}
