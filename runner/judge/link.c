#include "judge/link.h"

#include "book/paths.h"
#include "judge/diagnostics.h"
#include "judge/toolchain.h"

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

static bool add_simulator(Words *argv, GError **error)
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
    else if (!add_simulator(argv, error))
        return false;
    if (link->unit_count > 0)
        words_extend(argv, words_list(link->units->flags->link));
    if (link->unit_count > 0 && link->runtime == RUNTIME_GPU)
        words_extend(argv, words_list(link->units->flags->toolkit_libraries));
    words_add(argv, "-pthread", NULL);
    return true;
}

bool link_program(Job *job, const Link *link, const char *program, json_t *findings, GError **error)
{
    g_autoptr(Words) objects = words_new();
    words_extend(objects, link->objects);
    for (size_t i = 0; i < link->unit_count; i++)
        words_add(objects, link->units[i].product, NULL);
    g_autoptr(Words) argv = words_new();
    words_add(argv, job->judge->toolchain->compiler, "-o", program, NULL);
    words_extend(argv, words_list(objects));
    if (!add_runtime(job, link, argv, error))
        return false;

    words_add(objects, paths_lib(), NULL);
    g_autofree char *folder = g_path_get_dirname(program);
    BuildStep step = {
        .argv = words_list(argv),
        .folder = folder,
        .reads = words_list(objects),
        .in_users_directory = link->unit_count > 0 && link->units->file->home,
    };
    g_auto(Finished) finished = {0};
    if (!toolchain_run(job, &step, &finished, error))
        return false;
    if (finished_well(&finished))
        return true;
    char *log = finished.streams[STREAM_ERROR]->str;
    if (link->unit_count == 0 || strstr(log, "libwarpbook-sim.so: undefined reference") ||
        strstr(log, "reference to `__wrap_") || strstr(log, "reference to `warpbook_sim_"))
        return judge_fail(error, JUDGE_SETUP, "the judge's own code does not link: %.2000s", g_strchomp(log));
    diagnose_linker(link->units, link->unit_count, &finished, findings);
    return true;
}
