// Compiles host code with the instrumentation, and links against the simulator in place of NVIDIA's
// libraries.
#include "judge/build/elf_file.h"
#include "judge/build/link.h"
#include "judge/build/stubs.h"
#include "judge/build/toolchain.h"
#include "judge/project/audit.h"
#include "judge/project/stand_in.h"

#include <fcntl.h>
#include <glib/gstdio.h>

#define TAKES_VALUE                                                                                          \
    "-[oxILlDUTuzBe]|-M[FTQ]|-i(system|nclude|quote|dirafter|macros|sysroot)|-X(linker|assembler|"           \
    "preprocessor|clang)|--param|-mllvm"
// These would hide accesses or lines from the simulator, or bring a second sanitizer.
#define HIDES_CODE                                                                                           \
    "-O.*|-g(?!cc).*|-s|-Wl,(-s|-S|--strip-(all|debug))|-f(no-)?(lto|sanitize).*|-static(-pie)?|-pg|(-Wp,)?" \
    "-D_FORTIFY_SOURCE.*"

typedef enum { WORD_OPTION, WORD_SOURCE, WORD_LINKED, WORD_OUTPUT } WordRole;

typedef struct {
    WordRole role;
    const char *option;   // or NULL
    const char *value;    // or NULL
    const char *language; // of a source
} Argument;

typedef struct {
    const StandIn *stand_in;
    bool for_simulator;
    GArray *arguments;
    Words *texts;       // that the arguments point to
    Words *own_folders; // the project's own folders with libraries
    const char *output;
    bool links, makes_object, shared;
} HostCommand;

static const char *keep(const HostCommand *command, char *text)
{
    g_ptr_array_insert(command->texts, 0, text);
    return text;
}

static const char *absolute(const HostCommand *command, const char *path)
{
    g_autofree char *directory = g_get_current_dir();
    return g_path_is_absolute(path) || g_str_equal(path, "-")
               ? path
               : keep(command, g_build_filename(directory, path, NULL));
}

// Our compiler is the one for C++, which would take a .c file for C++ too.
static const char *language_of(const char *path, bool is_for_c)
{
    if (text_is_one_of(path, ".*\\.[chi]"))
        return !is_for_c ? "none" : g_str_has_suffix(path, ".h") ? "c-header" : "c";
    return text_is_one_of(path, ".*\\.(cc|cpp|cxx|c\\+\\+|C|ii|hpp|hh|s|S)") ? "none" : NULL;
}

static void note_own_folder(const HostCommand *command, const char *folder)
{
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    if (g_str_has_prefix(whole, command->stand_in->project))
        words_add(command->own_folders, whole, NULL);
}

static Argument read_input(HostCommand *command, const char *path, const char *language)
{
    if (language) {
        command->links &= !strstr(language, "header") && !text_is_one_of(path, ".*\\.(h|hpp|hh)");
        return (Argument){WORD_SOURCE, NULL, absolute(command, path), language};
    }
    g_autofree char *folder = g_path_get_dirname(path);
    if (strstr(path, ".so"))
        note_own_folder(command, folder);
    return (Argument){WORD_LINKED, .value = path};
}

static Argument read_option(HostCommand *command, const char *option, const char *value)
{
    command->links &= !text_is_one_of(option, "-[cSE]|-MM?|-fsyntax-only");
    command->makes_object &= !text_is_one_of(option, "-E|-MM?");
    command->shared |= text_is_one_of(option, "-?-shared");
    if (g_str_equal(option, "-o"))
        return (Argument){WORD_OUTPUT, option, command->output = value, NULL};
    if (g_str_equal(option, "-L"))
        note_own_folder(command, value);
    bool is_linked = text_is_one_of(option, "-[lL]|-Wl,.*|-Xlinker");
    return (Argument){is_linked ? WORD_LINKED : WORD_OPTION, option,
                      text_is_one_of(option, "-I|-iquote") ? absolute(command, value) : value, NULL};
}

static void read_arguments(HostCommand *command, bool is_for_c, const char *const *words)
{
    for (const char *language = NULL; *words; words++) {
        const char *word = *words, *value = NULL;
        if (text_is_one_of(word, TAKES_VALUE) && words[1]) {
            value = *++words;
        } else if (text_is_one_of(word, "-[oxILl].+")) {
            value = word + 2;
            word = keep(command, g_strndup(word, 2));
        }
        if (value && g_str_equal(word, "-x")) {
            language = g_str_equal(value, "none") ? NULL : value;
        } else if (!command->for_simulator || !text_is_one_of(word, HIDES_CODE)) {
            Argument argument =
                word[0] == '-' && word[1]
                    ? read_option(command, word, value)
                    : read_input(command, word, language ? language : language_of(word, is_for_c));
            g_array_append_val(command->arguments, argument);
        }
    }
}

