#include "judge/build/toolchain.h"

#include "book/paths.h"
#include "judge/build/recipe.h"

#include <sys/statvfs.h>

enum { LOG_BYTES = 4 << 20 };

static char *executable_in(const char *root, const char *relative)
{
    g_autofree char *path = root && *root ? g_build_filename(root, relative, NULL) : NULL;
    return path ? g_find_program_in_path(path) : NULL;
}

static bool locate_nvcc(Toolchain *toolchain, GError **error)
{
    const char *named = g_getenv("NVCC");
    g_autofree char *path = NULL;
    if (named && *named) {
        toolchain->found_by = "NVCC";
        if (!(path = g_find_program_in_path(named)))
            return judge_fail(error, JUDGE_SETUP,
                              "NVCC is set to '%s', which is not a program. Correct it or unset it.", named);
    } else if ((path = g_find_program_in_path("nvcc"))) {
        toolchain->found_by = "PATH";
    } else if ((path = executable_in(g_getenv("CUDA_HOME"), "bin/nvcc"))) {
        toolchain->found_by = "CUDA_HOME";
    } else if ((path = executable_in("/usr/local/cuda", "bin/nvcc"))) {
        toolchain->found_by = "the usual place";
    } else if ((path = executable_in(paths_toolkit(), "bin/nvcc"))) {
        toolchain->found_by = "our cache";
    } else {
        return judge_fail(
            error, JUDGE_SETUP,
            "nvcc was not found by NVCC, PATH or CUDA_HOME, nor in /usr/local/cuda or %s. Install the "
            "CUDA toolkit (no GPU is needed), load your cluster's CUDA module, or run `make setup` in "
            "Warpbook's source folder, which fetches one without root.",
            paths_toolkit());
    }
    // nvcc looks for its profile beside the name it was called by, so a bare link to it does not work.
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *profile = g_build_filename(folder, "nvcc.profile", NULL);
    bool follow = real && g_str_has_suffix(real, "/nvcc") && !g_file_test(profile, G_FILE_TEST_EXISTS);
    toolchain->nvcc = g_canonicalize_filename(follow ? real : path, NULL);
    return true;
}

bool toolchain_ask(Job *job, const char *const *argv, const char *folder, Finished *finished, GError **error)
{
    Judge unconfined = {.janitor = job->judge->janitor};
    Job trusted = {.judge = &unconfined, .cancellable = job->cancellable};
    g_autofree char *temporary = g_strconcat("TMPDIR=", folder, NULL);
    Process process = {
        .argv = argv,
        .environment = (const char *[]){"LC_ALL=C", temporary, NULL},
        .cpu_seconds = 30,
        .wall_seconds = 300,
        .output_bytes = LOG_BYTES,
    };
    return process_run(&trusted, &process, finished, error);
}

static char *variable(const json_t *recipe, const char *name)
{
    const char *escaped = json_text_at(json_object_get(recipe, "environment"), name);
    return g_strcompress(escaped ? escaped : "");
}

static char *find_tool(const json_t *recipe, const char *name)
{
    if (!*name || strchr(name, '/'))
        return g_find_program_in_path(name);
    g_autofree char *path = variable(recipe, "PATH");
    g_auto(GStrv) folders = g_strsplit(*path || !g_getenv("PATH") ? path : g_getenv("PATH"), ":", -1);
    char *found = NULL;
    for (char **folder = folders; *folder && !found; folder++)
        found = executable_in(*folder, name);
    return found;
}

// The last step of a whole build is the link.
static char *find_compiler(const json_t *recipe)
{
    const json_t *steps = json_object_get(recipe, "steps");
    g_autoptr(Words) link = recipe_step(json_array_get(steps, json_array_size(steps) - 1), "", NULL);
    return find_tool(recipe, words_list(link)[0]);
}

static char *stamp_tools(const json_t *recipe)
{
    g_autoptr(Words) stamps = words_new();
    char *tools[] = {find_tool(recipe, "ptxas"), find_tool(recipe, "cudafe++"), find_compiler(recipe)};
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) {
        g_autofree char *tool = tools[i];
        g_autofree char *stamp = tool ? file_stamp(tool) : NULL;
        words_add(stamps, tool, stamp, NULL);
    }
    return hash_words(stamps);
}

