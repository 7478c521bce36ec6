#include "judge/build/dry_run.h"

#include "judge/build/toolchain.h"
#include "judge/sandbox/process.h"

// Stands for the build folder in the listed commands.
#define PLACEHOLDER_FOLDER "/WARPBOOK_UNIT"

// Words are stored escaped, since paths need not be UTF-8.
static json_t *stored(const char *word)
{
    g_autofree char *escaped = g_strescape(word, NULL);
    return json_string(escaped);
}

static json_t *parse_step(const char *line, const json_t *environment)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, NULL) || g_str_equal(words[0], "rm"))
        return NULL;
    json_t *step = json_array();
    g_autofree char *variable = text_match("^\\$(\\w+)", words[0], 1);
    const char *value = variable ? json_text_at(environment, variable) : NULL;
    if (value)
        json_array_append_new(step, json_sprintf("%s%s", value, words[0] + 1 + strlen(variable)));
    for (char **word = words + (value != NULL); *word; word++)
        json_array_append_new(step, stored(*word));
    return step;
}

// line = "#$ " (NAME "=" value | command)
static json_t *parse(const char *listing)
{
    json_t *environment = json_object();
    json_t *steps = json_array();
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!g_str_has_prefix(*line, "#$ "))
            continue;
        char *rest = *line + strlen("#$ ");
        char *after_name = rest + strspn(rest, G_CSET_A_2_Z G_CSET_DIGITS "_");
        if (*after_name == '=') {
            *after_name = '\0';
            json_object_set_new(environment, rest, stored(after_name + 1));
        } else {
            json_array_append_new(steps, parse_step(rest, environment));
        }
    }
    return json_pack("{so so}", "environment", environment, "steps", steps);
}

json_t *dry_run_ask(Job *job, const char *nvcc, const char *const *flags, const char *extension,
                    GError **error)
{
    const char *folder = job_folder(job, error);
    if (!folder)
        return NULL;
    g_autoptr(Words) argv = words_new();
    words_add(argv, nvcc, "--dryrun", "--keep", "--keep-dir", PLACEHOLDER_FOLDER, NULL);
    words_extend(argv, flags);
    words_printf(argv, PLACEHOLDER_FOLDER "/unit.%s", extension);
    words_add(argv, "-o", PLACEHOLDER_FOLDER "/product", NULL);

    g_auto(Finished) finished = {0};
    if (!toolchain_ask(job, words_list(argv), folder, &finished, error))
        return NULL;
    char *listing = finished.streams[STREAM_ERROR]->str;
    json_auto_t *dry_run = parse(listing);
    if (finished_well(&finished) && json_array_size(json_object_get(dry_run, "steps")) > 0)
        return json_incref(dry_run);
    g_autofree char *reason = toolchain_first_error(listing);
    if (strstr(listing, "Failed to preprocess host compiler properties"))
        judge_fail(error, JUDGE_SETUP,
                   "%s cannot run its host compiler. Install g++, or name one in NVCC_CCBIN. It said: %s",
                   nvcc, reason);
    else
        judge_fail(error, JUDGE_SETUP, "%s failed: %s", nvcc,
                   *reason ? reason : "it listed no steps, so it may not be nvcc");
    return NULL;
}

json_t *dry_run_get(Job *job, const char *const *flags, const char *extension, GError **error)
{
    const Toolchain *toolchain = job->judge->toolchain;
    g_autoptr(Words) all_flags = words_new();
    words_extend(all_flags, words_list(toolchain->nvcc_flags));
    words_extend(all_flags, flags);
    g_autofree char *environment = toolchain_environment_hash(toolchain->nvcc);
    g_autoptr(Words) key = job_key(job, "dry run");
    words_add(key, extension, environment, NULL);
    words_extend(key, words_list(all_flags));
    g_autofree char *hash = hash_words(key);
    json_t *dry_run = cache_get_json(job->judge->cache, hash);
    if (!dry_run && (dry_run = dry_run_ask(job, toolchain->nvcc, words_list(all_flags), extension, error)))
        cache_put_json(job->judge->cache, hash, dry_run, NULL);
    return dry_run;
}

void dry_run_environment(const json_t *dry_run, Words *environment)
{
    const char *name;
    json_t *escaped;
    json_object_foreach(json_object_get(dry_run, "environment"), name, escaped)
    {
        g_autofree char *value = g_strcompress(json_string_value(escaped));
        // nvcc leaves an empty entry, which would load libraries from the current directory.
        if (g_str_has_suffix(value, ":"))
            value[strlen(value) - 1] = '\0';
        words_printf(environment, "%s=%s", name, value);
    }
}

Words *dry_run_step(const json_t *step, const char *folder, const char *source)
{
    g_autofree char *placeholder =
        g_strconcat(PLACEHOLDER_FOLDER "/unit", source ? strrchr(source, '.') : "", NULL);
    Words *words = words_new();
    for (size_t i = 0; i < json_array_size(step); i++) {
        g_autofree char *word = g_strcompress(json_string_value(json_array_get(step, i)));
        g_autofree char *placed = text_replace(word, PLACEHOLDER_FOLDER, folder);
        words_add(words, source && g_str_equal(word, placeholder) ? source : placed, NULL);
    }
    return words;
}

bool dry_run_step_has(const json_t *step, const char *suffix)
{
    for (size_t i = 1; i < json_array_size(step); i++)
        if (g_str_has_suffix(json_string_value(json_array_get(step, i)), suffix))
            return true;
    return false;
}
