#include "judge/subject/lab_project.h"

#include "book/files.h"
#include "judge/project/project.h"
#include "judge/subject/goals.h"
#include "judge/subject/lab_files.h"

// The open cases' folder must not hold the hidden cases' files, so each has a build of its own.
typedef struct {
    char *folder;
    Project *project;
} LabBuild;

struct LabProject {
    Judge *judge;
    const Attempt *attempt;
    GPtrArray *own_files; // of SourceFile, in the exercise's order; NULL until they are read
    LabBuild open, hidden;
    char *input, *expected; // of the last case
};

LabProject *lab_project_new(Judge *judge, const Attempt *attempt)
{
    LabProject *lab = g_new(LabProject, 1);
    *lab = (LabProject){judge, .attempt = attempt};
    return lab;
}

static void build_clear(LabBuild *build)
{
    project_free(build->project);
    if (build->folder)
        remove_tree(build->folder);
    g_free(build->folder);
    *build = (LabBuild){0};
}

void lab_project_free(LabProject *lab)
{
    if (!lab)
        return;
    build_clear(&lab->open);
    build_clear(&lab->hidden);
    g_clear_pointer(&lab->own_files, g_ptr_array_unref);
    g_free(lab->input);
    g_free(lab->expected);
    g_free(lab);
}

static bool copy_given_file(const Exercise *exercise, const char *name, const char *folder, GError **error)
{
    g_autoptr(GFile) from = g_file_new_build_filename(exercise->directory, name, NULL);
    g_autoptr(GFile) to = g_file_new_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(g_file_peek_path(to));
    g_mkdir_with_parents(parent, 0700);
    return g_file_copy(from, to, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, error);
}

static bool lay_out(const LabProject *lab, const Exercise *exercise, const char *folder, GError **error)
{
    g_auto(GStrv) given = exercise_given_files(exercise);
    for (char **name = given; *name; name++)
        if (!copy_given_file(exercise, *name, folder, error))
            return false;
    for (guint i = 0; i < lab->own_files->len; i++) {
        const SourceFile *file = lab->own_files->pdata[i];
        // Only a part of a refused file was read, so the compiler gets the reason instead.
        g_autoptr(Finding) refusal = source_file_refusal(file);
        g_autofree char *code =
            refusal ? g_strdup_printf("#error %s\n", refusal->message) : g_strdup(file->code);
        if (!files_write_below(folder, exercise->files[i], code, strlen(code), 0600, error))
            return false;
    }
    return true;
}

static Project *project_for(LabProject *lab, const Exercise *exercise, GError **error)
{
    LabBuild *build = exercise->cases[exercise->first_case].is_hidden ? &lab->hidden : &lab->open;
    if (build->project)
        return build->project;
    build_clear(build);
    if ((!lab->own_files && !(lab->own_files = lab_files_read_own(lab->attempt, error))) ||
        !(build->folder = cleanup_make_folder(lab->judge->cleanup, error)) ||
        !lay_out(lab, exercise, build->folder, error))
        return NULL;
    return build->project = project_new(lab->judge, &(ProjectSpec){build->folder, exercise->build,
                                                                   exercise->program, .is_answer = true});
}

static bool read_case_file(const Exercise *exercise, const char *name, char **text, GError **error)
{
    g_clear_pointer(text, g_free);
    g_autofree char *path = name ? g_build_filename(exercise->directory, name, NULL) : NULL;
    return !path || (*text = files_read_text(path, error));
}

bool lab_project_prepare(LabProject *lab, Attempt *attempt, GError **error)
{
    const Exercise *exercise = attempt->exercise;
    const Case *c = &exercise->cases[exercise->first_case];
    if (!(attempt->project = project_for(lab, exercise, error)) ||
        !read_case_file(exercise, c->input_file, &lab->input, error) ||
        !read_case_file(exercise, c->expected_file, &lab->expected, error))
        return false;
    attempt->exercise = NULL;
    attempt->arguments = (const char *const *)c->arguments;
    attempt->input_text = lab->input;
    attempt->expected_output = lab->expected;
    attempt->tolerance = exercise->tolerance.relative;
    attempt->without_gpu |= exercise->simulator_only;
    return true;
}

static void rename_site(json_t *value, const void *attempt)
{
    const char *file = json_text_at(value, "file");
    if (file && !g_path_is_absolute(file)) {
        g_autofree char *name = lab_file_name(attempt, file);
        json_object_set_new(value, "file", json_text(name));
    }
}

// The learner's files come first, as they were given: the build's copies are not always the same text.
static void name_sources(const LabProject *lab, Verdict *verdict)
{
    size_t count = 0;
    g_autofree Source **built = (Source **)g_ptr_array_steal(verdict->sources, &count);
    for (guint i = 0; i < lab->own_files->len; i++)
        g_ptr_array_add(verdict->sources, source_file_text(lab->own_files->pdata[i]));
    for (size_t i = 0; i < count; i++) {
        g_autofree char *name = built[i]->name;
        built[i]->name = g_path_is_absolute(name) ? g_strdup(name) : lab_file_name(lab->attempt, name);
        bool is_known = verdict_source(verdict, built[i]->name);
        g_ptr_array_add(verdict->sources, built[i]);
        if (is_known)
            g_ptr_array_remove_index(verdict->sources, verdict->sources->len - 1);
    }
}

static void hold_to_goals(const Exercise *exercise, Verdict *verdict)
{
    const Case *c = &exercise->cases[exercise->first_case];
    g_auto(FindingList) missed = {0};
    g_autoptr(GError) failure = NULL;
    if (goals_check(exercise, c, verdict->measures, &missed, &failure)) {
        goals_check_efficiency(c, verdict->measures, verdict->efficiency, &missed);
        verdict_add_findings(verdict, &missed);
    } else {
        verdict->problem = g_utf8_make_valid(failure->message, -1);
        verdict->broken_setup = true;
    }
    verdict_decide(verdict);
}

void lab_project_finish(LabProject *lab, const Exercise *exercise, Verdict *verdict)
{
    if (verdict->outcome == OUTCOME_PASS)
        hold_to_goals(exercise, verdict);
    findings_visit(&verdict->findings, rename_site, lab->attempt);
    json_visit(verdict->efficiency, rename_site, lab->attempt);
    name_sources(lab, verdict);
    g_autofree char *output = verdict->output, *error_output = verdict->error_output;
    verdict->output = g_strdup("");
    verdict->error_output = g_strdup("");
    verdict_add_output(verdict, exercise->cases[exercise->first_case].name, output, error_output);
    g_free(verdict->source_hash);
    verdict->source_hash = source_files_hash(lab->own_files);
    verdict->exercise = g_strdup(exercise->id);
    verdict->cases = 1;
}
