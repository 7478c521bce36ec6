#include "judge/build/flags.h"

#define RELOCATABLE "-rdc=true"

bool flags_are_relocatable(const Flags *flags)
{
    return g_strv_contains(words_list(flags->simulator), RELOCATABLE);
}

Architecture flags_architecture(const Flags *flags, int number)
{
    return (Architecture){number, number == flags->specific_architecture};
}

// option = NAME | NAME "=" VALUE | NAME " " VALUE | LETTER VALUE.
int flags_split_option(const char *const *words, char **name, const char **value)
{
    static const char takes_value[] =
        "-[oOlLDUI]|-arch|--gpu-architecture|-code|--gpu-code|-gencode|--generate-code|-rdc|"
        "--relocatable-device-code|--output-file|--optimize|-dopt|--dopt|--library|--library-path|-Xlinker|"
        "--linker-options|-Xcompiler|--compiler-options|-Xptxas|--ptxas-options|-?-default-stream|-?-cudart|"
        "--define-macro|-?-compress-mode|-Xfatbin|-Xcicc|-Xcudafe|-Ofc|--Ofast-compile|-t|--threads|"
        "--include-path|-isystem|--system-include|-include|--pre-include|-?-x|-ccbin|--compiler-bindir|-M[FT]"
        "|"
        "--dependency-(output|target-name)|-odir|--output-directory|-?-keep-dir|-?-std|-?-maxrregcount|-"
        "Xnvlink|"
        "--nvlink-options|-?-Werror";
    const char *word = words[0];
    size_t length = strcspn(word, "=");
    *name = g_strndup(word, length);
    if (text_is_one_of(*name, takes_value)) {
        bool apart = !word[length] && words[1] && !(g_str_has_suffix(word, "-Werror") && *words[1] == '-');
        *value = apart ? words[1] : word[length] ? word + length + 1 : "";
        return 1 + apart;
    }
    *value = "";
    if (text_is_one_of(word, "-[OlLDUI].+") && !text_is_one_of(word, "-lineinfo|-link|-lib|-lto|-ltoir")) {
        (*name)[2] = '\0';
        *value = word + 2;
    }
    return 1;
}

bool flags_is_toolkit_library(const char *name)
{
    return text_is_one_of(name, "(" TOOLKIT_LIBRARIES "|cuda|culibos|nv|mpi).*|gomp");
}

static void add_library(Flags *flags, const char *library)
{
    bool toolkit = flags_is_toolkit_library(library);
    if (!text_is_one_of(library, "cudart(_static)?"))
        words_printf(toolkit ? flags->toolkit_libraries : flags->link, "-l%s", library);
}

static void add_host_options(Flags *flags, const char *options)
{
    if (strstr(options, "-fopenmp"))
        words_add(flags->toolkit_libraries, "-fopenmp", NULL);
}

// Such as "sm_90a" or "arch=compute_80,code=[sm_80,sm_90]".
static void add_architectures(Flags *flags, const char *value)
{
    for (const char *at = value; (at = strchr(at, '_')); at++) {
        char *suffix = NULL;
        int number = (int)CLAMP(strtol(at + 1, &suffix, 10), 0, G_MAXINT);
        flags->newest_architecture = MAX(flags->newest_architecture, number);
        if (*suffix == 'a' && flags->specific_architecture != HOPPER_ARCHITECTURE)
            flags->specific_architecture = number;
    }
}

static void add_twice(Words *first, Words *second, const char *const *words, int count)
{
    for (int i = 0; i < count; i++) {
        words_add(first, words[i], NULL);
        if (second)
            words_add(second, words[i], NULL);
    }
}

static void sort_option(Flags *flags, const char *name, const char *value, const char *const *words,
                        int count)
{
    if (text_is_one_of(
            name, "-o|--output-file|-c|--compile|-?-run|-?-link|-?-cudart|-?-keep|-t|--threads|-v|--verbose"))
        return;
    if (text_is_one_of(name, "-rdc|--relocatable-device-code|-dc|--device-c|-dlto")) {
        if (!g_str_equal(value, "false") && !flags_are_relocatable(flags))
            add_twice(flags->simulator, flags->native, (const char *[]){RELOCATABLE}, 1);
    } else if (text_is_one_of(name, FLAGS_OF_TARGET)) {
        add_twice(flags->target, NULL, words, count);
        add_architectures(flags, value);
    } else if (text_is_one_of(name, "-l|--library")) {
        g_auto(GStrv) libraries = g_strsplit(value, ",", -1);
        for (char **library = libraries; *library; library++)
            add_library(flags, *library);
    } else if (text_is_one_of(name, "-L|--library-path")) {
        words_printf(flags->link, "-L%s", value);
    } else if (text_is_one_of(name, "-Xlinker|--linker-options")) {
        words_printf(flags->link, "-Wl,%s", value);
    } else if (text_is_one_of(name, FLAGS_OF_OPTIMISATION)) {
        add_twice(flags->native, NULL, words, count);
    } else {
        add_twice(flags->simulator, flags->native, words, count);
    }

    if (text_is_one_of(name, "-Xcompiler|--compiler-options"))
        add_host_options(flags, value);
    else if (text_is_one_of(name, "-D|--define-macro"))
        words_printf(flags->driver, "-D%s", value);
    else if (text_is_one_of(name, "-I|--include-path"))
        words_printf(flags->driver, "-I%s", value);
    else if (text_is_one_of(name, "-?-default-stream") && g_str_equal(value, "per-thread"))
        words_add(flags->driver, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1", NULL);
}

// Paths stand alone, or after an option such as -I or --include-path=, also in a list for another tool.
static void add_paths(Flags *flags, const char *word)
{
    g_auto(GStrv) parts = g_strsplit(word, ",", -1);
    for (char **part = parts; *part; part++) {
        g_autofree char *path = text_match("^(?:-[-\\w]+[= ]?){0,2}(/.+)", *part, 1);
        if (path && g_file_test(path, G_FILE_TEST_EXISTS))
            words_add(flags->paths, path, NULL);
    }
}

void flags_sort(Flags *flags, const char *const *given)
{
    *flags = (Flags){words_new(), words_new(), words_new(),         words_new(),
                     words_new(), words_new(), .paths = words_new()};
    while (given && *given) {
        g_autofree char *name = NULL;
        const char *value = NULL;
        int count = flags_split_option(given, &name, &value);
        sort_option(flags, name, value, given, count);
        for (int i = 0; i < count && !text_is_one_of(name, "-D|--define-macro"); i++)
            add_paths(flags, given[i]);
        given += count;
    }
}

void flags_clear(Flags *flags)
{
    Words *lists[] = {flags->simulator,         flags->native, flags->driver, flags->link,
                      flags->toolkit_libraries, flags->target, flags->paths};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        if (lists[i])
            g_ptr_array_unref(lists[i]);
}
