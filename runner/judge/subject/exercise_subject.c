// An answer to an exercise. A driver calls it for each case, and its results are compared with a reference.
#include "judge/subject/built_program.h"
#include "judge/subject/goals.h"

enum { NATIVE_RUNS = 20 };

static const Exercise *exercise_of(const Subject *subject)
{
    return subject->attempt->exercise;
}

// The judge counts a subject's cases from 0. The driver knows them by their place in the whole exercise.
static RunPlan driver_plan(const Subject *subject, const RunPlan *plan)
{
    RunPlan shifted = *plan;
    shifted.first_case += exercise_of(subject)->first_case;
    return shifted;
}

static bool check_reference(const Exercise *exercise, const RunPlan *plan, const Results *reference,
                            GError **error)
{
    for (int run = 0; run < plan->runs; run++)
        for (size_t i = plan->first_case; i < plan->first_case + plan->case_count; i++) {
            const Round *round = results_round(reference, plan->seed + (guint32)run, i);
            if (!round || round->outputs->len == 0)
                return judge_fail(error, JUDGE_SETUP, "%s: its reference gave no results for case %s",
                                  exercise->driver_path, exercise->cases[i].name);
        }
    return true;
}

static bool prepare(Job *job, Fixture *fixture, GError **error)
{
    const Subject *subject = fixture->subject;
    const Exercise *exercise = exercise_of(subject);
    RunPlan plan = {.seed = subject->attempt->seed,
                    .runs = fixture->seeds,
                    .first_case = exercise->first_case,
                    .case_count = subject->case_count};
    g_autoptr(GBytes) reference = driver_reference(job, exercise, &plan, fixture->inputs, error);
    if (!reference)
        return false;
    fixture->reference = results_parse(reference);
    if (!check_reference(exercise, &plan, fixture->reference, error))
        return false;
    if (!subject->device_only)
        return driver_objects(job, exercise, fixture->runtime, fixture->objects, fixture->inputs, error);
    fixture->executable = driver_program(job, exercise, fixture->runtime, fixture->inputs, error);
    return fixture->executable != NULL;
}

static void add_arguments(const BuiltProgram *program, const RunPlan *plan, Words *argv, Words *reads)
{
    const Unit *device_code = program->subject->device_only ? program->units : NULL;
    if (device_code)
        words_add(reads, device_code->product, device_code->ptx, NULL);
    g_auto(GStrv) data_files = exercise_data_paths(exercise_of(program->subject));
    words_extend(reads, (const char *const *)data_files);
    RunPlan shifted = driver_plan(program->subject, plan);
    driver_arguments(exercise_of(program->subject), &shifted, device_code, argv);
}

static const char *case_name(const Subject *subject, size_t index)
{
    return exercise_of(subject)->cases[exercise_of(subject)->first_case + index].name;
}

static Results *sent_results(const Finished *finished)
{
    const GString *sent = finished->streams[STREAM_RESULTS];
    g_autoptr(GBytes) channel = g_bytes_new_static(sent->str, sent->len);
    return results_parse(channel);
}

// A finding on the first wrong case with that seed, or NULL. It stops at a case that has no results, and
// then sets `*missing` to its name.
static Finding *compare_cases(const BuiltProgram *program, const RunPlan *plan, const Results *sent,
                              guint32 seed, const char **missing)
{
    const Exercise *exercise = exercise_of(program->subject);
    size_t first = driver_plan(program->subject, plan).first_case;
    for (size_t i = first; i < first + plan->case_count; i++) {
        const Round *actual = results_round(sent, seed, i);
        if (!actual) {
            *missing = exercise->cases[i].name;
            return NULL;
        }
        Finding *mismatch = results_compare(exercise, results_round(program->reference, seed, i), actual);
        if (mismatch)
            return mismatch;
    }
    return NULL;
}

static Finding *compare_simulated(const BuiltProgram *program, const RunPlan *plan, const Results *sent)
{
    if (sent->garbled || sent->rounds->len > (size_t)plan->runs * plan->case_count)
        return finding_error(KIND_WRONG_RESULT,
                             "The program wrote into the channel that carries its results.");
    Finding *fault = NULL;
    const char *missing = NULL;
    for (int run = 0; run < plan->runs && !fault && !missing; run++)
        fault = compare_cases(program, plan, sent, plan->seed + (guint32)run, &missing);
    return missing ? finding_error(KIND_WRONG_RESULT,
                                   "In case \"%s\", the program exited before its results were collected.",
                                   missing)
                   : fault;
}

// message = KERNEL " " WORDS
static Finding *wrong_kernel(const Subject *subject, const char *message)
{
    g_autofree char *name = g_strndup(message, strcspn(message, " "));
    Finding *finding =
        finding_error(KIND_COMPILE_ERROR, "%s", message + strlen(name) + (message[strlen(name)] != '\0'));
    source_file_cite(subject->files->pdata[0], name, finding);
    return finding;
}

