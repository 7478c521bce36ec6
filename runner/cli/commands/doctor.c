#include "cli/judging.h"
#include "judge/checkup.h"
#include "judge/support.h"
#include "report/text.h"

static gboolean as_json;

static const GOptionEntry options[] = {
    {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "print the findings as JSON", NULL},
    G_OPTION_ENTRY_NULL,
};

typedef struct {
    json_t *parts;
    bool broken;
} Summary;

static void report(const char *part, Health health, const char *words, void *data)
{
    static const char *const names[] = {
        [HEALTH_GOOD] = "ok", [HEALTH_LACKING] = "lacking", [HEALTH_BROKEN] = "broken"};
    Summary *summary = data;
    summary->broken |= health == HEALTH_BROKEN;
    json_array_append_new(summary->parts, json_pack("{ss ss so}", "part", part, "status", names[health],
                                                    "message", json_text(words)));
    if (as_json)
        return;
    g_autofree char *line = g_strdelimit(g_strdup(words), "\n", ' ');
    g_autofree char *visible = text_visible(line);
    printf("%-14s %-8s %s\n", part, names[health], visible);
    fflush(stdout);
}

static ExitStatus run(Invocation *invocation)
{
    json_auto_t *parts = json_array();
    Summary summary = {parts, false};
    const Book *book = cli_book(invocation);
    checkup(&judge_options, book, report, &summary);
    bool ready = book && !summary.broken;
    json_auto_t *whole = json_pack("{si sb sO}", "schema", 1, "ready", ready, "parts", parts);
    if (as_json)
        judging_print_json(whole);
    else
        puts(ready ? "\nWarpbook is ready." : "\nWarpbook cannot judge until what is broken is mended.");
    return ready ? STATUS_PASS : STATUS_ERROR;
}

const Command command_doctor = {
    .summary = "show what was found on this machine, and how to mend what was not",
    .usage = "[--json]",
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
