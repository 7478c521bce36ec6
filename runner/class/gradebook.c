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
        g_free(mark->override_reason);
        g_free(mark->code_hash);
        g_clear_pointer(&mark->parts, g_array_unref);
    }
    g_free(student->marks);
    g_free(student->name);
    g_free(student->given_name);
    g_free(student->system);
    g_free(student->id);
    g_free(student->late_by);
    g_free(student);
}

void gradebook_free(Gradebook *gradebook)
{
    for (guint i = 0; i < gradebook->students->len; i++)
        student_free(gradebook_student(gradebook, i), gradebook->exercise_count);
    for (size_t i = 0; i < gradebook->exercise_count; i++) {
        g_free(gradebook->exercises[i].id);
        g_free(gradebook->exercises[i].title);
        g_strfreev(gradebook->exercises[i].files);
        json_decref(gradebook->exercises[i].part_marks);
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

bool verdict_has_hidden_seed(const Verdict *verdict, const Gradebook *gradebook)
{
    return verdict->seed != gradebook->seeds.open;
}

const char *verdict_fault_kind(const Verdict *verdict)
{
    const Finding *finding = deciding_finding(verdict);
    return finding ? kind_name(finding->kind) : outcome_name(verdict->outcome);
}

void mark_add_note(Mark *mark, const char *sentence)
{
    g_autofree char *before = mark->note;
    mark->note = before ? g_strjoin(" ", before, sentence, NULL) : g_strdup(sentence);
}

void mark_flag(Mark *mark, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    mark_add_note(mark, sentence);
    mark->review = true;
}

static void part_clear(MarkPart *part)
{
    g_free(part->name);
    g_free(part->reason);
    g_free(part->detail);
}

void mark_add_part(Mark *mark, MarkPart part)
{
    if (!mark->parts) {
        mark->parts = g_array_new(false, false, sizeof(MarkPart));
        g_array_set_clear_func(mark->parts, (GDestroyNotify)part_clear);
    }
    g_array_append_val(mark->parts, part);
}

char *mark_part_score(const MarkPart *part)
{
    if (part->possible > 0)
        return g_strdup_printf("%s of %s", points_of(part->points).text, points_of(part->possible).text);
    return g_strdup(part->points < 0 ? points_of(part->points).text : part->reason ? "" : "passed");
}

char *mark_explanation(const Mark *mark)
{
    if (mark->override_reason)
        return g_strconcat("The course's staff set this mark: ", mark->override_reason, NULL);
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
