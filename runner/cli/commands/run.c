#include "cli/judging.h"

static char *other_file;

static const GOptionEntry options[] = {
    {"file", 0, 0, G_OPTION_ARG_FILENAME, &other_file, "judge this file instead, and record nothing", "FILE"},
    G_OPTION_ENTRY_NULL,
};

// Only if the file still holds the text that was judged.
static void record(Workspace *workspace, const Exercise *exercise, const Verdict *verdict)
{
    size_t size = 0;
    g_autofree char *bytes = workspace_read_answer(workspace, exercise, &size, NULL);
    if (verdict->outcome == OUTCOME_UNCHECKED || !bytes)
        return;
    g_autofree char *hash = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, size);
    g_autoptr(GError) error = NULL;
    if (g_str_equal(hash, verdict->source_hash) &&
        !workspace_record(workspace, exercise, bytes, size, verdict->outcome == OUTCOME_PASS, &error))
        cli_error("progress was not saved: %s", error->message);
}

static ExitStatus run(Invocation *invocation)
{
    const char *id = invocation->operands[0];
    const Exercise *exercise =
        other_file ? cli_exercise(invocation, id) : cli_workspace_exercise(invocation, id);
    if (!exercise)
        return STATUS_ERROR;
    g_autofree char *path =
        other_file ? g_strdup(other_file) : workspace_path(invocation->workspace, exercise);
    g_autofree char *name = other_file ? NULL : workspace_file(invocation->workspace, exercise);
    g_autoptr(Verdict) verdict =
        judging_attempt(&(Attempt){.exercise = exercise, .file = path, .name = name});
    if (verdict && !other_file)
        record(invocation->workspace, exercise, verdict);
    if (verdict && !other_file && verdict->outcome == OUTCOME_FAIL && !judging_prints_json())
        workspace_record_milestone(invocation->workspace, exercise, MILESTONE_AIDED,
                                   NULL); // they see the finding
    if (verdict && !other_file && verdict->outcome == OUTCOME_PASS)
        judging_print_debrief(exercise);
    return judging_status(verdict);
}

const Command command_run = {
    .summary = "judge one exercise",
    .usage = "ID [--file F] [--seed N] [--json]",
    .description =
        "Judges your copy of the exercise on the simulator, then on the GPU if there is one, and records "
        "your progress. With --file it needs no workspace.",
    .examples = {{"warpbook run load-then-scale", "judge your copy"},
                 {"warpbook run load-then-scale --file try.cu --seed 7", "another file, on other inputs"},
                 {"warpbook run load-then-scale --json --gpu=require",
                  "a verdict for a script, from both judges"}},
    .options = {options, judging_option_table, judge_option_table},
    .operand = OPERAND_EXERCISE,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
