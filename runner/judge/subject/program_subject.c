// A user's own program. It has one case, and its exit status says whether its results were right.
#include "judge/subject/built_program.h"

static bool prepare(Job *job, Fixture *fixture, GError **error)
{
    (void)job, (void)fixture, (void)error;
    return true;
}

static void add_arguments(const BuiltProgram *program, const RunPlan *plan, Words *argv, Words *reads)
{
    (void)plan, (void)reads;
    words_extend(argv, program->subject->attempt->arguments);
}

static const char *case_name(const Subject *subject, size_t index)
{
    (void)subject, (void)index;
    return NULL;
}

static Finding *failed_exit(const Finished *finished)
{
    return finding_error(KIND_WRONG_RESULT, "The program exited with status %d.", finished->code);
}

static bool check_simulated(const BuiltProgram *program, const RunPlan *plan, const Finished *finished,
                            SimulatedResults *results, GError **error)
{
    (void)program, (void)plan, (void)error;
    results->right = finished->code == 0;
    if (!results->right && !finding_list_has_error(results->findings, KIND_BIT(KIND_UNSUPPORTED)))
        finding_list_add(results->findings, failed_exit(finished));
    return true;
}

static bool check_native(const BuiltProgram *program, const RunPlan *plan, const Finished *finished,
                         NativeResults *results, GError **error)
{
    (void)program, (void)plan;
    results->runs = 1;
    if (finished_well(finished))
        return true;
    const char *said = finished->streams[STREAM_ERROR]->str;
    if (strstr(said, "error while loading shared libraries"))
        return judge_fail(error, JUDGE_TROUBLE, "the program did not start on it. %.300s", said);
    results->wrong_runs = 1;
    results->fault = finished->ending == ENDED_EXIT ? failed_exit(finished) : native_interruption(finished);
    return true;
}

Subject program_subject(const Attempt *attempt, Input *input)
{
    static const SubjectMethods methods = {prepare, add_arguments, case_name, check_simulated, check_native};
    Subject subject = {
        .methods = &methods,
        .attempt = attempt,
        .foreign = words_new(),
        .case_count = 1,
        .native_runs = 1,
        .input = attempt->use_stdin ? input : NULL,
        .seconds = 300,
        .output_kb = 16384,
    };
    flags_sort(&subject.flags, attempt->nvcc_flags);
    return subject;
}
