// A program that its project's own build makes. Once built, it is judged like any program of the user's.
#include "judge/project/project.h"
#include "judge/subject/built_program.h"

enum { ANSWER_SECONDS = 60, ANSWER_OUTPUT_KB = 4096 };

static const ProjectBuild *build_for(Job *job, const Subject *subject, UnitPurpose purpose, int architecture,
                                     GError **error)
{
    const Attempt *attempt = subject->attempt;
    ProjectRequest request = {purpose, architecture, .prompts = attempt->use_stdin && attempt->on_output};
    return project_build(attempt->project, job, &request, error);
}

static bool reads_input(const char *symbol, bool defined)
{
    (void)defined;
    return text_is_one_of(symbol, "(__wrap_)?(_ZSt3cin|(__isoc\\d+_)?scanf|getchar|fgets|getline)(@.*)?");
}

// The stand-ins leave no intermediate files. Compiling a source again shows what it hides from the simulator,
// and which of its lines depend on the architecture.
static bool inspect_sources(Job *job, BuiltProgram *program, GError **error)
{
    if (!program_compile_units(job, program, error))
        return false;
    for (size_t i = 0; i < program->findings.count; i++)
        if (program->findings.items[i]->log)
            return judge_fail(error, JUDGE_TROUBLE,
                              "a file of the project did not compile apart from its build: %s",
                              program->findings.items[i]->message);
    return true;
}

static bool build(Job *job, BuiltProgram *program, GError **error)
{
    const Subject *subject = program->subject;
    if (subject->build_failure) {
        g_propagate_error(error, g_error_copy(subject->build_failure));
        return false;
    }
    // The subject's files are those of the build for the simulator.
    const ProjectBuild *first = build_for(job, subject, UNIT_FOR_SIMULATOR, 0, error);
    const ProjectBuild *built = first && first->executable
                                    ? build_for(job, subject, program->purpose, program->architecture, error)
                                    : first;
    if (!built)
        return false;
    for (guint i = 0; i < first->sources->len; i++) {
        const ProjectSource *source = &g_array_index(first->sources, ProjectSource, i);
        int simulated = architecture_simulated(source->flags.newest_architecture);
        program->units[i] = (Unit){source->file, &source->flags,
                                   .architecture = flags_architecture(&source->flags, simulated)};
    }
    program->copy = built->copy;
    bool is_inspected =
        built == first && built->executable &&
        (built->copy->mentions_build_macros || project_spec(subject->attempt->project)->is_answer);
    if (is_inspected && !inspect_sources(job, program, error))
        return false;
    if (program->findings.count == 0)
        program->executable = g_strdup(built->executable);
    finding_list_merge(&program->findings, &built->findings);
    program_rename_findings(program, &program->findings);
    g_autofree char *reader = program->executable && subject->input && subject->attempt->on_output
                                  ? symbols_find(program->executable, reads_input)
                                  : NULL;
    program->prompts = reader != NULL;
    return true;
}

void project_subject_open(Subject *subject, Judge *judge)
{
    const Attempt *attempt = subject->attempt;
    subject->build = build;
    subject->files = g_ptr_array_new();
    if (project_spec(attempt->project)->is_answer) {
        subject->may_be_large = false;
        subject->seconds = ANSWER_SECONDS;
        subject->output_kb = ANSWER_OUTPUT_KB;
    }
    attempt_announce(attempt, STAGE_COMPILING);
    g_autoptr(Job) job = job_new(judge, attempt->cancellable);
    const ProjectBuild *built = build_for(job, subject, UNIT_FOR_SIMULATOR, 0, &subject->build_failure);
    for (guint i = 0; built && i < built->sources->len; i++) {
        const ProjectSource *source = &g_array_index(built->sources, ProjectSource, i);
        g_ptr_array_add(subject->files, source->file);
        Flags *flags = &subject->flags;
        flags->newest_architecture = MAX(flags->newest_architecture, source->flags.newest_architecture);
        if (source->flags.specific_architecture == HOPPER_ARCHITECTURE)
            flags->specific_architecture = HOPPER_ARCHITECTURE;
    }
}
