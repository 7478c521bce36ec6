#include "judge/subject/subject.h"

#include "judge/subject/built_program.h"
#include "judge/subject/lab_files.h"

enum { WALL_FACTOR = 6 };

static bool add_file(Subject *subject, const char *path, GError **error)
{
    SourceFile *file = source_file_read(path, path, false, error);
    if (file)
        g_ptr_array_add(subject->files, file);
    return file != NULL;
}

bool subject_open(Subject *subject, Judge *judge, const Attempt *attempt, GError **error)
{
    *subject = attempt->exercise ? exercise_subject(attempt) : program_subject(attempt, judge->input);
    if (attempt->project) {
        project_subject_open(subject, judge);
        return true;
    }
    subject->build = program_build_files;
    subject->files = g_ptr_array_new_with_free_func((GDestroyNotify)source_file_free);
    if (attempt->exercise)
        return lab_files_read(subject, error);
    for (const char *const *path = attempt->files; *path; path++)
        if (!add_file(subject, *path, error))
            return false;
    return true;
}

void subject_clear(Subject *subject)
{
    g_clear_pointer(&subject->files, g_ptr_array_unref);
    g_clear_pointer(&subject->headers, g_ptr_array_unref);
    g_clear_pointer(&subject->source_hash, g_free);
    g_clear_pointer(&subject->foreign, g_ptr_array_unref);
    g_clear_pointer(&subject->identity, g_ptr_array_unref);
    g_clear_pointer(&subject->fixed_input, input_free);
    g_clear_error(&subject->build_failure);
    flags_clear(&subject->flags);
}

int subject_architecture(const Subject *subject)
{
    return architecture_simulated(MAX(subject->flags.newest_architecture, subject->min_compute_capability));
}

Process subject_limits(const Job *job, const Subject *subject)
{
    const Limits *limits = &job->judge->options.limits;
    gint64 seconds = limits->seconds ? limits->seconds : subject->seconds;
    return (Process){
        .directory = subject->directory        ? subject->directory
                     : subject->self_contained ? "/"
                                               : NULL,
        .input = subject->input,
        .cpu_seconds = seconds,
        .wall_seconds = WALL_FACTOR * seconds,
        .output_bytes = 1024 * (limits->output_kb ? limits->output_kb : subject->output_kb),
    };
}

Fixture fixture_new(const Subject *subject, Runtime runtime, int seeds)
{
    return (Fixture){subject, runtime, seeds, .objects = words_new(), .inputs = json_object()};
}

void fixture_clear(Fixture *fixture)
{
    g_ptr_array_unref(fixture->objects);
    g_free(fixture->executable);
    results_free(fixture->reference);
    json_decref(fixture->inputs);
}

Finding *native_interruption(const Finished *finished)
{
    if (finished->ending == ENDED_SIGNAL)
        return finding_error(KIND_CRASH, "The program was ended by a signal: %s.",
                             g_strsignal(finished->code));
    return finished->ending == ENDED_EXIT
               ? NULL
               : finding_error(KIND_LIMIT, "The program did not end within its limits.");
}
