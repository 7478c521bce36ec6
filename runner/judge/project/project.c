#include "judge/project/project.h"

#include "book/paths.h"
#include "judge/build/driver.h"
#include "judge/build/toolchain.h"
#include "judge/project/records.h"
#include "judge/project/stand_in.h"

#include <glib/gstdio.h>

typedef struct {
    char *folder; // holds the copy, the records and the temporary files
    ProjectBuild build;
} KeptBuild;

enum { BUILD_FOR_SIMULATOR, BUILD_OPTIMISED, BUILD_FOR_GPU, BUILD_KINDS };

struct Project {
    Judge *judge;
    ProjectSpec spec;
    KeptBuild *builds[BUILD_KINDS]; // each is made on one thread
};

Project *project_new(Judge *judge, const ProjectSpec *spec)
{
    Project *project = g_new0(Project, 1);
    project->judge = judge;
    project->spec = (ProjectSpec){g_strdup(spec->folder), g_strdup(spec->command), g_strdup(spec->program),
                                  spec->is_answer};
    return project;
}

static void clear_source(void *data)
{
    ProjectSource *source = data;
    source_file_free(source->file);
    flags_clear(&source->flags);
}

static void kept_build_free(KeptBuild *kept)
{
    if (!kept)
        return;
    if (kept->folder)
        remove_tree(kept->folder);
    g_free(kept->folder);
    project_copy_free(kept->build.copy);
    g_array_unref(kept->build.sources);
    g_free(kept->build.executable);
    finding_list_clear(&kept->build.findings);
    g_free(kept);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeptBuild, kept_build_free)

void project_free(Project *project)
{
    if (!project)
        return;
    for (int i = 0; i < BUILD_KINDS; i++)
        kept_build_free(project->builds[i]);
    g_free((char *)project->spec.folder);
    g_free((char *)project->spec.command);
    g_free((char *)project->spec.program);
    g_free(project);
}

const ProjectSpec *project_spec(const Project *project)
{
    return &project->spec;
}

static Words *system_prefixes(const Toolchain *toolchain)
{
    Words *prefixes = words_new();
    words_add(prefixes, "/lib", "/usr/lib", NULL);
    for (const char *const *root = words_list(toolchain->roots); *root; root++) {
        g_autofree char *real = realpath(*root, NULL);
        // A library in /usr/local may be the user's own.
        if (real && !g_str_equal(real, "/usr") && !g_str_equal(real, "/usr/local"))
            words_printf(prefixes, "%s/", real);
    }
    return prefixes;
}

static bool add_simulator_objects(Job *job, const ProjectRequest *request, Words *objects, GError **error)
{
    g_autofree char *harness = driver_harness_folder();
    words_printf(objects, "%s/private_symbols.ld", harness);
    g_autofree char *terminal = request->prompts ? driver_harness_object(job, "terminal.cpp", error) : NULL;
    words_add(objects, terminal, NULL);
    return terminal || !request->prompts;
}

// A build that names nvcc alone must find one, even if ours was fetched and is not on PATH.
static void add_environment(const Toolchain *toolchain, const StandIn *stand_in, Words *environment)
{
    g_autofree char *settings = stand_in_variable(stand_in);
    g_autofree char *tools = g_path_get_dirname(toolchain->nvcc);
    words_add(environment, settings, "CCACHE_DISABLE=1", NULL);
    words_printf(environment, "LD_PRELOAD=%s", stand_in->preload);
    words_printf(environment, STAND_IN_VARIABLE "=%s", paths_executable());
    words_printf(environment, "PATH=%s:%s", g_getenv("PATH") ? g_getenv("PATH") : "/usr/bin:/bin", tools);
}

static bool run_command(Job *job, const Project *project, const ProjectRequest *request, KeptBuild *kept,
                        const char *records, Finished *finished, GError **error)
{
    const Toolchain *toolchain = job->judge->toolchain;
    g_autofree char *preload = driver_harness_library(job, "intercept.cpp", error);
    if (!preload)
        return false;
    if (strpbrk(preload, " :"))
        return judge_fail(
            error, JUDGE_SETUP,
            "a project cannot be built below %s. Set TMPDIR to a folder with no space or colon in its path.",
            kept->folder);
    g_auto(StandIn) stand_in = {request->purpose,
                                request->gpu_architecture,
                                toolchain->nvcc,
                                toolchain->compiler,
                                preload,
                                records,
                                kept->build.copy->top,
                                g_ptr_array_ref(toolchain->nvcc_flags),
                                toolchain_instrumentation(toolchain),
                                words_new(),
                                system_prefixes(toolchain)};
    if (!add_simulator_objects(job, request, stand_in.objects, error))
        return false;
    // Through env, since a sandbox passes on few variables.
    g_autoptr(Words) argv = words_new(), reads = words_new();
    g_autofree char *command = project_copy_redirect(kept->build.copy, project->spec.command);
    words_add(argv, "env", NULL);
    add_environment(toolchain, &stand_in, argv);
    words_add(argv, "sh", "-c", command, NULL);
    words_add(reads, preload, paths_executable(), paths_lib(), toolchain->nvcc, NULL);
    words_extend(reads, words_list(stand_in.objects));
    BuildStep step = {
        .argv = words_list(argv),
        .folder = kept->folder,
        .reads = words_list(reads),
        .environment = (const char *[]){NULL},
        .in_users_directory = true,
        .directory = kept->build.copy->root,
    };
    return toolchain_run(job, &step, finished, error);
}

static KeptBuild *build_anew(Project *project, Job *job, const ProjectRequest *request, GError **error)
{
    g_autoptr(KeptBuild) kept = g_new0(KeptBuild, 1);
    kept->build.sources = g_array_new(FALSE, FALSE, sizeof(ProjectSource));
    g_array_set_clear_func(kept->build.sources, clear_source);
    if (!(kept->folder = cleanup_make_folder(project->judge->cleanup, error)))
        return NULL;
    g_autofree char *top = g_build_filename(kept->folder, "project", NULL);
    g_autofree char *records_path = g_build_filename(kept->folder, "records", NULL);
    g_mkdir(top, 0700);
    g_auto(Finished) finished = {0};
    if (!(kept->build.copy = project_copy_new(project->spec.folder, top, project->spec.is_answer, error)) ||
        !run_command(job, project, request, kept, records_path, &finished, error))
        return NULL;
    json_auto_t *records = records_read(records_path);
    if (!records_interpret(job, &project->spec, request->purpose, records, &finished, &kept->build, error))
        return NULL;
    return g_steal_pointer(&kept);
}

const ProjectBuild *project_build(Project *project, Job *job, const ProjectRequest *request, GError **error)
{
    KeptBuild **kept = &project->builds[request->purpose == UNIT_FOR_GPU     ? BUILD_FOR_GPU
                                        : request->purpose == UNIT_OPTIMISED ? BUILD_OPTIMISED
                                                                             : BUILD_FOR_SIMULATOR];
    if (!*kept)
        *kept = build_anew(project, job, request, error);
    return *kept ? &(*kept)->build : NULL;
}
