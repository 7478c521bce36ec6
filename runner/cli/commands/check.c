#include "cli/judging.h"

#include "book/files.h"

#include <math.h>

static char **nvcc_options;
static char *build_command, *expected_path;
static double tolerance;

static const GOptionEntry options[] = {
    {"nvcc", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &nvcc_options,
     "flags for nvcc, such as -I and -D; may be repeated", "FLAGS"},
    {"build", 0, 0, G_OPTION_ARG_FILENAME, &build_command,
     "run this build in a private copy of the current directory", "COMMAND"},
    {"expect", 0, 0, G_OPTION_ARG_FILENAME, &expected_path, "the program must print the text in this file",
     "FILE"},
    {"tolerance", 0, 0, G_OPTION_ARG_DOUBLE, &tolerance,
     "with --expect, the relative error that numbers may have", "X"},
    G_OPTION_ENTRY_NULL,
};

static bool split_flags(GStrvBuilder *flags)
{
    for (char **option = nvcc_options; option && *option; option++) {
        g_auto(GStrv) words = NULL;
        g_autoptr(GError) error = NULL;
        if (*g_strstrip(*option) && !g_shell_parse_argv(*option, NULL, &words, &error)) {
            cli_error("--nvcc: %s", error->message);
            return false;
        }
        for (char **word = words; word && *word; word++)
            g_strv_builder_add(flags, *word);
    }
    return true;
}

static bool read_expected(char **text)
{
    g_autoptr(GError) error = NULL;
    size_t size = 0;
    if (!isfinite(tolerance) || tolerance < 0 || (tolerance > 0 && !expected_path))
        cli_error("--tolerance needs --expect, and takes a number that is not negative, such as 1e-5");
    else if (expected_path && !(*text = files_read(expected_path, &size, &error)))
        cli_error("--expect: %s", error->message);
    else if (*text && !g_utf8_validate(*text, (gssize)files_normalize(*text, size), NULL))
        cli_error("--expect: %s is not UTF-8 text. PowerShell's > and Notepad's \"Unicode\" write UTF-16. "
                  "Save it as UTF-8.",
                  expected_path);
    else
        return true;
    return false;
}

static bool check_operands(const Invocation *invocation)
{
    if (build_command && (invocation->operand_count > 1 || nvcc_options))
        return !cli_error(
            "--build takes the build command in quotes, and then the one program that it makes: "
            "warpbook check --build 'make -j4' ./app. Flags for nvcc belong in the build, and "
            "arguments for the program go after --.");
    for (char **file = invocation->operands; *file && !build_command; file++)
        if (!g_regex_match_simple("\\.((?i:cu)|c|cc|cpp|cxx)$", *file, G_REGEX_RAW, 0))
            return !cli_error(
                "%s is not a source file: check takes .cu, .cpp, .cc, .cxx and .c files, and finds "
                "their headers itself. Arguments for the program go after --. For a project "
                "with a Makefile, use --build.",
                *file);
    return true;
}

static ExitStatus run(Invocation *invocation)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *expected = NULL;
    if (!check_operands(invocation) || !split_flags(builder) || !read_expected(&expected))
        return STATUS_ERROR;
    g_auto(GStrv) flags = g_strv_builder_end(builder);
    Attempt attempt = {
        .files = (const char *const *)invocation->operands,
        .nvcc_flags = (const char *const *)flags,
        .arguments = (const char *const *)invocation->program_arguments,
        .expected_output = expected,
        .tolerance = tolerance,
        .use_stdin = true,
    };
    ProjectSpec project = {".", build_command, invocation->operands[0], .is_answer = false};
    g_autoptr(Verdict) verdict = judging_project(&attempt, build_command ? &project : NULL);
    return judging_status(verdict);
}

const Command command_check = {
    .summary = "judge a CUDA program of your own",
    .usage = "[--expect FILE] [--json] ([--nvcc=FLAGS] FILE... | --build COMMAND PROGRAM) [-- ARGS]",
    .description =
        "Builds the files into one program and runs it in the current directory on the simulator, then on "
        "the GPU if there is one. It fails on a race, a barrier or memory fault, a failed CUDA call or an "
        "exit status other than 0.\n\n"
        "A program whose synchronisation depends on the schedule is run several times. Each run gets the "
        "same arguments and the same standard input. Ctrl-C gives the verdict so far.\n\n"
        "With --build, your own Makefile or CMake build makes PROGRAM, in a private copy of the current "
        "directory. "
        "The program runs in that copy too, so your files stay as they are.",
    .examples = {{"warpbook check scan.cu", "check one file"},
                 {"warpbook check --nvcc='-Iinclude -DTILE=16' main.cu blur.cu -- photo.pgm",
                  "several files, with flags and an argument"},
                 {"warpbook check --build make ./app -- input.txt", "a project with a Makefile"},
                 {"warpbook check --build 'cmake -B build && cmake --build build' build/app",
                  "a project with CMake"},
                 {"warpbook check --json --gpu=off scan.cu", "a verdict for a script"}},
    .options = {options, judging_option_table, judge_option_table},
    .operand = OPERAND_FILE,
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .takes_program_arguments = true,
    .run = run,
};