#define FOR_EACH_ARGUMENT(argument, command)                                                                 \
    for (const Argument *argument = (const Argument *)(command)->arguments->data;                            \
         argument < (const Argument *)(command)->arguments->data + (command)->arguments->len; argument++)

static void add_argument(Words *argv, const Argument *argument)
{
    if (argument->role == WORD_SOURCE)
        words_add(argv, "-x", argument->language, NULL);
    if (argument->option)
        words_add(argv, argument->option, NULL);
    words_add(argv, argument->value, NULL);
}

// The flags that decide what a source means, as nvcc takes them.
static void record_source(const HostCommand *command, const Argument *source, bool failed)
{
    if (g_getenv(STAND_IN_NESTED) || !command->makes_object)
        return;
    g_autoptr(Words) flags = words_new();
    FOR_EACH_ARGUMENT(argument, command)
    {
        const char *option = argument->role == WORD_OPTION ? argument->option : "";
        if (text_is_one_of(option, "-[IDU].*|-isystem|-include|-std=c\\+\\+\\d\\d"))
            add_argument(flags, argument);
        else if (text_is_one_of(option, "-std=.*|-fopenmp|-fpermissive|-m(?!llvm).*"))
            words_add(flags, "-Xcompiler", option, NULL);
    }
    stand_in_record_source(command->stand_in, source->value, flags, failed);
}

// The whole command, or else one source of a command that also links, into `object`.
static int compile(const HostCommand *command, const Argument *only, const char *object)
{
    g_autoptr(Words) argv = words_new();
    words_add(argv, command->stand_in->compiler, NULL);
    FOR_EACH_ARGUMENT(argument, command)
    if (only ? argument == only || argument->role == WORD_OPTION : argument->role != WORD_LINKED)
        add_argument(argv, argument);
    if (only)
        words_add(argv, "-c", "-o", object, NULL);
    toolchain_add_own_headers(argv);
    if (command->for_simulator) {
        words_add(argv, "-O0", "-g", "-U_FORTIFY_SOURCE", NULL);
        words_extend(argv, words_list(command->stand_in->instrumentation));
    }
    int status = stand_in_run(argv, NULL, NULL);
    FOR_EACH_ARGUMENT(argument, command)
    if (only ? argument == only : argument->role == WORD_SOURCE)
        record_source(command, argument, status != 0);
    return status;
}

// A project's own library may have a name such as libcuda_helpers.
static bool simulator_replaces(const HostCommand *command, const Argument *argument)
{
    if (!command->for_simulator)
        return false;
    if (!argument->option) {
        g_autofree char *name = text_match("^/(?:.*/)?lib([^/.]+)\\.(a|so[.\\d]*)$", argument->value, 1);
        return name && flags_is_toolkit_library(name) &&
               !g_str_has_prefix(argument->value, command->stand_in->project);
    }
    if (!g_str_equal(argument->option, "-l"))
        return g_str_has_prefix(argument->option, "-fopenmp");
    for (const char *const *folder = words_list(command->own_folders); *folder; folder++) {
        g_autofree char *archive = g_strdup_printf("%s/lib%s.a", *folder, argument->value);
        g_autofree char *shared = g_strdup_printf("%s/lib%s.so", *folder, argument->value);
        if (g_file_test(archive, G_FILE_TEST_EXISTS) || g_file_test(shared, G_FILE_TEST_EXISTS))
            return false;
    }
    return flags_is_toolkit_library(argument->value);
}

static void keep_fat_binaries(const char *archive, Words *argv)
{
    g_auto(ElfFile) file = elf_file_open(archive);
    size_t count = 0;
    const Elf_Arsym *symbols = file.elf ? elf_getarsym(file.elf, &count) : NULL;
    for (size_t i = 0; symbols && i < count; i++)
        if (symbols[i].as_name && g_str_has_prefix(symbols[i].as_name, "__fatbinwrap_"))
            words_printf(argv, "-Wl,--undefined=%s", symbols[i].as_name);
}

// nvcc's device linker takes an archive's member for its device functions alone. The host's linker does not.
static void keep_device_code(const HostCommand *command, const Argument *argument, Words *argv)
{
    if (!argument->option && g_str_has_suffix(argument->value, ".a"))
        keep_fat_binaries(argument->value, argv);
    for (const char *const *folder = words_list(command->own_folders);
         *folder && g_strcmp0(argument->option, "-l") == 0; folder++) {
        g_autofree char *archive = g_strdup_printf("%s/lib%s.a", *folder, argument->value);
        keep_fat_binaries(archive, argv);
    }
}

