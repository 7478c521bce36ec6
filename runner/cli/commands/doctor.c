#include "cli/judging.h"
#include "judge/base/support.h"
#include "judge/checkup.h"
#include "report/text.h"

static gboolean as_json, only_compilers;

static const GOptionEntry options[] = {
    {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "print the findings as JSON", NULL},
    {"compilers", 0, 0, G_OPTION_ARG_NONE, &only_compilers, "check only nvcc and the host compiler", NULL},
    G_OPTION_ENTRY_NULL,
};

typedef struct {
    json_t *parts;
    bool broken;
} DoctorReport;

static void report(const char *part, Health health, const char *message, void *data)
{
    static const char *const names[] = {
        [HEALTH_GOOD] = "ok", [HEALTH_LACKING] = "lacking", [HEALTH_BROKEN] = "broken"};
    DoctorReport *summary = data;
    summary->broken |= health == HEALTH_BROKEN;
    json_array_append_new(summary->parts, json_pack("{ss ss so}", "part", part, "status", names[health],
                                                    "message", json_text(message)));
    if (as_json)
        return;
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *visible = text_visible(*line);
        printf("%-14s %-8s %s\n", line == lines ? part : "", line == lines ? names[health] : "", visible);
    }
    fflush(stdout);
}

static ExitStatus run(Invocation *invocation)
{
    json_auto_t *parts = json_array();
    DoctorReport summary = {parts, false};
    const Book *book = cli_book(invocation);
    if (only_compilers)
        checkup_compilers(&judge_options, report, &summary);
    else
        checkup(&judge_options, book, report, &summary);
    bool ready = book && !summary.broken;
    json_auto_t *whole = json_pack("{si sb sO}", "schema", 1, "ready", ready, "parts", parts);
    if (as_json)
        judging_print_json(whole);
    else if (!only_compilers)
        puts(ready ? "\nWarpbook is ready." : "\nWarpbook cannot judge until the broken parts are fixed.");
    return ready ? STATUS_PASS : STATUS_ERROR;
}

const Command command_doctor = {
    .summary = "show what was found on this machine, and how to fix what was not",
    .usage = "[--compilers] [--json]",
    .description =
        "Looks for nvcc, the host compiler, a GPU, compute-sanitizer and the sandbox, and tries them on a "
        "small program. It exits with 2 if nothing can be judged; a missing GPU, sanitizer or sandbox is no "
        "failure.",
    .examples = {{"warpbook doctor", "check this machine"},
                 {"NVCC=/opt/cuda-12.4/bin/nvcc warpbook doctor --gpu=require",
                  "check another toolkit, and insist on a GPU"}},
    .options = {options, judge_option_table},
    .run = run,
};
