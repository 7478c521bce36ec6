#include "cli/command.h"

#include "book/assignment.h"
#include "book/paths.h"
#include "class/bundle.h"
#include "class/options.h"
#include "report/text.h"

static struct {
    char *out, *assignment, *seed, *hidden_seed, *visibility;
} flags;

static const GOptionEntry options[] = {
    {"out", 0, 0, G_OPTION_ARG_FILENAME, &flags.out, "the zip to write (default: autograder.zip)", "FILE"},
    {"assignment", 0, 0, G_OPTION_ARG_FILENAME, &flags.assignment, "the exercises and their points", "FILE"},
    {"seed", 0, 0, G_OPTION_ARG_FILENAME, &flags.seed, "the seed of the inputs and schedules", "N"},
    {"hidden-seed", 0, 0, G_OPTION_ARG_FILENAME, &flags.hidden_seed,
     "a second seed, which students never see (default: a random one)", "N"},
    {"visibility", 0, 0, G_OPTION_ARG_FILENAME, &flags.visibility, "when students see their results",
     VISIBILITIES},
    G_OPTION_ENTRY_NULL,
};

static bool write_autograder(Book *book, GradingSeeds seeds, const char *path, GError **error)
{
    g_autoptr(Package) package = package_new(NULL);
    g_autofree char *settings = g_strdup_printf("--seed=%u\n--gradescope=%s\n", seeds.open,
                                                flags.visibility ? flags.visibility : "visible");
    package_add_text(package, "grade-options", settings);
    g_autofree char *hidden_seed = g_strdup_printf("%u\n", (guint32)seeds.hidden);
    package_add_text(package, "hidden-seed", hidden_seed);
    g_autofree char *scripts = g_build_filename(paths_share(), "classroom", "gradescope", NULL);
    g_autoptr(Assignment) assignment = load_assignment_to_grade(book, flags.assignment, error);
    return assignment && package_add_path(package, "", scripts, error) &&
           bundle_add(package, book, assignment, BUNDLE_FOR_GRADING, error) &&
           package_write_zip(package, path, error);
}

static ExitStatus run(Invocation *invocation)
{
    const Book *book = cli_book(invocation);
    if (!book)
        return STATUS_ERROR;
    const char *path = flags.out ? flags.out : "autograder.zip";
    g_autoptr(GError) error = NULL;
    GradingSeeds seeds;
    if (!parse_seeds(flags.seed, flags.hidden_seed, &seeds, &error) ||
        !check_visibility(flags.visibility, &error))
        return cli_error("%s", error->message);
    if (seeds.hidden == NO_SEED)
        seeds.hidden = g_random_int();
    if (!write_autograder(invocation->book, seeds, path, &error))
        return cli_error("%s", error->message);
    g_autofree char *shown = text_visible(path);
    printf("Wrote %s. Upload it under Configure Autograder.\n"
           "To grade with the same inputs elsewhere, use --hidden-seed %u. Keep that number from students.\n",
           shown, (guint32)seeds.hidden);
    return STATUS_PASS;
}

const Command command_gradescope = {
    .summary = "build an autograder for Gradescope",
    .usage = "[--assignment FILE] [--out FILE]",
    .description =
        "The zip holds setup.sh, run_autograder and a bundle with no solutions. It grades on the simulator, "
        "within Gradescope's defaults: no GPU, 768 MB, half a core and 10 minutes.",
    .examples = {{"warpbook gradescope --assignment lab3.yaml", "writes autograder.zip"},
                 {"warpbook gradescope --assignment lab3.yaml --visibility after_due_date",
                  "holds the results back"}},
    .options = {options},
    .run = run,
};
