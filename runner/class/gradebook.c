#include "class/gradebook.h"

const char *const mark_status_names[MARK_STATUSES] = {"ungraded", "pass",    "partial",
                                                      "fail",     "missing", "refused"};

Gradebook *gradebook_new(const char *title, size_t exercise_count)
{
    Gradebook *gradebook = g_new(Gradebook, 1);
    *gradebook = (Gradebook){
        .title = g_strdup(title),
        .exercises = g_new0(GradedExercise, exercise_count),
        .exercise_count = exercise_count,
        .students = g_ptr_array_new(),
        .ignored = g_ptr_array_new_with_free_func(g_free),
        .seeds.hidden = NO_SEED,
        .shard = {1, 1},
    };
    return gradebook;
}

static void student_free(Student *student, size_t exercise_count)
{
    for (Mark *mark = student->marks; mark < student->marks + exercise_count; mark++) {
        g_free(mark->reason);
        g_free(mark->note);
        g_free(mark->file);
        g_free(mark->record);
        g_free(mark->summary);
    }
    g_free(student->marks);
    g_free(student->name);
    g_free(student->given_name);
    g_free(student->system);
    g_free(student->id);
    g_free(student);
}

void gradebook_free(Gradebook *gradebook)
{
    for (guint i = 0; i < gradebook->students->len; i++)
        student_free(gradebook_student(gradebook, i), gradebook->exercise_count);
    for (size_t i = 0; i < gradebook->exercise_count; i++) {
        g_free(gradebook->exercises[i].id);
        g_free(gradebook->exercises[i].title);
        g_free(gradebook->exercises[i].file);
    }
    g_ptr_array_unref(gradebook->students);
    g_ptr_array_unref(gradebook->ignored);
    g_free(gradebook->exercises);
    g_free(gradebook->title);
    g_free(gradebook->roster);
    g_free(gradebook);
}

Student *gradebook_add_student(Gradebook *gradebook, const char *name)
{
    Student *student = g_new(Student, 1);
    *student = (Student){.name = g_strdup(name), .marks = g_new0(Mark, gradebook->exercise_count)};
    g_ptr_array_add(gradebook->students, student);
    return student;
}

double gradebook_possible(const Gradebook *gradebook)
{
    double points = 0;
    for (size_t i = 0; i < gradebook->exercise_count; i++)
        points += gradebook->exercises[i].points;
    return points;
}

size_t gradebook_count(const Gradebook *gradebook, MarkStatus status)
{
    size_t count = 0;
    for (guint i = 0; i < gradebook->students->len; i++)
        for (size_t j = 0; j < gradebook->exercise_count; j++)
            count += gradebook_student(gradebook, i)->marks[j].status == status;
    return count;
}

size_t gradebook_count_reviews(const Gradebook *gradebook)
{
    size_t count = 0;
    for (guint i = 0; i < gradebook->students->len; i++)
        for (size_t j = 0; j < gradebook->exercise_count; j++)
            count += gradebook_student(gradebook, i)->marks[j].review;
    return count;
}

bool student_total(const Gradebook *gradebook, const Student *student, double *total)
{
    bool complete = true;
    *total = 0;
    for (size_t i = 0; i < gradebook->exercise_count; i++) {
        *total += student->marks[i].points;
        complete &= student->marks[i].status != MARK_UNGRADED;
    }
    return complete;
}

static const Finding *deciding_finding(const Verdict *verdict)
{
    for (guint i = 0; i < verdict->findings.count; i++) {
        const Finding *finding = verdict_finding(verdict, i);
        if (verdict->outcome == OUTCOME_PASS        ? finding->review
            : verdict->outcome == OUTCOME_UNCHECKED ? finding->kind == KIND_UNSUPPORTED
                                                    : finding_is_fault(finding))
            return finding;
    }
    return NULL;
}

char *verdict_reason(const Verdict *verdict)
{
    const Finding *finding = deciding_finding(verdict);
    if (finding && finding->site_count > 0)
        return g_strdup_printf("%s, line %d: %s", kind_name(finding->kind), finding->sites[0].line,
                               finding->message);
    if (finding)
        return g_strdup_printf("%s: %s", kind_name(finding->kind), finding->message);
    if (verdict->outcome == OUTCOME_PASS)
        return NULL;
    return g_strdup(verdict->problem ? verdict->problem : verdict->gpu.reason);
}