// {"recipe": of a whole build, "compiler": what it says of itself, "stamp": of the tools}
static json_t *survey(Job *job, const char *nvcc, GError **error)
{
    json_auto_t *recipe = recipe_ask(job, nvcc, NULL, "cu", error);
    const char *folder = recipe ? job_folder(job, error) : NULL;
    if (!folder)
        return NULL;
    g_autofree char *compiler = find_compiler(recipe);
    if (!compiler) {
        judge_fail(error, JUDGE_SETUP, "%s has no host C++ compiler. Install g++, or name one in NVCC_CCBIN.",
                   nvcc);
        return NULL;
    }
    g_auto(Finished) finished = {0};
    if (!toolchain_ask(job, (const char *[]){compiler, "-E", "-v", "-x", "c++", "/dev/null", NULL}, folder,
                       &finished, error))
        return NULL;
    g_autofree char *stamp = stamp_tools(recipe);
    return json_pack("{sO so ss}", "recipe", recipe, "compiler",
                     json_text(finished.streams[STREAM_ERROR]->str), "stamp", stamp);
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

// Adds the folders named by flags such as "-I/a" "-isystem" "/b".
static void add_folders(Words *folders, const json_t *recipe, const char *name)
{
    g_autofree char *flags = variable(recipe, name);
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

static void add_system_headers(Toolchain *toolchain, const char *said)
{
    g_autofree char *list = text_match("^#include <...> search starts here:\n((?: .*\n)*)", said, 1);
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

static void read_versions(Toolchain *toolchain, const json_t *recipe, const char *said)
{
    g_autofree char *steps = json_dumps(json_object_get(recipe, "steps"), JSON_COMPACT);
    g_autofree char *major = text_match("__CUDACC_VER_MAJOR__=(\\d+)", steps, 1);
    g_autofree char *minor = text_match("__CUDACC_VER_MINOR__=(\\d+)", steps, 1);
    g_autofree char *build = text_match("__CUDACC_VER_BUILD__=(\\d+)", steps, 1);
    toolchain->version = g_strjoin(".", major ? major : "unknown", minor, build, NULL);
    if (major && minor)
        toolchain->cuda_version = (int)(strtol(major, NULL, 10) * 1000 + strtol(minor, NULL, 10) * 10);
    g_autofree char *number = text_match("(gcc|clang) version ([\\d.]+)", said, 2);
    toolchain->compiler_version =
        g_strjoin(" ", strstr(said, "clang version") ? "clang++" : "g++", number, NULL);
    toolchain->description = g_strdup_printf("nvcc %s, %s", toolchain->version, toolchain->compiler_version);
}

static bool describe(Toolchain *toolchain, const json_t *surveyed, GError **error)
{
    const json_t *recipe = json_object_get(surveyed, "recipe");
    read_versions(toolchain, recipe, json_text_at(surveyed, "compiler"));
    toolchain->compiler = find_compiler(recipe);
    toolchain->ptxas = find_tool(recipe, "ptxas");
    const char *named = g_getenv("COMPUTE_SANITIZER");
    g_autofree char *sanitizer = find_tool(recipe, named ? named : "compute-sanitizer");
    toolchain->sanitizer = sanitizer ? g_canonicalize_filename(sanitizer, NULL) : NULL;
    if (toolchain->cuda_version < OLDEST_NVCC)
        return judge_fail(error, JUDGE_SETUP,
                          "%s is version %s, and Warpbook needs 12.0 or newer. Name a newer one in NVCC.",
                          toolchain->nvcc, toolchain->version);
    if (!toolchain->ptxas || !toolchain->compiler)
        return judge_fail(error, JUDGE_SETUP, "the toolkit of %s has no ptxas. Install it again.",
                          toolchain->nvcc);

    add_folders(toolchain->includes, recipe, "INCLUDES");
    add_folders(toolchain->includes, recipe, "SYSTEM_INCLUDES");
    add_folders(toolchain->libraries, recipe, "LIBRARIES");
    g_autofree char *here = g_path_get_dirname(toolchain->ptxas);
    words_printf(toolchain->libraries, "%s/../lib", here); // where the Python wheels keep them
    for (const char *const *folder = words_list(toolchain->includes); *folder; folder++)
        add_prefix(toolchain->headers, *folder);
    add_system_headers(toolchain, json_text_at(surveyed, "compiler"));

    g_autofree char *home = variable(recipe, "_HERE_");
    g_autofree char *real_nvcc = g_build_filename(home, "nvcc", NULL);
    add_root(toolchain->roots, *home ? real_nvcc : toolchain->ptxas);
    add_root(toolchain->roots, toolchain->compiler);
    recipe_environment(recipe, toolchain->environment);

    g_autofree char *flags =
        hash_variables(toolchain->nvcc, (const char *[]){"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CPATH",
                                                         "CPLUS_INCLUDE_PATH", NULL});
    toolchain->fingerprint =
        g_strjoin(" ", toolchain->description, json_text_at(surveyed, "stamp"), flags, NULL);
    return true;
}

static json_t *remembered_survey(Job *job, const Toolchain *toolchain, GError **error)
{
    json_t *surveyed = cache_get_json(job->judge->cache, toolchain->surroundings);
    g_autofree char *stamp = surveyed ? stamp_tools(json_object_get(surveyed, "recipe")) : NULL;
    if (stamp && g_str_equal(stamp, json_text_at(surveyed, "stamp")))
        return surveyed;
    json_decref(surveyed);
    if ((surveyed = survey(job, toolchain->nvcc, error)))
        cache_put_json(job->judge->cache, toolchain->surroundings, surveyed, NULL);
    return surveyed;
}

Toolchain *toolchain_find(Job *job, GError **error)
{
    Toolchain *toolchain = g_new(Toolchain, 1);
    *toolchain = (Toolchain){.includes = words_new(),
                             .libraries = words_new(),
                             .headers = words_new(),
                             .roots = words_new(),
                             .environment = words_new()};
    if (locate_nvcc(toolchain, error)) {
        toolchain->surroundings = hash_variables(
            toolchain->nvcc, (const char *[]){"PATH", "LD_LIBRARY_PATH", "NVCC_CCBIN", "NVCC_PREPEND_FLAGS",
                                              "NVCC_APPEND_FLAGS", "CPATH", "CPLUS_INCLUDE_PATH", NULL});
        json_auto_t *surveyed = remembered_survey(job, toolchain, error);
        if (surveyed && describe(toolchain, surveyed, error))
            return toolchain;
    }
    toolchain_free(toolchain);
    return NULL;
}

void toolchain_free(Toolchain *toolchain)
{
    if (!toolchain)
        return;
    char *texts[] = {
        toolchain->nvcc,        toolchain->version, toolchain->compiler,  toolchain->compiler_version,
        toolchain->description, toolchain->ptxas,   toolchain->sanitizer, toolchain->fingerprint,
        toolchain->surroundings};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    Words *lists[] = {toolchain->includes, toolchain->libraries, toolchain->headers, toolchain->roots,
                      toolchain->environment};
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
    return flags;
}

// A compiler that fills the disk removes its output, and may name another error; so little room counts as
// none.
static bool disk_is_full(const char *folder, const char *log)
{
    enum { BUILD_BYTES = 32 << 20 };
    struct statvfs disk;
    return strstr(log, "Disk quota exceeded") || strstr(log, "No space left on device") ||
           (statvfs(folder, &disk) == 0 && disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < BUILD_BYTES);
}

// As by a shutdown, a batch system, or the kernel when memory is short. Our own limits end it in other ways.
static bool was_stopped_from_outside(const Finished *finished)
{
    int code = finished->code;
    if (finished->ending == ENDED_SIGNAL)
        return code == SIGTERM || code == SIGKILL || code == SIGINT || code == SIGHUP;
    return finished->ending == ENDED_EXIT &&
           g_regex_match_simple("\\A\\s*(Compilation terminated\\.\\s*\\z|"
                                "\\S+ fatal error: (Terminated|Killed|Interrupt|Hangup) signal)",
                                finished->streams[STREAM_ERROR]->str, G_REGEX_RAW, 0);
}

static bool check_failure(const Toolchain *toolchain, const BuildStep *step, const Finished *finished,
                          GError **error)
{
    const char *log = finished->streams[STREAM_ERROR]->str;
    g_autofree char *refusal =
        text_match("host_config\\.h:\\d+.*#error -- (unsupported [^!]*![^!]*)", log, 1);
    if (refusal)
        return judge_fail(error, JUDGE_SETUP,
                          "nvcc %s does not work with %s (%s). Install an older g++ and name it, as in "
                          "NVCC_PREPEND_FLAGS='-ccbin g++-12', or use a newer toolkit.",
                          toolchain->version, toolchain->compiler_version, refusal);
    if (disk_is_full(step->folder, log))
        return judge_fail(error, JUDGE_TROUBLE,
                          "the disk that holds %s is full; free some room, or set TMPDIR", step->folder);
    if (was_stopped_from_outside(finished))
        return judge_fail(error, JUDGE_TROUBLE,
                          "%s was stopped by a signal; the machine may be short of memory", step->argv[0]);
    if (finished->ending == ENDED_WALL_LIMIT)
        return judge_fail(error, JUDGE_TROUBLE,
                          "%s stood still until its time ran out; the machine may be overloaded",
                          step->argv[0]);
    return true;
}

bool toolchain_run(Job *job, const BuildStep *step, Finished *finished, GError **error)
{
    const Toolchain *toolchain = job->judge->toolchain;
    g_autoptr(Words) environment = words_new();
    words_extend(environment, step->environment ? step->environment : words_list(toolchain->environment));
    words_printf(environment, "TMPDIR=%s", step->folder);
    words_add(environment, "LC_ALL=C", NULL);
    g_autoptr(Words) reads = words_new();
    words_extend(reads, words_list(toolchain->roots));
    words_extend(reads, step->reads);

    // A user's own program may be far larger than any exercise.
    gint64 seconds = MAX(step->in_users_directory ? 600 : 60, job->judge->options.limits.seconds);
    Process process = {
        .argv = step->argv,
        .environment = words_list(environment),
        .directory = step->in_users_directory ? NULL : step->folder,
        .access = {.reads = words_list(reads),
                   .writes = (const char *[]){step->folder, NULL},
                   .spawns = TRUE},
        .cpu_seconds = seconds,
        .wall_seconds = 10 * seconds,
        .memory_mb = step->in_users_directory ? 8192 : 1536,
        .output_bytes = LOG_BYTES,
    };
    return process_run(job, &process, finished, error) &&
           (finished_well(finished) || check_failure(toolchain, step, finished, error));
}
