#include "cli/command.h"

#include "class/merge.h"
#include "class/options.h"
#include "class/outputs.h"
#include "class/overrides.h"

static char *out;

static const GOptionEntry options[] = {
    {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "where the whole class's marks go (required)", "DIR"},
    G_OPTION_ENTRY_NULL,
};

static bool apply_overrides(const MarksFolder *output, Gradebook *gradebook, GError **error)
{
    g_autoptr(Overrides) overrides = overrides_load(output, sheet_options.overrides, error);
    for (guint i = 0; overrides && i < gradebook->students->len; i++)
        overrides_add_student(overrides, gradebook_student(gradebook, i)->name,
                              gradebook_student(gradebook, i)->id);
    if (!overrides || !overrides_resolve(overrides, gradebook, (const char *[]){NULL}, error) ||
        !overrides_check_files(overrides, gradebook, error))
        return false;
    overrides_apply(overrides, gradebook);
    return true;
}

static bool merge(Gradebook *gradebook, char *const *folders, GError **error)
{
    g_autoptr(Sheet) sheet = NULL;
    if (!load_given_sheet(gradebook->title, &sheet, error))
        return false;
    g_autoptr(MarksFolder) output = marks_folder_open(out, false, error);
    gint64 seed = gradebook->seeds.hidden;
    return output && apply_overrides(output, gradebook, error) &&
           (seed == NO_SEED || marks_folder_put_hidden_seed(output, seed, error)) &&
           merge_verdicts(gradebook, folders, output, error) &&
           outputs_write(output, gradebook, sheet, NULL, error);
}

static ExitStatus run(Invocation *invocation)
{
    if (!out || !*out)
        return cli_error("say where the marks go with --out DIR");
    g_autoptr(GError) error = NULL;
    g_autoptr(Gradebook) gradebook = merge_read(invocation->operands, &error);
    if (!gradebook || !merge(gradebook, invocation->operands, &error))
        return cli_error("%s", error->message);
    return gradebook_count(gradebook, MARK_UNGRADED) ? STATUS_UNCHECKED : STATUS_PASS;
}

const Command command_merge = {
    .summary = "put the shards of a class's marks together",
    .usage = "SHARD... --out DIR",
    .description =
        "Each SHARD is the output folder of a `grade --shard I/N`. All N must be there and have finished. "
        "DIR gets what a single run would have written, and the exit status is that run's.",
    .examples = {{"warpbook merge marks/shard-* --out marks", "after a Slurm array"},
                 {"warpbook merge marks/shard-* --out marks --sheet export.csv",
                  "and fill in the course's sheet"}},
    .options = {options, sheet_option_table},
    .operand = OPERAND_DIRECTORY,
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run,
};
