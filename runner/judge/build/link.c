#include "judge/build/link.h"

#include "book/paths.h"
#include "judge/build/diagnostics.h"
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
    else if (!add_simulator(argv, error))
        return false;
    if (link->unit_count > 0)
        words_extend(argv, words_list(link->units->flags->link));
    if (link->unit_count > 0 && link->runtime == RUNTIME_GPU)
        words_extend(argv, words_list(link->units->flags->toolkit_libraries));
    words_add(argv, "-pthread", NULL);
    return true;
}

// Relocatable code registers itself through a function that is named after its file.
static void define_registration(GString *code, const char *object)
{
    static const char prefix[] = "\0__cudaRegisterLinkedBinary";
    g_autoptr(GBytes) bytes = file_bytes(object, NULL);
    size_t size = 0;
    const char *start = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    const char *at = start ? memmem(start, size, prefix, sizeof prefix - 1) : NULL;
    if (!at)
        return;
    g_autofree char *name = g_strndup(at + 1, size - (size_t)(at + 1 - start));
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    g_string_append_printf(
        code, "extern \"C\" void %s(void *f, void *w) { warpbook_sim_register_linked(f, w); }\n", name);
}

// The simulator joins the files' device code itself, as it reads them.
static bool write_registrations(const Link *link, const char *path, GError **error)
{
    g_autoptr(GString) code =
        g_string_new("extern \"C\" void warpbook_sim_register_linked(void *, void *);\n");
    for (size_t i = 0; i < link->unit_count; i++)
        define_registration(code, link->units[i].product);
    return g_file_set_contents_full(path, code->str, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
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
    words_printf(argv, "-arch=sm_%d", link->units->architecture);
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

// Adds the device link's output, or for the simulator the source that replaces it; or else a finding.
static bool add_device_link(Job *job, const Link *link, const char *program, Words *argv,
                            FindingList *findings, GError **error)
{
    bool for_gpu = link->runtime == RUNTIME_GPU;
    g_autofree char *path = g_strconcat(program, for_gpu ? "-device.o" : "-device.cpp", NULL);
    words_add(argv, path, NULL);
    if (!for_gpu)
        return write_registrations(link, path, error);
    g_auto(Finished) finished = {0};
    if (!run_device_link(job, link, path, &finished, error))
        return false;
    if (!finished_well(&finished))
        diagnose_linker(link->units, link->unit_count, &finished, findings);
    return true;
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
    if (link->unit_count > 0 && flags_are_relocatable(link->units->flags)) {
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
    if (!toolchain_run(job, &step, &finished, error))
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
