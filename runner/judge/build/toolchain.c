#include "judge/build/toolchain.h"

#include "book/paths.h"
#include "judge/build/dry_run.h"

static char *executable_in(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return *folder ? g_find_program_in_path(path) : NULL;
}

static char *variable(const json_t *dry_run, const char *name)
{
    const char *escaped = json_text_at(json_object_get(dry_run, "environment"), name);
    return g_strcompress(escaped ? escaped : "");
}

static char *find_tool(const json_t *dry_run, const char *name)
{
    if (!*name || strchr(name, '/'))
        return g_find_program_in_path(name);
    g_autofree char *path = variable(dry_run, "PATH");
    g_auto(GStrv) folders = g_strsplit(*path || !g_getenv("PATH") ? path : g_getenv("PATH"), ":", -1);
    char *found = NULL;
    for (char **folder = folders; *folder && !found; folder++)
        found = executable_in(*folder, name);
    return found;
}

// The last step of a whole build is the link.
static char *find_compiler(const json_t *dry_run)
{
    const json_t *steps = json_object_get(dry_run, "steps");
    g_autoptr(Words) link = dry_run_step(json_array_get(steps, json_array_size(steps) - 1), "", NULL);
    g_autofree char *path = find_tool(dry_run, words_list(link)[0]);
    if (!path)
        return NULL;
    // Only the folder is resolved, because a compiler's behaviour depends on the name that it is called by.
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *real_folder = realpath(folder, NULL);
    return real_folder ? g_build_filename(real_folder, strrchr(path, '/'), NULL) : NULL;
}

static char *stamp_tools(const json_t *dry_run)
{
    g_autoptr(Words) stamps = words_new();
    char *tools[] = {find_tool(dry_run, "ptxas"), find_tool(dry_run, "cudafe++"), find_compiler(dry_run)};
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) {
        g_autofree char *tool = tools[i];
        g_autofree char *stamp = tool ? file_stamp(tool) : NULL;
        words_add(stamps, tool, stamp, NULL);
    }
    return hash_words(stamps);
}

static void add_host_compiler(Words *flags, const char *host_compiler)
{
    if (host_compiler)
        words_add(flags, "-ccbin", host_compiler, NULL);
}

// {"dry_run": of a whole build, "compiler": its verbose output, "host_compiler": as given, or absent}
json_t *toolchain_survey(Job *job, const char *nvcc, const char *host_compiler, GError **error)
{
    g_autoptr(Words) flags = words_new();
    add_host_compiler(flags, host_compiler);
    json_auto_t *dry_run = dry_run_ask(job, nvcc, words_list(flags), "cu", error);
    const char *folder = dry_run ? job_folder(job, error) : NULL;
    if (!folder)
        return NULL;
    g_autofree char *compiler = find_compiler(dry_run);
    if (!compiler) {
        judge_fail(error, JUDGE_SETUP,
                   "%s has no host compiler for C++. Install g++, or name one in NVCC_CCBIN.", nvcc);
        return NULL;
    }
    g_auto(Finished) finished = {0};
    if (!toolchain_ask(job, (const char *[]){compiler, "-E", "-v", "-x", "c++", "/dev/null", NULL}, folder,
                       &finished, error))
        return NULL;
    return json_pack("{sO so ss*}", "dry_run", dry_run, "compiler",
                     json_text(finished.streams[STREAM_ERROR]->str), "host_compiler", host_compiler);
}

static char *hash_variables(const char *nvcc, const char *const *names)
{
    g_autoptr(Words) key = words_new();
    g_autofree char *stamp = file_stamp(nvcc);
    words_add(key, warpbook_version, nvcc, stamp, NULL);
    for (; *names; names++)
        words_printf(key, "%s=%s", *names, g_getenv(*names) ? g_getenv(*names) : "");
    return hash_words(key);
}

char *toolchain_environment_hash(const char *nvcc)
{
    return hash_variables(nvcc,
                          (const char *[]){"PATH", "LD_LIBRARY_PATH", "NVCC_CCBIN", "NVCC_PREPEND_FLAGS",
                                           "NVCC_APPEND_FLAGS", "CPATH", "CPLUS_INCLUDE_PATH", NULL});
}

