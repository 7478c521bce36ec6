#include "judge/build/compile.h"

#include "judge/build/diagnostics.h"
#include "judge/build/dry_run.h"
#include "judge/build/evasion.h"
#include "judge/build/future.h"
#include "judge/build/inspect.h"
#include "judge/build/toolchain.h"

#include <errno.h>
#include <glib/gstdio.h>

void compile_add_target(Words *flags, Architecture architecture, const char *code)
{
    const char *suffix = architecture_suffix(architecture);
    words_printf(flags, "-gencode=arch=compute_%d%s,code=%s_%d%s", architecture.number, suffix, code,
                 architecture.number, suffix);
}

static void add_simulator_flags(const Job *job, const Unit *unit, Words *flags)
{
    words_extend(flags, words_list(unit->flags->simulator));
    compile_add_target(flags, unit->architecture, "compute");
    words_add(flags, unit->purpose == UNIT_OPTIMISED ? "-lineinfo" : "-G", "-U__CUDACC_DEBUG__",
              unit->device_only ? "-ptx" : "-c", NULL);
    if (unit->device_only)
        return;
    // Optimised or fortified host code copies memory where the instrumentation does not look.
    words_add(flags, "-g", "--no-compress", "-U_FORTIFY_SOURCE", "-Xcompiler", "-O0,-fno-lto", NULL);
    g_autoptr(Words) instrumentation = toolchain_instrumentation(job->judge->toolchain);
    for (const char *const *flag = words_list(instrumentation); *flag; flag++)
        words_add(flags, "-Xcompiler", *flag, NULL);
}

Words *compile_flags(const Job *job, const Unit *unit, UnitPurpose purpose)
{
    Words *flags = words_new();
    if (purpose == UNIT_FOR_SIMULATOR || purpose == UNIT_VARIANT || purpose == UNIT_OPTIMISED) {
        add_simulator_flags(job, unit, flags);
        return flags;
    }
    words_extend(flags, words_list(unit->flags->native));
    if (purpose == UNIT_AS_ASKED)
        words_extend(flags, words_list(unit->flags->target));
    else
        compile_add_target(flags, unit->architecture, "sm");
    if (purpose == UNIT_FOR_GPU && !g_strv_contains(words_list(flags), "-G"))
        words_add(flags, "-lineinfo", NULL);
    if (purpose == UNIT_RESOURCES)
        words_add(flags, "-Xptxas", "-v", NULL);
    words_add(flags, unit->device_only || purpose == UNIT_RESOURCES ? "-cubin" : "-c", NULL);
    return flags;
}

char *compile_ptx_path(const Unit *unit)
{
    bool is_product = unit->device_only && unit_is_for_simulator(unit);
    return g_build_filename(unit->folder, is_product ? "product" : "unit.ptx", NULL);
}

// Commands that each need the one before. It stops at the first that fails.
typedef struct {
    const Unit *unit;
    const Words *environment;
    GPtrArray *commands; // of Words
    Finished last;
    bool failed;
} CommandChain;

//     host:   preprocess, cudafe++  \   /  rest: fat binary, host compiler
//     device: preprocess, cicc      /   \  check: ptxas
typedef struct {
    Unit *unit;
    Words *environment;
    CommandChain host, device, rest, check;
} CompilerSteps;

