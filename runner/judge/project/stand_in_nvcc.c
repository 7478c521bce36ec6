// Sets the flags for device code. nvcc itself calls the host compiler, whose stand-in does the rest.
#include "judge/build/compile.h"
#include "judge/project/stand_in.h"

typedef struct {
    const StandIn *stand_in;
    Words *argv;
    Words *sources;
    Words *flags;  // that say how a source is compiled, to compile it again
    bool all_cuda; // -x cu
    bool links, links_device_code, makes_no_object;
    const char *output;
} NvccCommand;

static bool is_source(const NvccCommand *command, const char *word)
{
    return text_is_one_of(word, "[^-].*\\.(cu|c|cc|cpp|cxx)") ||
           (command->all_cuda && g_file_test(word, G_FILE_TEST_IS_REGULAR) &&
            !text_is_one_of(word, ".*\\.(o|a|so[.\\d]*)"));
}

// Line information must say where a file is, whichever folder it was compiled in.
static void add_absolute(Words *argv, Words *also, const char *prefix, const char *path)
{
    g_autofree char *directory = g_get_current_dir();
    bool absolute = g_path_is_absolute(path);
    words_printf(argv, "%s%s%s%s", prefix, absolute ? "" : directory, absolute ? "" : "/", path);
    words_printf(also, "%s%s%s%s", prefix, absolute ? "" : directory, absolute ? "" : "/", path);
}

static bool is_replaced(const NvccCommand *command, const char *name)
{
    if (text_is_one_of(name, FLAGS_OF_TARGET "|-ccbin|--compiler-bindir|-?-run|-d?lto|--dlink-time-opt"))
        return true;
    return command->stand_in->purpose != UNIT_FOR_GPU &&
           text_is_one_of(name, FLAGS_OF_OPTIMISATION "|-?-cudart");
}

static void add_option(NvccCommand *command, const char *name, const char *value, const char *const *words,
                       int count)
{
    bool names_product = text_is_one_of(
        name, "-o|--output-file|-odir|--output-directory|-M.*|--dependency-.*|"
              "--generate-.*dependencies.*|-x|--x|-?-lib|-?-shared|-?-keep.*|-ccbin|--compiler-bindir");
    for (int i = 0; i < count; i++) {
        if (!is_replaced(command, name))
            words_add(command->argv, words[i], NULL);
        if (*name == '-' && !names_product)
            words_add(command->flags, words[i], NULL);
    }
    if (text_is_one_of(name, "-o|--output-file"))
        command->output = value;
    command->links &= !text_is_one_of(name, "-c|--compile|-d[cw]|--device-[cw]|-?-lib");
    command->links_device_code |= text_is_one_of(name, "-dlink|--device-link");
    command->makes_no_object |= text_is_one_of(
        name, "-E|--preprocess|-MM?|--generate-(nonsystem-)?dependencies|-?-(ptx|cubin|fatbin|cuda)");
}

static void read_arguments(NvccCommand *command, const char *const *arguments)
{
    g_autofree char *line = g_strjoinv(" ", (char **)arguments);
    command->all_cuda = g_regex_match_simple("(^| )--?x[ =]cu( |$)", line, G_REGEX_RAW, 0);
    while (*arguments) {
        g_autofree char *name = NULL;
        const char *value = NULL;
        int count = flags_split_option(arguments, &name, &value);
        if (is_source(command, *arguments)) {
            add_absolute(command->argv, command->sources, "", *arguments);
        } else if (text_is_one_of(name, "-I|--include-path")) {
            g_auto(GStrv) folders = g_strsplit(value, ",", -1);
            for (char **folder = folders; *folder; folder++)
                add_absolute(command->argv, command->flags, "-I", *folder);
        } else {
            add_option(command, name, value, arguments, count);
        }
        arguments += count;
    }
}

static void add_own_flags(const NvccCommand *command, const Flags *given)
{
    const StandIn *stand_in = command->stand_in;
    Words *argv = command->argv;
    if (stand_in->purpose == UNIT_FOR_GPU) {
        compile_add_target(argv, flags_architecture(given, stand_in->gpu_architecture), "sm");
        if (!g_strv_contains(words_list(argv), "-G"))
            words_add(argv, "-lineinfo", NULL);
        return;
    }
    bool makes_machine_code =
        g_strv_contains(words_list(argv), "-cubin") || g_strv_contains(words_list(argv), "--cubin");
    Architecture target = flags_architecture(given, architecture_simulated(given->newest_architecture));
    compile_add_target(argv, target, makes_machine_code ? "sm" : "compute");
    // Making PTX alone accepts what no GPU would, such as too much shared memory.
    if (!command->makes_no_object && stand_in->purpose == UNIT_FOR_SIMULATOR)
        compile_add_target(argv, target, "sm");
    words_add(argv, stand_in->purpose == UNIT_OPTIMISED ? "-lineinfo" : "-G", "-U__CUDACC_DEBUG__",
              "--no-compress", NULL);
    if (command->links && !command->makes_no_object)
        words_add(argv, "--no-device-link", "--cudart=none", NULL);
}

// The simulator joins device code itself, so the object that would hold it is empty.
static int write_empty_object(const NvccCommand *command)
{
    g_autoptr(Words) argv = words_new();
    words_add(argv, command->stand_in->compiler, "-c", "-x", "c++", "/dev/null", "-o",
              command->output ? command->output : "a_dlink.o", NULL);
    return stand_in_run(argv, NULL, NULL);
}

int stand_in_for_nvcc(const StandIn *stand_in, const char *const *arguments)
{
    g_autoptr(Words) argv = words_new(), sources = words_new(), flags = words_new();
    NvccCommand command = {stand_in, argv, sources, flags, .links = true};
    words_add(argv, stand_in->nvcc, NULL);
    words_extend(argv, words_list(stand_in->nvcc_flags));
    read_arguments(&command, arguments);
    if (command.links_device_code && stand_in->purpose != UNIT_FOR_GPU)
        return write_empty_object(&command);
    g_auto(Flags) given = {0};
    flags_sort(&given, words_list(flags));
    add_own_flags(&command, &given);
    g_setenv("LD_PRELOAD", stand_in->preload, TRUE);
    g_setenv(STAND_IN_NESTED, "1", TRUE);
    int status = stand_in_run(argv, NULL, NULL);
    if (command.all_cuda)
        words_add(flags, STAND_IN_ALL_CUDA, NULL);
    for (const char *const *source = words_list(sources); *source && !command.makes_no_object; source++)
        stand_in_record_source(stand_in, *source, flags, status != 0);
    return status;
}