// Adds the folders named by flags such as "-I/a" "-isystem" "/b".
static void add_folders(Words *folders, const json_t *dry_run, const char *name)
{
    g_autofree char *flags = variable(dry_run, name);
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(flags, NULL, &words, NULL))
        return;
    for (char **word = words; *word; word++)
        if (strchr(*word, '/') && !g_str_has_suffix(*word, "/stubs"))
            words_add(folders, strchr(*word, '/'), NULL);
}

// Tools spell a header's path as given, tidied or resolved.
static void add_prefix(Words *prefixes, const char *folder)
{
    char *spellings[] = {g_strdup(folder), g_canonicalize_filename(folder, NULL), realpath(folder, NULL)};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autofree char *spelling = spellings[i];
        g_autofree char *prefix = spelling ? g_strconcat(spelling, "/", NULL) : NULL;
        if (prefix && !g_strv_contains(words_list(prefixes), prefix))
            words_add(prefixes, prefix, NULL);
    }
}

static void add_system_headers(Toolchain *toolchain, const char *compiler_log)
{
    g_autofree char *list = text_match("^#include <...> search starts here:\n((?: .*\n)*)", compiler_log, 1);
    g_auto(GStrv) lines = g_strsplit(list ? list : "", "\n", -1);
    // Folders that the user's environment adds hold the user's own code.
    g_autofree char *own =
        g_strdup_printf(":%s:%s:", g_getenv("CPATH") ? g_getenv("CPATH") : "",
                        g_getenv("CPLUS_INCLUDE_PATH") ? g_getenv("CPLUS_INCLUDE_PATH") : "");
    for (char **line = lines; *line; line++) {
        g_autofree char *entry = g_strconcat(":", g_strstrip(*line), ":", NULL);
        if (**line && !strstr(own, entry))
            add_prefix(toolchain->headers, *line);
    }
}

static void add_root(Words *roots, const char *program)
{
    g_autofree char *folder = g_path_get_dirname(program);
    g_autofree char *root = g_canonicalize_filename("..", folder);
    // A tool in ~/bin must not open the home folder to a confined child.
    bool too_wide = g_str_equal(root, "/") || g_str_equal(root, g_get_home_dir());
    words_add(roots, too_wide ? folder : root, NULL);
}

static void read_versions(Toolchain *toolchain, const json_t *dry_run, const char *compiler_log)
{
    g_autofree char *steps = json_dumps(json_object_get(dry_run, "steps"), JSON_COMPACT);
    g_autofree char *major = text_match("__CUDACC_VER_MAJOR__=(\\d+)", steps, 1);
    g_autofree char *minor = text_match("__CUDACC_VER_MINOR__=(\\d+)", steps, 1);
    g_autofree char *build = text_match("__CUDACC_VER_BUILD__=(\\d+)", steps, 1);
    toolchain->version = g_strjoin(".", major ? major : "unknown", minor, build, NULL);
    if (major && minor)
        toolchain->cuda_version = (int)(strtol(major, NULL, 10) * 1000 + strtol(minor, NULL, 10) * 10);
    g_autofree char *number = text_match("(gcc|clang) version ([\\d.]+)", compiler_log, 2);
    toolchain->compiler_version =
        g_strjoin(" ", strstr(compiler_log, "clang version") ? "clang++" : "g++", number, NULL);
    toolchain->description = g_strdup_printf("nvcc %s, %s", toolchain->version, toolchain->compiler_version);
}

static char *own_headers(void)
{
    return g_build_filename(paths_share(), "include", NULL);
}

void toolchain_add_own_headers(Words *flags)
{
    g_autofree char *folder = own_headers();
    words_add(flags, "-idirafter", folder, NULL);
}

