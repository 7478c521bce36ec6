// Chooses the toolchain: the first nvcc that builds a sample, with the first host compiler that lets it.
#include "book/paths.h"
#include "judge/build/toolchain.h"

enum { NEWEST_GCC = 24, OLDEST_GCC = 9, MAX_REASON_BYTES = 300, CHOICES_BYTES = 2 << 20 };

typedef struct {
    Words *paths;
    Words *found_by; // for each path
} Candidates;

static void candidates_clear(Candidates *candidates)
{
    g_ptr_array_unref(candidates->paths);
    g_ptr_array_unref(candidates->found_by);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Candidates, candidates_clear)

static void add_candidate(Candidates *candidates, const char *found_by, const char *program)
{
    g_autofree char *path = g_find_program_in_path(program);
    g_autofree char *real = path ? realpath(path, NULL) : NULL;
    if (!real)
        return;
    for (const char *const *known = words_list(candidates->paths); *known; known++) {
        g_autofree char *known_real = realpath(*known, NULL);
        if (g_strcmp0(known_real, real) == 0)
            return;
    }
    // nvcc looks for its profile beside the name it was called by, so a bare link to it does not work.
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *profile = g_build_filename(folder, "nvcc.profile", NULL);
    bool follow = g_str_has_suffix(real, "/nvcc") && !g_file_test(profile, G_FILE_TEST_EXISTS);
    g_autofree char *nvcc = g_canonicalize_filename(follow ? real : path, NULL);
    words_add(candidates->paths, nvcc, NULL);
    words_add(candidates->found_by, found_by, NULL);
}

static void add_candidate_in(Candidates *candidates, const char *found_by, const char *folder,
                             const char *relative)
{
    g_autofree char *path = g_build_filename(folder, relative, NULL);
    if (*folder)
        add_candidate(candidates, found_by, path);
}

static const char *variable(const char *name)
{
    return g_getenv(name) ? g_getenv(name) : "";
}

static bool list_candidates(Candidates *candidates, GError **error)
{
    *candidates = (Candidates){words_new(), words_new()};
    if (*variable("NVCC")) {
        add_candidate(candidates, "NVCC", variable("NVCC"));
        return *words_list(candidates->paths) ||
               judge_fail(error, JUDGE_SETUP,
                          "NVCC is set to '%s', which is not a program. Correct it or unset it.",
                          variable("NVCC"));
    }
    g_auto(GStrv) folders = g_strsplit(variable("PATH"), ":", -1);
    for (char **folder = folders; *folder; folder++)
        add_candidate_in(candidates, "PATH", *folder, "nvcc");
    add_candidate_in(candidates, "CUDA_HOME", variable("CUDA_HOME"), "bin/nvcc");
    add_candidate_in(candidates, "the usual place", "/usr/local/cuda", "bin/nvcc");
    add_candidate_in(candidates, "our cache", paths_toolkit(), "bin/nvcc");
    return *words_list(candidates->paths) ||
           judge_fail(error, JUDGE_SETUP,
                      "nvcc was not found by NVCC, PATH or CUDA_HOME, nor in /usr/local/cuda or %s. Install "
                      "the CUDA toolkit (no GPU is needed), load your cluster's CUDA module, or run "
                      "%s/scripts/fetch-nvcc, which needs no root.",
                      paths_toolkit(), paths_share());
}

// The compilers to try when nvcc's default fails, newest first. A compiler that the user named is kept.
static Words *other_host_compilers(void)
{
    Words *names = words_new();
    g_autofree char *flags = g_strconcat(variable("NVCC_PREPEND_FLAGS"), variable("NVCC_APPEND_FLAGS"), NULL);
    if (*variable("NVCC_CCBIN") || strstr(flags, "-ccbin") || strstr(flags, "--compiler-bindir"))
        return names;
    for (int version = NEWEST_GCC; version >= OLDEST_GCC; version--) {
        g_autofree char *name = g_strdup_printf("g++-%d", version);
        g_autofree char *path = g_find_program_in_path(name);
        if (path)
            words_add(names, name, NULL);
    }
    return names;
}