// Its sources are compiled first, since a link with -fsanitize=thread would add the real ThreadSanitizer.
static int add_inputs(const HostCommand *command, const char *folder, Words *argv)
{
    int objects = 0;
    FOR_EACH_ARGUMENT(argument, command)
    {
        if (argument->role != WORD_SOURCE) {
            if (simulator_replaces(command, argument))
                continue;
            if (command->for_simulator)
                keep_device_code(command, argument, argv);
            add_argument(argv, argument);
            continue;
        }
        g_autofree char *name = g_path_get_basename(argument->value);
        g_autofree char *object = g_strdup_printf("%s/%d-%s.o", folder, objects++, name);
        int status = compile(command, argument, object);
        if (status != 0)
            return status;
        words_add(argv, object, NULL);
    }
    return 0;
}

// With `strictly`, a shared library too must have all that it calls, so that the log names what needs a stub.
static int try_link(const Words *given, bool strictly, char **trace, char **log)
{
    g_autoptr(Words) argv = words_new();
    words_extend(argv, words_list(given));
    words_add(argv, "-Wl,-t,-t", strictly ? "-Wl,-z,defs" : NULL, NULL);
    g_clear_pointer(trace, g_free);
    g_clear_pointer(log, g_free);
    return stand_in_run(argv, trace, log);
}

static int link_for_simulator(const HostCommand *command, const char *folder, Words *argv, Words *unchecked)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *trace = NULL, *log = NULL;
    if (!command->shared)
        words_extend(argv, words_list(command->stand_in->objects));
    if (!link_add_simulator(argv, &error)) {
        fprintf(stderr, "warpbook: %s\n", error->message);
        return EXIT_FAILURE;
    }
    words_add(argv, "-pthread", NULL);
    g_setenv("LC_ALL", "C", TRUE);
    int status = try_link(argv, command->shared, &trace, &log);
    g_autofree char *stubs = status != 0 ? stubs_for(log) : NULL;
    g_autofree char *path = g_build_filename(folder, "stubs.cpp", NULL);
    g_autofree char *object = g_build_filename(folder, "stubs.o", NULL);
    g_autoptr(Words) compiler = words_new();
    words_add(compiler, command->stand_in->compiler, "-c", "-fPIC", path, "-o", object, NULL);
    if (stubs && g_file_set_contents(path, stubs, -1, NULL) && stand_in_run(compiler, NULL, NULL) == 0)
        g_ptr_array_insert(argv, 1, g_strdup(object));
    if (stubs || (status != 0 && command->shared))
        status = try_link(argv, false, &trace, &log);
    fputs(log, stderr);
    g_autoptr(Words) ours = words_new();
    words_add(ours, object, NULL);
    words_extend(ours, words_list(command->stand_in->objects));
    audit_link(trace, command->stand_in->system, ours, unchecked);
    return status;
}

static int link_in(const HostCommand *command, const char *folder)
{
    g_autoptr(Words) argv = words_new(), unchecked = words_new();
    words_add(argv, command->stand_in->compiler, NULL);
    // An RPATH comes before LD_LIBRARY_PATH, which may name the original folder.
    for (const char *const *own = words_list(command->own_folders); *own; own++)
        words_add(argv, "-Xlinker", "-rpath", "-Xlinker", *own, "-Wl,--disable-new-dtags", NULL);
    int status = add_inputs(command, folder, argv);
    if (status != 0)
        return status;
    // The result of -r is an object, for a later link.
    bool is_final = !g_strv_contains(words_list(argv), "-r");
    status = command->for_simulator && is_final ? link_for_simulator(command, folder, argv, unchecked)
                                                : stand_in_run(argv, NULL, NULL);
    g_autofree char *hash = hash_file(command->output);
    stand_in_record(command->stand_in,
                    json_pack("{so ss* sb so sb}", "linked", json_text(absolute(command, command->output)),
                              "hash", hash, "shared", command->shared, "unchecked",
                              json_texts(words_list(unchecked)), "failed", status != 0));
    return status;
}

int stand_in_for_host(const StandIn *stand_in, bool is_for_c, const char *const *arguments)
{
    g_autoptr(GArray) read = g_array_new(FALSE, FALSE, sizeof(Argument));
    g_autoptr(Words) texts = words_new(), own_folders = words_new();
    HostCommand command = {stand_in,      stand_in->purpose != UNIT_FOR_GPU,
                           read,          texts,
                           own_folders,   "a.out",
                           .links = true, .makes_object = true};
    read_arguments(&command, is_for_c, arguments);
    if (!command.links)
        return compile(&command, NULL, NULL);
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("link-XXXXXX", &error);
    if (!folder) {
        fprintf(stderr, "warpbook: %s\n", error->message);
        return EXIT_FAILURE;
    }
    int status = link_in(&command, folder);
    remove_tree(folder);
    return status;
}
