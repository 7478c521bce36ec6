// A user's own program. It has one case. Its exit status, and its output if one is expected, say whether its
// results were right.
#include "judge/subject/built_program.h"
#include "judge/subject/expected_output.h"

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

// For a process that exited. NULL if its results are right.
static Finding *wrong_result(const Attempt *attempt, const Finished *finished)
{
    if (finished->code != 0)
        return finding_error(KIND_WRONG_RESULT, "The program exited with status %d.", finished->code);
    if (!attempt->expected_output)
        return NULL;
    g_autofree char *output = text_of_bytes(finished->streams[STREAM_OUT]);
    return expected_output_compare(attempt->expected_output, output, attempt->tolerance);
}

static bool check_simulated(const BuiltProgram *program, const RunPlan *plan, const Finished *finished,
                            SimulatedResults *results, GError **error)
{
    (void)plan, (void)error;
    g_autoptr(Finding) fault = wrong_result(program->subject->attempt, finished);
    results->right = !fault;
    if (fault && !finding_list_has_error(results->findings, KIND_BIT(KIND_UNSUPPORTED)))
        finding_list_add(results->findings, g_steal_pointer(&fault));
    return true;
}

static bool check_native(const BuiltProgram *program, const RunPlan *plan, const Finished *finished,
                         NativeResults *results, GError **error)
{
    (void)plan;
    const char *said = finished->streams[STREAM_ERROR]->str;
    if (!finished_well(finished) && strstr(said, "error while loading shared libraries"))
        return judge_fail(error, JUDGE_TROUBLE, "the program did not start on it. %.300s", said);
    results->fault = finished->ending == ENDED_EXIT ? wrong_result(program->subject->attempt, finished)
                                                    : native_interruption(finished);
    results->runs = 1;
    results->wrong_runs = results->fault != NULL;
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
        .has_reference = attempt->expected_output != NULL,
        .may_be_large = true,
        .input = attempt->use_stdin ? input : NULL,
        .seconds = 300,
        .output_kb = 16384,
    };
    if (attempt->input_text)
        subject.input = subject.fixed_input = input_new_fixed(attempt->input_text);
    flags_sort(&subject.flags, attempt->nvcc_flags);
    return subject;
}