static bool explain_sample_failure(const Toolchain *toolchain, const char *log, GError **error)
{
    g_autofree char *refusal =
        text_match("host_config\\.h:\\d+.*#?error.* -- (unsupported [^!]*![^!]*)", log, 1);
    if (refusal)
        return judge_fail(error, JUDGE_SETUP,
                          "%s (%s) does not work with the host compiler %s (%s). Install an older g++, such "
                          "as g++-13. To choose one yourself, set NVCC_PREPEND_FLAGS='-ccbin g++-13'.",
                          toolchain->nvcc, toolchain->version, toolchain->compiler_version, refusal);
    g_autofree char *reason = toolchain_first_error(log);
    return judge_fail(error, JUDGE_SETUP, "%s (%s, with %s) cannot build a small CUDA program: %.*s",
                      toolchain->nvcc, toolchain->version, toolchain->compiler_version, MAX_REASON_BYTES,
                      reason);
}

static bool run_sample_step(Job *job, const Toolchain *toolchain, const Words *argv, const char *folder,
                            GError **error)
{
    g_auto(Finished) finished = {0};
    return toolchain_ask(job, words_list(argv), folder, &finished, error) &&
           (finished_well(&finished) ||
            explain_sample_failure(toolchain, finished.streams[STREAM_ERROR]->str, error));
}

static bool builds_sample(Job *job, const Toolchain *toolchain, GError **error)
{
    const char *folder = job_folder(job, error);
    if (!folder)
        return false;
    // nvcc passes paths through a shell, so it gets a copy with a plain name.
    g_autofree char *original = g_build_filename(paths_share(), "harness", "sample.cu", NULL);
    g_autofree char *copy = g_build_filename(folder, "sample.cu", NULL);
    g_autoptr(GBytes) sample = file_bytes(original, error);
    if (!sample || !process_write_file(copy, sample, error))
        return false;

    g_autoptr(Words) compile = words_new();
    words_add(compile, toolchain->nvcc, "-c", "sample.cu", "-Xcompiler", "-fsanitize=thread", NULL);
    words_extend(compile, words_list(toolchain->nvcc_flags));
    g_autoptr(Words) link = words_new();
    words_add(link, toolchain->compiler, "sample.o", "-no-pie", "-Wl,--unresolved-symbols=ignore-all", NULL);
    return run_sample_step(job, toolchain, compile, folder, error) &&
           run_sample_step(job, toolchain, link, folder, error);
}

// The survey of that pair if it works. `host_compiler` is NULL for nvcc's default.
static json_t *try_pair(Job *job, const char *nvcc, const char *host_compiler, GError **error)
{
    json_auto_t *survey = toolchain_survey(job, nvcc, host_compiler, error);
    g_autoptr(Toolchain) toolchain = survey ? toolchain_new(nvcc, survey, error) : NULL;
    return toolchain && builds_sample(job, toolchain, error) ? json_incref(survey) : NULL;
}

// Other errors, such as a full disk, say nothing about the toolchain and end the search.
static bool is_rejection(const GError *error)
{
    return g_error_matches(error, JUDGE_ERROR, JUDGE_SETUP);
}

bool toolchain_blames_host_compiler(const GError *error)
{
    return strstr(error->message, "host compiler") != NULL;
}

static json_t *try_nvcc(Job *job, const char *nvcc, GError **error)
{
    g_autoptr(GError) reason = NULL;
    json_t *survey = try_pair(job, nvcc, NULL, &reason);
    g_autoptr(Words) others = other_host_compilers();
    for (const char *const *name = words_list(others); *name && !survey && is_rejection(reason); name++) {
        g_autoptr(GError) failure = NULL;
        survey = try_pair(job, nvcc, *name, &failure);
        // What fails with an accepted host compiler too is the real obstacle.
        if (failure && (!is_rejection(failure) || (toolchain_blames_host_compiler(reason) &&
                                                   !toolchain_blames_host_compiler(failure)))) {
            g_error_free(reason);
            reason = g_steal_pointer(&failure);
        }
    }
    if (!survey)
        g_propagate_error(error, g_steal_pointer(&reason));
    return survey;
}