static bool check_simulated(const BuiltProgram *program, const RunPlan *plan, const Finished *finished,
                            SimulatedResults *results, GError **error)
{
    const Exercise *exercise = exercise_of(program->subject);
    g_autoptr(Results) sent = sent_results(finished);
    if (g_strcmp0(sent->stop, "author") == 0)
        return judge_fail(error, JUDGE_SETUP, "%s: %s", exercise->driver_path, sent->message);
    if (g_strcmp0(sent->stop, "kernel") == 0)
        finding_list_add(results->findings, wrong_kernel(program->subject, sent->message))->hazard = true;
    else if (sent->stop && !finding_list_has_error(results->findings, ALL_KINDS))
        finding_list_add(
            results->findings,
            finding_error(KIND_API_ERROR, "The results could not be collected: %s.", sent->message))
            ->hazard = true;
    if (sent->stop)
        return true;

    Finding *fault = compare_simulated(program, plan, sent);
    if (fault)
        return finding_list_add(results->findings, fault) != NULL;
    results->right = true;
    // Measures are totals over a process, so goals apply only where it ran one case once.
    return (size_t)plan->runs * plan->case_count > 1 ||
           goals_check(exercise, &exercise->cases[exercise->first_case + plan->first_case], results->measures,
                       results->missed_goals, error);
}

static Finding *early_end(const Finished *finished, const Results *sent)
{
    if (sent->stop)
        return finding_error(KIND_CRASH, "CUDA reported: %s.", sent->message);
    if (finished->ending != ENDED_EXIT)
        return native_interruption(finished);
    return finding_error(KIND_WRONG_RESULT,
                         "The program exited with status %d before its results were collected.",
                         finished->code);
}

static bool check_native(const BuiltProgram *program, const RunPlan *plan, const Finished *finished,
                         NativeResults *results, GError **error)
{
    g_autoptr(Results) sent = sent_results(finished);
    if (g_strcmp0(sent->stop, "unavailable") == 0)
        return judge_fail(error, JUDGE_TROUBLE, "%s", sent->message);
    // In a kernel exercise, none of the learner's code runs before the first round.
    if (finished->streams[STREAM_RESULTS]->len == 0 ||
        (program->subject->device_only && sent->rounds->len == 0))
        return judge_fail(error, JUDGE_TROUBLE, "the program did not start on it. %.300s",
                          finished->streams[STREAM_ERROR]->str);
    for (const char *missing = NULL; !missing && results->runs < plan->runs; results->runs++) {
        guint32 seed = plan->seed + (guint32)results->runs;
        g_autoptr(Finding) fault = compare_cases(program, plan, sent, seed, &missing);
        if (missing)
            fault = early_end(finished, sent);
        if (!fault || results->wrong_runs++ > 0)
            continue;
        fault->has_seed = true;
        fault->seed = seed;
        results->fault = g_steal_pointer(&fault);
    }
    return true;
}

// A GPU calls host code many times in one process, so the simulator calls it at least twice.
static int seeds_in_one_process(const Exercise *exercise)
{
    if (exercise->form == FORM_KERNEL)
        return 0;
    return exercise->case_count == 1 ? 2 : 1;
}

static void add_file_hashes(Words *identity, const Exercise *exercise, char **files)
{
    for (; *files; files++) {
        g_autofree char *path = g_build_filename(exercise->directory, *files, NULL);
        words_add(identity, *files, NULL);
        words_add_hash(identity, path);
    }
}

Subject exercise_subject(const Attempt *attempt)
{
    static const SubjectMethods methods = {prepare, add_arguments, case_name, check_simulated, check_native};
    const Exercise *exercise = attempt->exercise;
    Subject subject = {
        .methods = &methods,
        .attempt = attempt,
        .id = exercise->id,
        .foreign = words_new(),
        .identity = words_new(),
        .case_count = exercise->case_count,
        .seeds = seeds_in_one_process(exercise),
        .native_runs = NATIVE_RUNS,
        .device_only = exercise->form == FORM_KERNEL,
        .self_contained = true,
        .has_reference = true,
        .simulator_only = exercise->simulator_only,
        .min_compute_capability = exercise->min_compute_capability,
        .seconds = 30,
        .output_kb = 1024,
    };
    flags_sort(&subject.flags, (const char *const *)exercise->nvcc_flags);
    g_autofree char *harness = driver_harness_folder();
    g_autofree char *chapters = g_canonicalize_filename("../..", exercise->directory);
    words_printf(subject.foreign, "%s/", harness);
    words_printf(subject.foreign, "%s/", chapters);
    words_add(subject.identity, exercise->id, NULL);
    words_add_hash(subject.identity, exercise->yaml_path);
    if (exercise->driver_path)
        words_add_hash(subject.identity, exercise->driver_path);
    words_printf(subject.identity, "%zu %zu %zu", exercise->first_case, exercise->case_count,
                 exercise->cases[exercise->first_case].goal_count);
    add_file_hashes(subject.identity, exercise, exercise->provided);
    add_file_hashes(subject.identity, exercise, exercise->hidden_files);
    g_auto(GStrv) data_files = exercise_data_paths(exercise);
    subject.directory = *data_files ? exercise->directory : NULL;
    return subject;
}
