#include "cli/command.h"

#include "book/assignment.h"
#include "class/bundle.h"
#include "class/options.h"
#include "report/text.h"

static char *out, *assignment_path;

static const GOptionEntry options[] = {
    {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "a zip, or else a new folder (required)", "FILE"},
    {"assignment", 0, 0, G_OPTION_ARG_FILENAME, &assignment_path, "hold only this assignment's exercises",
     "FILE"},
    G_OPTION_ENTRY_NULL,
};

static const char instructions[] =
    "You need Linux, g++ and nvcc; a GPU is optional. From this folder:\n\n"
    "  export PATH=\"$PWD/bin:$PATH\"\n"
    "  warpbook doctor        # checks the machine\n"
    "  warpbook init ~/lab    # your own copies of the exercises\n"
    "  cd ~/lab\n"
    "  warpbook               # the workbook\n"
    "  warpbook submit        # the zip to hand in\n\n"
    "If there is no nvcc, share/warpbook/scripts/fetch-nvcc gets one without root.\n";

static ExitStatus run(Invocation *invocation)
{
    if (!out || !*out)
        return cli_error("say where the bundle goes with --out FILE.zip or --out DIR");
    const Book *book = cli_book(invocation);
    if (!book)
        return STATUS_ERROR;
    bool zipped = package_is_zip_name(out);
    g_autofree char *top = g_path_get_basename(out);
    if (zipped)
        *strrchr(top, '.') = '\0';
    g_autoptr(Package) package = package_new(top);
    package_add_text(package, "README.txt", instructions);
    g_autoptr(GError) error = NULL;
    g_autoptr(Assignment) assignment = load_assignment_to_grade(invocation->book, assignment_path, &error);
    if (!assignment || !bundle_add(package, book, assignment, BUNDLE_FOR_STUDENTS, &error) ||
        !(zipped ? package_write_zip : package_write_folder)(package, out, &error))
        return cli_error("%s", error->message);
    g_autofree char *shown = text_visible(out);
    printf("Wrote %s, with no solutions or hidden cases in it. Its README.txt tells students how to begin.\n",
           shown);
    return STATUS_PASS;
}

const Command command_bundle = {
    .summary = "make a copy of Warpbook for students, with no solutions",
    .usage = "--out FILE [--assignment FILE]",
    .description = "The bundle holds this program, its libraries and the assignment's exercises, and runs "
                   "from wherever it is "
                   "unpacked. If the assignment withholds hints, they and the debriefs are left out too.",
    .examples = {{"warpbook bundle --assignment lab3.yaml --out lab3.zip", "to hand out"},
                 {"warpbook bundle --assignment lab3.yaml --out /opt/lab3",
                  "one read-only copy for a whole lab"}},
    .options = {options},
    .run = run,
};
