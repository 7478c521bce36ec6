#include "judge/project/stand_in.h"

#include <fcntl.h>
#include <sys/wait.h>

enum { CANNOT_RUN = 127, MAX_OPTION_FILES = 1000 };

char *stand_in_variable(const StandIn *stand_in)
{
    json_auto_t *json = json_pack(
        "{si si so so so so so so so so so}", "purpose", stand_in->purpose, "gpu_architecture",
        stand_in->gpu_architecture, "nvcc", json_text(stand_in->nvcc), "compiler",
        json_text(stand_in->compiler), "preload", json_text(stand_in->preload), "records",
        json_text(stand_in->records), "project", json_text(stand_in->project), "nvcc_flags",
        json_texts(words_list(stand_in->nvcc_flags)), "instrumentation",
        json_texts(words_list(stand_in->instrumentation)), "objects",
        json_texts(words_list(stand_in->objects)), "system", json_texts(words_list(stand_in->system)));
    g_autofree char *text = json_dumps(json, JSON_COMPACT);
    return g_strconcat(STAND_IN_SETTINGS "=", text, NULL);
}

static StandIn stand_in_read(const json_t *json)
{
    return (StandIn){
        (UnitPurpose)json_integer_at(json, "purpose"),
        (int)json_integer_at(json, "gpu_architecture"),
        json_text_at(json, "nvcc"),
        json_text_at(json, "compiler"),
        json_text_at(json, "preload"),
        json_text_at(json, "records"),
        json_text_at(json, "project"),
        json_words_at(json, "nvcc_flags"),
        json_words_at(json, "instrumentation"),
        json_words_at(json, "objects"),
        json_words_at(json, "system"),
    };
}

void stand_in_clear(StandIn *stand_in)
{
    g_ptr_array_unref(stand_in->nvcc_flags);
    g_ptr_array_unref(stand_in->instrumentation);
    g_ptr_array_unref(stand_in->objects);
    g_ptr_array_unref(stand_in->system);
}

int stand_in_run(const Words *argv, char **output, char **errors)
{
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (g_spawn_sync(NULL, (char **)words_list(argv), NULL,
                     G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, output,
                     errors, &status, &error))
        return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    fprintf(stderr, "warpbook: %s\n", error->message);
    exit(CANNOT_RUN);
}

// One write, since a parallel build has several stand-ins at once.
void stand_in_record(const StandIn *stand_in, json_t *record)
{
    g_autofree char *text = json_dumps(record, JSON_COMPACT);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    json_decref(record);
    int fd = open(stand_in->records, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0 || write(fd, line, strlen(line)) != (ssize_t)strlen(line)) {
        perror(stand_in->records);
        exit(EXIT_FAILURE);
    }
    close(fd);
}

void stand_in_record_source(const StandIn *stand_in, const char *source, const Words *flags, bool failed)
{
    g_autofree char *directory = g_get_current_dir();
    stand_in_record(stand_in,
                    json_pack("{so so so sb}", "source", json_text(source), "directory", json_text(directory),
                              "flags", json_texts(words_list(flags)), "failed", failed));
}

// The host compiler reads more arguments from @FILE, and nvcc from --options-file FILE.
static void add_arguments(Words *arguments, char **given, int *files_left)
{
    for (char **word = given; *word; word++) {
        bool apart = word[1] && (g_str_equal(*word, "--options-file") || g_str_equal(*word, "-optf"));
        g_autofree char *path =
            apart ? g_strdup(word[1]) : text_match("^(?:@|--options-file=|-optf=)(.+)", *word, 1);
        g_autofree char *text = NULL;
        g_auto(GStrv) inner = NULL;
        if (!path || (*files_left)-- <= 0 || !g_file_get_contents(path, &text, NULL, NULL)) {
            words_add(arguments, *word, NULL);
            continue;
        }
        if (g_shell_parse_argv(text, NULL, &inner, NULL))
            add_arguments(arguments, inner, files_left);
        word += apart;
    }
}

// CMake learns about a compiler from what it prints and links, so there it must be the real one.
static bool is_probe(char **argv)
{
    g_autofree char *directory = g_get_current_dir();
    g_autofree char *command = g_strjoinv(" ", argv);
    return g_regex_match_simple("/CMakeFiles/([\\d.]+[^/]*/CompilerId|CMakeTmp|CMakeScratch)", directory,
                                G_REGEX_RAW, 0) ||
           g_regex_match_simple(" (-?-dryrun|-###|--version|-V|--help|-print-\\S+|-dump(full)?(version|"
                                "machine))( |$)|^\\S+( -v)?$",
                                command, G_REGEX_RAW, 0);
}

int stand_in_main(char **words)
{
    const char *settings = g_getenv(STAND_IN_SETTINGS);
    json_auto_t *json = settings ? json_loads(settings, 0, NULL) : NULL;
    if (!json || g_strv_length(words) < 3) {
        fputs("warpbook: --stand-in is only for the compilers of `warpbook check --build`\n", stderr);
        return CANNOT_RUN;
    }
    const char *tool = words[0], *real = words[1];
    char **argv = words + 2;
    // Findings need the line information that strip removes.
    if (g_str_equal(tool, "strip") && !g_strv_contains((const char *const *)argv, "-o"))
        return EXIT_SUCCESS;
    g_auto(StandIn) stand_in = stand_in_read(json);
    g_autoptr(Words) arguments = words_new();
    if (g_str_equal(tool, "strip") || is_probe(argv)) {
        words_add(arguments, argv[0], NULL);
        // These name a host compiler that nvcc accepts, which the system's default may not be.
        if (g_str_equal(tool, "nvcc"))
            words_extend(arguments, words_list(stand_in.nvcc_flags));
        words_extend(arguments, (const char *const *)argv + 1);
        execv(real, (char **)words_list(arguments));
        perror(real);
        return CANNOT_RUN;
    }
    add_arguments(arguments, argv + 1, &(int){MAX_OPTION_FILES});
    g_autofree char *name = g_path_get_basename(argv[0]);
    return g_str_equal(tool, "nvcc")
               ? stand_in_for_nvcc(&stand_in, words_list(arguments))
               : stand_in_for_host(&stand_in, !strstr(name, "++"), words_list(arguments));
}