static bool describe(Toolchain *toolchain, const json_t *survey, GError **error)
{
    const json_t *dry_run = json_object_get(survey, "dry_run");
    read_versions(toolchain, dry_run, json_text_at(survey, "compiler"));
    toolchain->compiler = find_compiler(dry_run);
    toolchain->ptxas = find_tool(dry_run, "ptxas");
    const char *named = g_getenv("COMPUTE_SANITIZER");
    g_autofree char *sanitizer = find_tool(dry_run, named ? named : "compute-sanitizer");
    toolchain->sanitizer = sanitizer ? g_canonicalize_filename(sanitizer, NULL) : NULL;
    if (toolchain->cuda_version < OLDEST_NVCC)
        return judge_fail(error, JUDGE_SETUP, "%s is version %s, and Warpbook needs 12.0 or newer.",
                          toolchain->nvcc, toolchain->version);
    if (!toolchain->ptxas || !toolchain->compiler)
        return judge_fail(error, JUDGE_SETUP, "the toolkit of %s has no ptxas. Install it again.",
                          toolchain->nvcc);

    add_folders(toolchain->includes, dry_run, "INCLUDES");
    add_folders(toolchain->includes, dry_run, "SYSTEM_INCLUDES");
    add_folders(toolchain->libraries, dry_run, "LIBRARIES");
    g_autofree char *here = g_path_get_dirname(toolchain->ptxas);
    words_printf(toolchain->libraries, "%s/../lib", here); // where the Python wheels keep them
    for (const char *const *folder = words_list(toolchain->includes); *folder; folder++)
        add_prefix(toolchain->headers, *folder);
    add_system_headers(toolchain, json_text_at(survey, "compiler"));
    g_autofree char *ours = own_headers();
    add_prefix(toolchain->headers, ours);

    g_autofree char *home = variable(dry_run, "_HERE_");
    g_autofree char *real_nvcc = g_build_filename(home, "nvcc", NULL);
    add_root(toolchain->roots, *home ? real_nvcc : toolchain->ptxas);
    add_root(toolchain->roots, toolchain->compiler);
    words_add(toolchain->roots, ours, NULL);
    dry_run_environment(dry_run, toolchain->environment);

    g_autofree char *flags =
        hash_variables(toolchain->nvcc, (const char *[]){"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CPATH",
                                                         "CPLUS_INCLUDE_PATH", NULL});
    g_autofree char *stamp = stamp_tools(dry_run);
    toolchain->fingerprint = g_strjoin(" ", toolchain->description, stamp, flags, NULL);
    return true;
}

Toolchain *toolchain_new(const char *nvcc, const json_t *survey, GError **error)
{
    g_autoptr(Toolchain) toolchain = g_new(Toolchain, 1);
    *toolchain = (Toolchain){.nvcc = g_strdup(nvcc),
                             .nvcc_flags = words_new(),
                             .includes = words_new(),
                             .libraries = words_new(),
                             .headers = words_new(),
                             .roots = words_new(),
                             .environment = words_new()};
    add_host_compiler(toolchain->nvcc_flags, json_text_at(survey, "host_compiler"));
    return describe(toolchain, survey, error) ? g_steal_pointer(&toolchain) : NULL;
}

void toolchain_free(Toolchain *toolchain)
{
    if (!toolchain)
        return;
    char *texts[] = {
        toolchain->nvcc,        toolchain->version, toolchain->compiler,  toolchain->compiler_version,
        toolchain->description, toolchain->ptxas,   toolchain->sanitizer, toolchain->fingerprint,
        toolchain->found_by,    toolchain->rejected};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    Words *lists[] = {toolchain->includes, toolchain->libraries,   toolchain->headers,
                      toolchain->roots,    toolchain->environment, toolchain->nvcc_flags};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_free(toolchain);
}

bool toolchain_owns(const Toolchain *toolchain, const char *header)
{
    for (const char *const *prefix = words_list(toolchain->headers); *prefix; prefix++)
        if (g_str_has_prefix(header, *prefix))
            return true;
    return false;
}

Words *toolchain_instrumentation(const Toolchain *toolchain)
{
    Words *flags = words_new();
    words_add(flags, "-fsanitize=thread", NULL);
    g_autofree char *major = text_match("^g\\+\\+ (\\d+)", toolchain->compiler_version, 1);
    if (major && strtol(major, NULL, 10) >= 11)
        words_add(flags, "--param=tsan-distinguish-volatile=1", "-Wno-tsan", NULL);
    // By default clang leaves out a read that a write to the same address follows.
    if (g_str_has_prefix(toolchain->compiler_version, "clang"))
        words_add(flags, "-mllvm", "-tsan-distinguish-volatile=1", "-mllvm",
                  "-tsan-instrument-read-before-write=1", NULL);
    return flags;
}