// {"candidate": its index, "survey": ..., "rejected": why the earlier candidates do not work}
static json_t *search(Job *job, const Candidates *candidates, GError **error)
{
    g_autoptr(GString) rejected = g_string_new(NULL);
    const char *const *paths = words_list(candidates->paths);
    for (int i = 0; paths[i]; i++) {
        g_autoptr(GError) failure = NULL;
        json_t *survey = try_nvcc(job, paths[i], &failure);
        if (survey)
            return json_pack("{si so so}", "candidate", i, "survey", survey, "rejected",
                             json_text(rejected->str));
        if (!is_rejection(failure)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
        g_string_append_printf(rejected, "%s%s", rejected->len ? "\n" : "", failure->message);
    }
    if (*variable("NVCC"))
        judge_fail(error, JUDGE_SETUP, "%s\nOnly this nvcc was tried, because NVCC names it.", rejected->str);
    else
        judge_fail(error, JUDGE_SETUP, "%s\nTo get another nvcc without root, run %s/scripts/fetch-nvcc.",
                   rejected->str, paths_share());
    return NULL;
}

static char *choice_key(const Candidates *candidates)
{
    g_autoptr(Words) key = words_new();
    for (const char *const *nvcc = words_list(candidates->paths); *nvcc; nvcc++) {
        g_autofree char *environment = toolchain_environment_hash(*nvcc);
        words_add(key, environment, NULL);
    }
    return hash_words(key);
}

static Toolchain *chosen(const Candidates *candidates, const json_t *choice, GError **error)
{
    size_t index = (size_t)json_integer_value(json_object_get(choice, "candidate"));
    Toolchain *toolchain =
        toolchain_new(words_list(candidates->paths)[index], json_object_get(choice, "survey"), error);
    if (toolchain) {
        toolchain->found_by = g_strdup(words_list(candidates->found_by)[index]);
        toolchain->rejected = g_strdup(json_text_at(choice, "rejected"));
    }
    return toolchain;
}

// Upgrading the C or C++ library changes its header folders, and can break a toolkit that worked.
static char *installation_stamp(const Toolchain *toolchain)
{
    g_autoptr(Words) stamps = words_new();
    words_add(stamps, toolchain->fingerprint, NULL);
    for (const char *const *folder = words_list(toolchain->headers); *folder; folder++) {
        g_autofree char *stamp = file_stamp(*folder);
        words_add(stamps, stamp, NULL);
    }
    return hash_words(stamps);
}

static Toolchain *recall(Cache *choices, const char *key, const Candidates *candidates)
{
    json_auto_t *choice = cache_get_json(choices, key);
    g_autoptr(Toolchain) toolchain = choice ? chosen(candidates, choice, NULL) : NULL;
    g_autofree char *stamp = toolchain ? installation_stamp(toolchain) : NULL;
    return stamp && g_strcmp0(stamp, json_text_at(choice, "stamp")) == 0 ? g_steal_pointer(&toolchain) : NULL;
}

Toolchain *toolchain_find(Job *job, GError **error)
{
    g_auto(Candidates) candidates;
    if (!list_candidates(&candidates, error))
        return NULL;
    // The choice belongs to the machine, so it is in the user's cache even for a judge with its own.
    g_autofree char *folder = g_build_filename(paths_cache(), "toolchains", NULL);
    g_autoptr(Cache) choices = cache_new(folder, CHOICES_BYTES);
    g_autofree char *key = choice_key(&candidates);
    Toolchain *toolchain = recall(choices, key, &candidates);
    if (toolchain)
        return toolchain;
    json_auto_t *choice = search(job, &candidates, error);
    if (!choice || !(toolchain = chosen(&candidates, choice, error)))
        return NULL;
    g_autofree char *stamp = installation_stamp(toolchain);
    json_object_set_new(choice, "stamp", json_string(stamp));
    cache_put_json(choices, key, choice, NULL);
    return toolchain;
}