static json_t *with_keys(const json_t *object, const char *const *keys)
{
    json_t *part = json_object();
    for (; *keys; keys++)
        if (json_object_get(object, *keys))
            json_object_set(part, *keys, json_object_get(object, *keys));
    return part;
}

static char *summary_of(const Verdict *verdict)
{
    json_t *whole = verdict_to_json(verdict);
    json_t *summary = with_keys(
        whole, (const char *[]){"verdict", "seed", "source_hash", "toolchain", "judges", "gpu", NULL});
    json_t *findings = json_array();
    for (guint i = 0; i < verdict->findings.count; i++) {
        const Finding *finding = verdict_finding(verdict, i);
        json_t *brief =
            with_keys(json_array_get(json_object_get(whole, "findings"), i),
                      (const char *[]){"kind", "severity", "message", "cause_id", "consequence_of", NULL});
        json_t *sites = json_array();
        for (size_t j = 0; j < finding->site_count; j++)
            json_array_append_new(
                sites, json_pack("{ss si}", "file", finding->sites[j].file, "line", finding->sites[j].line));
        json_object_set_new(brief, "sites", sites);
        json_array_append_new(findings, brief);
    }
    json_object_set_new(summary, "findings", findings);
    char *text = json_dumps(summary, JSON_COMPACT);
    json_decref(summary);
    json_decref(whole);
    return text;
}

bool verdict_has_hidden_seed(const Verdict *verdict, const Gradebook *gradebook)
{
    return verdict->seed != gradebook->seeds.open;
}

static char *hidden_seed_reason(const Verdict *verdict)
{
    const Finding *finding = deciding_finding(verdict);
    return g_strdup_printf("%s: The results are right for the inputs that students have. Grading also uses "
                           "other inputs, and with those the file %s.",
                           finding ? kind_name(finding->kind) : outcome_name(verdict->outcome),
                           verdict->outcome == OUTCOME_FAIL ? "fails" : "could not be checked");
}

// The header may be one that the student forgot to hand in, or one that this machine lacks.
static bool lacks_header(const Verdict *verdict)
{
    return verdict_has_error(verdict, KIND_COMPILE_ERROR) &&
           strstr(verdict_finding(verdict, 0)->message, "No such file");
}

void mark_from_verdict(Mark *mark, const Gradebook *gradebook, size_t index, const Verdict *verdict)
{
    const GradedExercise *exercise = &gradebook->exercises[index];
    bool hidden = verdict_has_hidden_seed(verdict, gradebook);
    // Many starters give right results and race, and handing one back earns nothing.
    bool partial = exercise->partial > 0 && !mark->starter && verdict_right_but_racy(verdict);
    mark->status = verdict->outcome == OUTCOME_PASS        ? MARK_PASS
                   : verdict->outcome == OUTCOME_UNCHECKED ? MARK_UNGRADED
                   : partial                               ? MARK_PARTIAL
                                                           : MARK_FAIL;
    mark->points = mark->status == MARK_PASS      ? exercise->points
                   : mark->status == MARK_PARTIAL ? exercise->partial
                                                  : 0;
    mark->review |=
        hidden || lacks_header(verdict) || verdict_needs_review(verdict) || verdict_may_be_transient(verdict);
    mark->reason = hidden ? hidden_seed_reason(verdict) : verdict_reason(verdict);
    mark->summary = summary_of(verdict);
}

char *mark_explanation(const Mark *mark)
{
    return g_strstrip(g_strconcat(mark->starter ? "The starter's code is unchanged. " : "",
                                  mark->reason ? mark->reason : "", " ", mark->note, NULL));
}

Points points_of(double value)
{
    Points points;
    g_ascii_formatd(points.text, sizeof points.text, "%.4f", value);
    char *end = points.text + strlen(points.text) - 1;
    while (*end == '0')
        *end-- = '\0';
    if (*end == '.')
        *end = '\0';
    return points;
}
