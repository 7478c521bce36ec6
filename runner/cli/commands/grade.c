#include "cli/command.h"

#include "book/assignment.h"
#include "book/error.h"
#include "book/paths.h"
#include "class/batch.h"
#include "class/options.h"
#include "class/outputs.h"
#include "judge/base/support.h"
#include "judge/sandbox/sandbox.h"

#include <signal.h>

enum { MAX_JOBS = 128 };

static struct {
    char *out, *assignment, **exercises, *seed, *hidden_seed, *shard, *student, *gradescope;
    int jobs, time_limit;
    gboolean isolated;
} flags;

static const GOptionEntry options[] = {
    {"out", 0, 0, G_OPTION_ARG_FILENAME, &flags.out, "where the marks go (required)", "DIR"},
    {"assignment", 0, 0, G_OPTION_ARG_FILENAME, &flags.assignment, "the exercises and their points", "FILE"},
    {"exercise", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.exercises, "grade only this one; may be repeated",
     "ID"},
    {"jobs", 'j', 0, G_OPTION_ARG_INT, &flags.jobs, "files judged at once (default: one for each core)", "N"},
    {"seed", 0, 0, G_OPTION_ARG_FILENAME, &flags.seed, "the seed of the inputs and schedules", "N"},
    {"hidden-seed", 0, 0, G_OPTION_ARG_FILENAME, &flags.hidden_seed,
     "a second seed, which students never see (default: chosen and recorded)", "N"},
    {"shard", 0, 0, G_OPTION_ARG_FILENAME, &flags.shard, "grade only part I of N, counting from 1", "I/N"},
    {"student", 0, 0, G_OPTION_ARG_FILENAME, &flags.student, "all of PATH is this one student's work",
     "NAME"},
    {"isolated", 0, 0, G_OPTION_ARG_NONE, &flags.isolated,
     "this machine is a throwaway container: do without bubblewrap", NULL},
    {"stop-after", 0, 0, G_OPTION_ARG_INT, &flags.time_limit,
     "then write the marks, and leave the rest ungraded", "SECONDS"},
    {"gradescope", 0, 0, G_OPTION_ARG_FILENAME, &flags.gradescope,
     "with --student, also write gradescope.json", VISIBILITIES},
    G_OPTION_ENTRY_NULL,
};

static bool parse_shard(const char *text, Shard *shard, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text ? text : "1/1", "/", 2);
    guint64 index = 0;
    guint64 count = 0;
    if (g_strv_length(parts) != 2 || !g_ascii_string_to_unsigned(parts[1], 10, 1, G_MAXINT16, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &index, NULL))
        return book_fail(error, "--shard takes I/N with I from 1 to N, such as 2/8, not '%s'", text);
    *shard = (Shard){(int)index, (int)count};
    return true;
}

static bool check_flags(GError **error)
{
    if (!flags.out || !*flags.out)
        return book_fail(error, "say where the marks go with --out DIR");
    if (flags.jobs < 0 || flags.jobs > MAX_JOBS)
        return book_fail(error, "-j takes a number from 1 to %d", MAX_JOBS);
    if (flags.time_limit < 0)
        return book_fail(error, "--stop-after takes a number of seconds");
    if (flags.student && (!*flags.student || flags.shard))
        return book_fail(error, "--student takes a name, and does not go with --shard");
    if (flags.gradescope && !flags.student)
        return book_fail(error, "--gradescope needs --student");
    if (flags.shard && sheet_options.sheet)
        return book_fail(error, "a shard cannot fill in the whole sheet; give --sheet to `warpbook merge`");
    return check_visibility(flags.gradescope, error);
}

static Sandbox *open_sandbox(const Book *book, const char *class_path, const MarksFolder *output,
                             GError **error)
{
    g_autoptr(GError) cause = NULL;
    Sandbox *sandbox =
        sandbox_new(flags.isolated ? SANDBOX_ISOLATED : SANDBOX_BUBBLEWRAP, output->scratch, &cause);
    if (!sandbox) {
        book_fail(error, "submissions are untrusted, and there is no sandbox for them: %s%s", cause->message,
                  flags.isolated ? "" : "\nIf this machine is itself a throwaway container, add --isolated.");
        return NULL;
    }
    // Any of these may lie below /usr, which every child sees.
    g_autofree char *own_solutions = g_build_filename(paths_share(), "solutions", NULL);
    g_autofree char *pack_solutions = g_build_filename(book->root, "solutions", NULL);
    const char *secrets[] = {book->root,       pack_solutions,      paths_share(),
                             own_solutions,    class_path,          output->path,
                             g_get_home_dir(), sheet_options.sheet, sheet_options.overrides};
    for (size_t i = 0; i < G_N_ELEMENTS(secrets); i++)
        if (secrets[i])
            sandbox_hide(sandbox, secrets[i]);
    return sandbox;
}

