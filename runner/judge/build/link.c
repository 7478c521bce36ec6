#include "judge/build/link.h"

#include "book/paths.h"
#include "judge/build/compile.h"
#include "judge/build/diagnostics.h"
#include "judge/build/stubs.h"
#include "judge/build/toolchain.h"

#include <errno.h>
#include <unistd.h>

char *link_simulator_path(void)
{
    return g_build_filename(paths_lib(), "libwarpbook-sim.so", NULL);
}

char *link_flags_path(void)
{
    return g_build_filename(paths_lib(), "link-flags", NULL);
}

static void add_search_path(Words *argv, const char *folder)
{
    words_add(argv, "-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder, NULL);
}

bool link_add_simulator(Words *argv, GError **error)
{
    g_autofree char *library = link_simulator_path();
    g_autofree char *flags_path = link_flags_path();
    g_autofree char *flags = NULL;
    if (!g_file_test(library, G_FILE_TEST_EXISTS) || !g_file_get_contents(flags_path, &flags, NULL, NULL))
        return judge_fail(error, JUDGE_SETUP,
                          "the simulator is missing from %s. Build or install Warpbook again.", paths_lib());
    g_auto(GStrv) lines = g_strsplit(g_strstrip(flags), "\n", -1);
    words_extend(argv, (const char *const *)lines);
    add_search_path(argv, paths_lib());
    // A linker with its own sysroot, as in conda, cannot see the libraries that the simulator needs.
    words_add(argv, "-Wl,--allow-shlib-undefined", NULL);
    // Even a program that calls nothing of CUDA's must report.
    words_add(argv, "-Wl,--push-state,--no-as-needed", "-lwarpbook-sim", "-Wl,--pop-state", NULL);
    return true;
}

// The shared runtime links sooner, but some toolkits come without it.
static void add_cuda(const Toolchain *toolchain, Words *argv)
{
    bool shared = false;
    for (const char *const *folder = words_list(toolchain->libraries); *folder; folder++) {
        g_autofree char *library = g_build_filename(*folder, "libcudart.so", NULL);
        shared |= g_file_test(library, G_FILE_TEST_EXISTS);
        add_search_path(argv, *folder);
    }
    words_add(argv, shared ? "-lcudart" : "-lcudart_static", "-ldl", "-lrt", NULL);
}

static bool add_runtime(const Job *job, const Link *link, Words *argv, GError **error)
{
    if (link->runtime == RUNTIME_NONE)
        words_add(argv, "-no-pie", "-Wl,--unresolved-symbols=ignore-all", "-Wl,-z,lazy", NULL);
    else if (link->runtime == RUNTIME_GPU)
        add_cuda(job->judge->toolchain, argv);
    else if (!link_add_simulator(argv, error))
        return false;
    if (link->unit_count > 0)
        words_extend(argv, words_list(link->units->flags->link));
    if (link->unit_count > 0 && link->runtime == RUNTIME_GPU)
        words_extend(argv, words_list(link->units->flags->toolkit_libraries));
    words_add(argv, "-pthread", NULL);
    return true;
}

static bool run_device_link(Job *job, const Link *link, const char *path, Finished *finished, GError **error)
{
    g_autoptr(Words) objects = words_new();
    for (size_t i = 0; i < link->unit_count; i++)
        words_add(objects, link->units[i].product, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(Words) argv = words_new();
    words_add(argv, job->judge->toolchain->nvcc, "-dlink", "-o", path, NULL);
    words_extend(argv, words_list(job->judge->toolchain->nvcc_flags));
    compile_add_target(argv, link->units->architecture, "sm");
    // nvcc knows an object by its suffix.
    for (size_t i = 0; i < link->unit_count; i++) {
        g_autofree char *name = g_strdup_printf("%s/unit%zu.o", folder, i);
        words_add(argv, name, NULL);
        if (symlink(link->units[i].product, name) != 0)
            return judge_fail(error, JUDGE_TROUBLE, "cannot write in %s: %s", folder, g_strerror(errno));
    }
    BuildStep step = {.argv = words_list(argv), .folder = folder, .reads = words_list(objects)};
    return toolchain_run(job, &step, finished, error);
}

// Adds the device link's output, or else a finding. The simulator joins the files' device code itself.
static bool add_device_link(Job *job, const Link *link, const char *program, Words *argv,
                            FindingList *findings, GError **error)
{
    g_autofree char *path = g_strconcat(program, "-device.o", NULL);
    words_add(argv, path, NULL);
    g_auto(Finished) finished = {0};
    if (!run_device_link(job, link, path, &finished, error))
        return false;
    if (!finished_well(&finished))
        diagnose_linker(link->units, link->unit_count, &finished, findings);
    return true;
}

// Links again if a failed link lacked symbols that have stubs. `argv` is the step's.
static bool link_with_stubs(Job *job, BuildStep *step, Words *argv, Finished *finished, GError **error)
{
    g_autofree char *stubs = finished_well(finished) ? NULL : stubs_for(finished->streams[STREAM_ERROR]->str);
    if (!stubs)
        return true;
    g_autofree char *path = g_build_filename(step->folder, "stubs.cpp", NULL);
    g_ptr_array_insert(argv, 1, g_strdup(path));
    step->argv = words_list(argv);
    finished_clear(finished);
    return g_file_set_contents_full(path, stubs, -1, G_FILE_SET_CONTENTS_NONE, 0600, error) &&
           toolchain_run(job, step, finished, error);
}

bool link_program(Job *job, const Link *link, const char *program, FindingList *findings, GError **error)
{
    g_autoptr(Words) objects = words_new();
    words_extend(objects, link->objects);
    for (size_t i = 0; i < link->unit_count; i++)
        words_add(objects, link->units[i].product, NULL);
    g_autoptr(Words) argv = words_new();
    words_add(argv, job->judge->toolchain->compiler, "-o", program, NULL);
    words_extend(argv, words_list(objects));
    if (link->unit_count > 0 && link->runtime == RUNTIME_GPU && flags_are_relocatable(link->units->flags)) {
        if (!add_device_link(job, link, program, argv, findings, error))
            return false;
        if (findings->count > 0)
            return true;
    }
    if (!add_runtime(job, link, argv, error))
        return false;

    words_add(objects, paths_lib(), NULL);
    if (link->unit_count > 0)
        words_extend(objects, words_list(link->units->flags->paths));
    g_autofree char *folder = g_path_get_dirname(program);
    BuildStep step = {
        .argv = words_list(argv),
        .folder = folder,
        .reads = words_list(objects),
        .in_users_directory = link->unit_count > 0 && !link->units->file->is_answer,
    };
    g_auto(Finished) finished = {0};
    if (!toolchain_run(job, &step, &finished, error) ||
        (link->runtime == RUNTIME_SIMULATOR && !link_with_stubs(job, &step, argv, &finished, error)))
        return false;
    if (finished_well(&finished))
        return true;
    char *log = finished.streams[STREAM_ERROR]->str;
    g_autofree char *reason = toolchain_first_error(log);
    if (link->unit_count == 0 || strstr(log, "reference to `__wrap_") ||
        strstr(log, "reference to `warpbook_sim_"))
        return judge_fail(error, JUDGE_SETUP, "the judge's own code does not link: %.300s", reason);
    diagnose_linker(link->units, link->unit_count, &finished, findings);
    return true;
}