static CompilerSteps steps_new(Unit *unit)
{
    CompilerSteps steps = {unit, .environment = words_new()};
    CommandChain *chains[] = {&steps.host, &steps.device, &steps.rest, &steps.check};
    for (size_t i = 0; i < G_N_ELEMENTS(chains); i++)
        *chains[i] =
            (CommandChain){unit, steps.environment,
                           .commands = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    return steps;
}

static void steps_clear(CompilerSteps *steps)
{
    CommandChain *chains[] = {&steps->host, &steps->device, &steps->rest, &steps->check};
    for (size_t i = 0; i < G_N_ELEMENTS(chains); i++) {
        g_ptr_array_unref(chains[i]->commands);
        finished_clear(&chains[i]->last);
    }
    g_ptr_array_unref(steps->environment);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CompilerSteps, steps_clear)

static Words *command_of(const Unit *unit, const json_t *step)
{
    g_autofree char *copy = unit_compiled_path(unit);
    Words *argv = dry_run_step(step, unit->folder, copy);
    bool preprocesses = g_strv_contains(words_list(argv), "-E") || g_strv_contains(words_list(argv), "-c");
    if (preprocesses && unit->file->home)
        words_printf(argv, "-iquote%s/home", unit->folder);
    if (preprocesses)
        toolchain_add_own_headers(argv);
    guint index = 0;
    if (g_ptr_array_find_with_equal_func(argv, "--gen_module_id_file", words_equal, &index))
        g_ptr_array_remove_index(argv, index); // see write_module_id
    return argv;
}

typedef enum { STEPS_PREPROCESSING = 1, STEPS_LATER = 2, STEPS_ALL = 3 } StepChoice;

static bool add_steps(Job *job, CompilerSteps *steps, UnitPurpose purpose, StepChoice choice, GError **error)
{
    const Unit *unit = steps->unit;
    g_autoptr(Words) flags = compile_flags(job, unit, purpose);
    json_auto_t *dry_run = dry_run_get(job, words_list(flags), source_file_extension(unit->file), error);
    if (!dry_run)
        return false;
    dry_run_environment(dry_run, steps->environment);
    const json_t *listed = json_object_get(dry_run, "steps");
    for (size_t i = 0; i < json_array_size(listed); i++) {
        const json_t *step = json_array_get(listed, i);
        CommandChain *chain = dry_run_step_has(step, ".cpp4.ii")   ? &steps->host
                              : dry_run_step_has(step, ".cpp1.ii") ? &steps->device
                                                                   : &steps->rest;
        g_autoptr(Words) argv = command_of(unit, step);
        if (choice & (g_strv_contains(words_list(argv), "-E") ? STEPS_PREPROCESSING : STEPS_LATER))
            g_ptr_array_add(chain->commands, g_steal_pointer(&argv));
    }
    return true;
}

// Making PTX alone accepts what no GPU would, such as too much shared memory or an undefined function.
static Words *assembly_check(const Job *job, const Unit *unit)
{
    g_autofree char *ptx = compile_ptx_path(unit);
    Words *argv = words_new();
    words_add(argv, job->judge->toolchain->ptxas, "-O0", "-v", ptx, "-o", NULL);
    words_printf(argv, "%s/check.cubin", unit->folder);
    words_printf(argv, "-arch=sm_%d%s", unit->architecture.number, architecture_suffix(unit->architecture));
    if (flags_are_relocatable(unit->flags))
        words_add(argv, "--compile-only", NULL);
    return argv;
}

// nvcc compiles plain C++ in one step, which leaves nothing to inspect.
static Words *preprocessing_of(const Unit *unit, const Words *compile)
{
    g_autofree char *output = g_build_filename(unit->folder, "unit.cpp4.ii", NULL);
    Words *argv = words_new();
    const char *before = "";
    for (const char *const *word = words_list(compile); *word; before = *word++)
        words_add(argv, g_str_equal(*word, "-c") ? "-E" : g_str_equal(before, "-o") ? output : *word, NULL);
    return argv;
}

static bool plan_steps(Job *job, CompilerSteps *steps, GError **error)
{
    const Unit *unit = steps->unit;
    bool planned = false;
    if (unit->purpose == UNIT_LINES)
        planned = add_steps(job, steps, UNIT_FOR_GPU, STEPS_PREPROCESSING, error);
    else if (unit->purpose == UNIT_VARIANT)
        planned = add_steps(job, steps, UNIT_FOR_GPU, STEPS_PREPROCESSING, error) &&
                  add_steps(job, steps, UNIT_VARIANT, STEPS_LATER, error);
    else
        planned = add_steps(job, steps, unit->purpose, STEPS_ALL, error);
    if (unit->purpose == UNIT_LINES && !unit->file->is_graded)
        g_ptr_array_set_size(steps->host.commands, 0); // see inspect_lines
    if (!unit->file->is_cuda && unit_is_for_simulator(unit) && steps->rest.commands->len > 0)
        g_ptr_array_add(steps->host.commands, preprocessing_of(unit, steps->rest.commands->pdata[0]));
    if (steps->device.commands->len > 0 && unit_is_for_simulator(unit) && unit->purpose != UNIT_OPTIMISED)
        g_ptr_array_add(steps->check.commands, assembly_check(job, unit));
    return planned;
}

static bool run_chain(Job *job, void *data, GError **error)
{
    CommandChain *chain = data;
    for (guint i = 0; i < chain->commands->len && !chain->failed; i++) {
        BuildStep step = {
            .argv = words_list(chain->commands->pdata[i]),
            .folder = chain->unit->folder,
            .reads = words_list(chain->unit->flags->paths),
            .environment = words_list(chain->environment),
            .in_users_directory = !chain->unit->file->is_answer,
            .directory = chain->unit->file->directory,
        };
        finished_clear(&chain->last);
        if (!toolchain_run(job, &step, &chain->last, error))
            return false;
        chain->failed = !finished_well(&chain->last);
    }
    return true;
}

// If both chains fail, the first one's error is reported.
static bool run_pair(Job *job, Unit *unit, CommandChain *first, CommandChain *second, GError **error)
{
    Future *beside = second->commands->len ? future_start(job, run_chain, second) : NULL;
    bool untroubled = run_chain(job, first, error);
    if (untroubled && !first->failed)
        untroubled = future_finish(beside, error);
    else
        future_drop(beside);
    g_autofree char *ptx = compile_ptx_path(unit);
    if (untroubled && (first->failed || second->failed))
        diagnose_compiler(job->judge->toolchain, unit, first->failed ? &first->last : &second->last, ptx);
    return untroubled;
}

static bool write_code(const SourceFile *file, const char *path, GError **error)
{
    g_autofree char *code = file->is_answer ? evasion_disarm(file->code) : g_strdup(file->code);
    return g_file_set_contents_full(path, code, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static bool write_copy(const Unit *unit, GError **error)
{
    g_autofree char *copy = unit_compiled_path(unit);
    g_autofree char *folder = g_path_get_dirname(copy);
    g_autofree char *link = g_build_filename(unit->folder, "home", NULL);
    if (g_mkdir(folder, 0700) != 0 || (unit->file->home && symlink(unit->file->home, link) != 0))
        return judge_fail(error, JUDGE_TROUBLE, "cannot write in %s: %s", unit->folder, g_strerror(errno));
    for (SourceFile *const *header = unit->file->headers; header && *header; header++) {
        g_autofree char *name = g_path_get_basename((*header)->name);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!write_code(*header, path, error))
            return false;
    }
    return write_code(unit->file, copy, error);
}

// All that the two sides' front ends share is an id for the file, which one of them would make for the other.
static bool write_module_id(const Unit *unit, GError **error)
{
    g_autofree char *path = g_build_filename(unit->folder, "unit.module_id", NULL);
    g_autofree char *id =
        g_strdup_printf("_%08x_7_unit_cu_%08x", g_str_hash(unit->file->name), g_str_hash(unit->file->code));
    return g_file_set_contents_full(path, id, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

bool compile_unit(Job *job, Unit *unit, GError **error)
{
    g_auto(CompilerSteps) steps = steps_new(unit);
    if (!plan_steps(job, &steps, error) || !write_copy(unit, error) || !write_module_id(unit, error) ||
        !run_pair(job, unit, &steps.device, &steps.host, error) ||
        (unit->findings.count == 0 && !run_pair(job, unit, &steps.rest, &steps.check, error)))
        return false;
    if (unit->findings.count > 0)
        return true;
    const CommandChain *assembler = unit->purpose == UNIT_RESOURCES ? &steps.rest : &steps.check;
    if (assembler->commands->len > 0)
        unit->resources = inspect_resources(assembler->last.streams[STREAM_ERROR]->str);
    inspect_unit(job->judge->toolchain, unit);
    return true;
}