static bool judge_class(GradingBatch *batch, const Roster *roster, Gradebook *gradebook, GError **error)
{
    g_autoptr(Sandbox) sandbox = open_sandbox(batch->book, roster->tree->disk_path, batch->output, error);
    batch->judging = judge_options;
    batch->judging.sandbox = sandbox;
    return sandbox && batch_grade(batch, roster, gradebook, error);
}

static Overrides *load_overrides(const GradingBatch *batch, const Roster *roster, const Gradebook *gradebook,
                                 GError **error)
{
    g_autoptr(Overrides) overrides = overrides_load(batch->output, sheet_options.overrides, error);
    for (guint i = 0; overrides && i < roster->submissions->len; i++) {
        const Submission *submission = roster->submissions->pdata[i];
        overrides_add_student(overrides, submission->name, submission->id);
    }
    g_autoptr(Words) others = words_new();
    for (size_t i = 0; i < batch->assignment->exercise_count &&
                       gradebook->exercise_count < batch->assignment->exercise_count;
         i++)
        words_add(others, batch->assignment->exercises[i].exercise->id, NULL);
    return overrides && overrides_resolve(overrides, gradebook, words_list(others), error)
               ? g_steal_pointer(&overrides)
               : NULL;
}

static bool grade(GradingBatch *batch, const char *path, Gradebook *gradebook, GError **error)
{
    g_autoptr(Sheet) sheet = NULL;
    if (!load_given_sheet(gradebook->title, &sheet, error))
        return false;
    g_autoptr(Roster) roster = roster_read(path, flags.student, flags.out, error);
    g_autoptr(MarksFolder) output = roster ? marks_folder_open(flags.out, flags.isolated, error) : NULL;
    if (!output)
        return false;
    batch->output = output;
    g_autoptr(Overrides) overrides = load_overrides(batch, roster, gradebook, error);
    batch->overrides = overrides;
    if (!overrides || !judge_class(batch, roster, gradebook, error)) {
        marks_folder_drop_scratch(output);
        return false;
    }
    printf("Judged %u distinct file%s", batch->judged, batch->judged == 1 ? "" : "s");
    printf(batch->reused ? ", and kept the earlier verdicts on %u.\n" : ".\n", batch->reused);
    g_autofree char *overrides_file =
        overrides_path(overrides) ? text_visible(overrides_path(overrides)) : NULL;
    if (overrides_file)
        printf("Used the overrides in %s.\n", overrides_file);
    return outputs_write(output, gradebook, sheet, flags.gradescope, error);
}

static ExitStatus run(Invocation *invocation)
{
    g_autoptr(GError) error = NULL;
    if (!check_flags(&error))
        return cli_error("%s", error->message);
    GradingBatch batch = {
        .book = cli_book(invocation),
        .jobs = flags.jobs ? flags.jobs : MIN((int)g_get_num_processors(), MAX_JOBS),
        .deadline = flags.time_limit ? g_get_monotonic_time() + (gint64)flags.time_limit * G_USEC_PER_SEC : 0,
    };
    if (!batch.book)
        return STATUS_ERROR;
    g_autoptr(Assignment) assignment = load_assignment_to_grade(invocation->book, flags.assignment, &error);
    g_autoptr(Gradebook) gradebook =
        assignment ? gradebook_for(batch.book, assignment, flags.exercises, &error) : NULL;
    batch.assignment = assignment;
    if (gradebook && parse_seeds(flags.seed, flags.hidden_seed, &gradebook->seeds, &error) &&
        parse_shard(flags.shard, &gradebook->shard, &error) &&
        grade(&batch, invocation->operands[0], gradebook, &error))
        return gradebook_count(gradebook, MARK_UNGRADED) ? STATUS_UNCHECKED : STATUS_PASS;
    cli_error("%s%s", error->message, batch.judged || batch.signal ? "; the same command resumes" : "");
    if (batch.signal)
        (void)raise(batch.signal);
    return STATUS_ERROR;
}

const Command command_grade = {
    .summary = "grade a class's submissions",
    .usage = "PATH --out DIR [--assignment FILE] [--exercise ID]... [-j N]",
    .description =
        "PATH holds a folder, git clone, zip or tar archive for each student, or is a Canvas or Moodle bulk "
        "download, "
        "zipped or not. "
        "Every submission is compiled and run in a sandbox, after a test that a right answer can pass there. "
        "DIR gets grades.csv, review.csv, results.json, "
        "junit.xml, index.html and a feedback text for each student.\n\n"
        "If it is stopped, the same command resumes. It exits 0 when everyone has a mark, however low, and 3 "
        "when something could not be graded: that is an empty cell, never a zero.",
    .examples = {{"warpbook grade class --out marks --assignment lab3.yaml", "a folder for each student"},
                 {"warpbook grade submissions.zip --out marks --assignment lab3.yaml --sheet export.csv",
                  "a course system's download and sheet"},
                 {"warpbook grade class --out marks/shard-2 --shard 2/8", "one machine's part of the class"}},
    .options = {options, sheet_option_table, judge_option_table},
    .operand = OPERAND_FILE,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
