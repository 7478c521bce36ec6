#include "class/results.h"

#include "book/error.h"
#include "book/paths.h"
#include "class/marks_folder.h"
#include "judge/base/support.h"

#define RECORD_PREFIX MARKS_VERDICTS "/"
enum { KEY_LENGTH = 64, DUMP_FLAGS = JSON_REAL_PRECISION(12) };

json_t *points_json(double points)
{
    return json_loads(points_of(points).text, JSON_DECODE_ANY, NULL);
}

json_t *results_assignment(const Gradebook *gradebook)
{
    json_t *exercises = json_array();
    for (const GradedExercise *exercise = gradebook->exercises;
         exercise < gradebook->exercises + gradebook->exercise_count; exercise++)
        json_array_append_new(exercises,
                              json_pack("{ss ss ss so so so sO*}", "id", exercise->id, "title",
                                        exercise->title, "file", exercise->files[0], "files",
                                        json_texts((const char *const *)exercise->files), "points",
                                        points_json(exercise->points), "partial",
                                        points_json(exercise->partial), "marks", exercise->part_marks));
    GradingSeeds seeds = gradebook->seeds;
    return json_pack("{ss sI so? so so}", "title", gradebook->title, "seed", (json_int_t)seeds.open,
                     "hidden_seed", seeds.hidden == NO_SEED ? NULL : json_integer(seeds.hidden), "points",
                     points_json(gradebook_possible(gradebook)), "exercises", exercises);
}

json_t *part_marks_json(const PartMarks *marks, const Exercise *exercise)
{
    json_t *cases = json_object(), *goals = json_object();
    for (size_t i = 0; i < exercise->case_count; i++)
        json_object_set_new(cases, exercise->cases[i].name, points_json(marks->case_points[i]));
    for (size_t i = 0; i < marks->goal_count; i++)
        json_object_set_new(goals, marks->goals[i].measure, points_json(marks->goals[i].points));
    return json_pack("{so so so so}", "cases", cases, "hidden_cases", points_json(marks->hidden_points),
                     "goals", goals, "race_deduction", points_json(marks->race_deduction));
}

static json_t *parts_json(const Mark *mark)
{
    json_t *parts = mark->parts ? json_array() : NULL;
    for (guint i = 0; parts && i < mark->parts->len; i++) {
        const MarkPart *part = &g_array_index(mark->parts, MarkPart, i);
        json_array_append_new(parts,
                              json_pack("{ss so so ss? ss?}", "name", part->name, "points",
                                        points_json(part->points), "possible", points_json(part->possible),
                                        "reason", part->reason, "detail", part->detail));
    }
    return parts;
}

static json_t *override_json(const Mark *mark)
{
    if (!mark->override_reason)
        return NULL;
    return json_pack("{ss ss so?}", "reason", mark->override_reason, "status",
                     mark_status_names[mark->judged_status], "points",
                     mark->judged_status == MARK_UNGRADED ? NULL : points_json(mark->judged_points));
}

static json_t *mark_json(const Mark *mark)
{
    g_autofree char *record = mark->record ? g_strconcat(RECORD_PREFIX, mark->record, ".json", NULL) : NULL;
    json_t *json = json_pack("{ss so? sb ss? ss? ss? sb ss?}", "status", mark_status_names[mark->status],
                             "points", mark->status == MARK_UNGRADED ? NULL : points_json(mark->points),
                             "review", mark->review, "reason", mark->reason, "note", mark->note, "file",
                             mark->file, "starter", mark->starter, "record", record);
    json_object_update_new(json, json_pack("{so* so* ss* so*}", "parts", parts_json(mark), "override",
                                           override_json(mark), "code_hash", mark->code_hash, "equals_model",
                                           mark->code_hash ? json_boolean(mark->equals_model) : NULL));
    if (mark->summary)
        json_object_update_new(json, json_loads(mark->summary, 0, NULL));
    return json;
}

static json_t *student_json(const Gradebook *gradebook, const Student *student)
{
    json_t *marks = json_object();
    bool review = false;
    for (size_t i = 0; i < gradebook->exercise_count; i++) {
        json_object_set_new(marks, gradebook->exercises[i].id, mark_json(&student->marks[i]));
        review |= student->marks[i].review;
    }
    double total = 0;
    bool complete = student_total(gradebook, student, &total);
    return json_pack("{ss ss ss? ss? sb ss* si so? sb so}", "student", student->name, "name",
                     student->given_name, "system", student->system, "id", student->id, "late", student->late,
                     "late_by", student->late_by, "position", student->position, "total",
                     complete ? points_json(total) : NULL, "review", review, "results", marks);
}

static void write_value(FILE *file, const char *before, json_t *value)
{
    (void)fputs(before, file);
    json_dumpf(value, file, DUMP_FLAGS | JSON_ENCODE_ANY);
    json_decref(value);
}

// One student on each line, so that only one is in memory as JSON at a time.
void results_write(FILE *file, const Gradebook *gradebook)
{
    json_t *ignored = json_array();
    for (guint i = 0; i < gradebook->ignored->len; i++)
        json_array_append_new(ignored, json_string(gradebook->ignored->pdata[i]));
    write_value(file, "{\"schema\": ", json_integer(GRADEBOOK_FORMAT));
    write_value(file, ", \"warpbook\": ", json_string(warpbook_version));
    write_value(file, ",\n\"assignment\": ", results_assignment(gradebook));
    write_value(file, ",\n\"shard\": ",
                json_pack("{si si ss}", "index", gradebook->shard.index, "count", gradebook->shard.count,
                          "roster", gradebook->roster));
    write_value(file, ",\n\"ignored\": ", ignored);
    (void)fputs(",\n\"students\": [", file);
    for (guint i = 0; i < gradebook->students->len; i++)
        write_value(file, i ? ",\n" : "\n", student_json(gradebook, gradebook_student(gradebook, i)));
    (void)fputs("\n]}\n", file);
}

// Removes the key, so that what is left of a mark is its summary.
static char *take_text(json_t *object, const char *key)
{
    char *text = g_strdup(json_text_at(object, key));
    json_object_del(object, key);
    return text;
}

static bool take_flag(json_t *object, const char *key)
{
    bool flag = json_is_true(json_object_get(object, key));
    json_object_del(object, key);
    return flag;
}

static double take_number(json_t *object, const char *key)
{
    double number = json_number_value(json_object_get(object, key));
    json_object_del(object, key);
    return number;
}

// MARK_STATUSES if it is none.
static MarkStatus take_status(json_t *object)
{
    g_autofree char *name = take_text(object, "status");
    MarkStatus status = 0;
    while (status < MARK_STATUSES && g_strcmp0(name, mark_status_names[status]) != 0)
        status++;
    return status;
}

static bool take_parts(Mark *mark, json_t *json)
{
    json_auto_t *parts = json_incref(json_object_get(json, "parts"));
    json_object_del(json, "parts");
    for (size_t i = 0; i < json_array_size(parts); i++) {
        json_t *part = json_array_get(parts, i);
        if (!json_text_at(part, "name"))
            return false;
        mark_add_part(mark, (MarkPart){take_text(part, "name"), take_number(part, "points"),
                                       take_number(part, "possible"), take_text(part, "reason"),
                                       take_text(part, "detail")});
    }
    return true;
}

static bool take_override(Mark *mark, json_t *json)
{
    json_auto_t *override = json_incref(json_object_get(json, "override"));
    if (!override)
        return true;
    json_object_del(json, "override");
    mark->override_reason = take_text(override, "reason");
    mark->judged_points = take_number(override, "points");
    mark->judged_status = take_status(override);
    return mark->judged_status < MARK_STATUSES;
}

static bool read_mark(Mark *mark, json_t *json)
{
    if (!take_parts(mark, json) || !take_override(mark, json))
        return false;
    mark->status = take_status(json);
    mark->code_hash = take_text(json, "code_hash");
    mark->equals_model = take_flag(json, "equals_model");
    mark->points = take_number(json, "points");
    mark->review = take_flag(json, "review");
    mark->starter = take_flag(json, "starter");
    mark->reason = take_text(json, "reason");
    mark->note = take_text(json, "note");
    mark->file = take_text(json, "file");
    g_autofree char *record = take_text(json, "record");
    if (record && g_regex_match_simple("^" RECORD_PREFIX "[0-9a-f]{64}\\.json$", record, 0, 0)) {
        mark->record = g_strndup(record + strlen(RECORD_PREFIX), KEY_LENGTH);
        mark->summary = json_dumps(json, JSON_COMPACT);
    }
    return mark->status < MARK_STATUSES && !record == !mark->record;
}

static bool read_student(Gradebook *gradebook, json_t *json)
{
    g_autofree char *name = take_text(json, "student");
    Student *student = gradebook_add_student(gradebook, name);
    student->given_name = take_text(json, "name");
    student->system = take_text(json, "system");
    student->id = take_text(json, "id");
    student->late = take_flag(json, "late");
    student->late_by = take_text(json, "late_by");
    student->position = (int)take_number(json, "position");
    bool valid = name && student->given_name;
    for (size_t i = 0; valid && i < gradebook->exercise_count; i++)
        valid = read_mark(&student->marks[i],
                          json_object_get(json_object_get(json, "results"), gradebook->exercises[i].id));
    return valid;
}

static bool read_exercise(GradedExercise *exercise, json_t *json)
{
    // Results that were written before labs in several files have only "file".
    const json_t *files = json_object_get(json, "files");
    *exercise = (GradedExercise){take_text(json, "id"),
                                 take_text(json, "title"),
                                 g_new0(char *, json_array_size(files) + 2),
                                 take_number(json, "points"),
                                 take_number(json, "partial"),
                                 json_incref(json_object_get(json, "marks"))};
    exercise->files[0] = take_text(json, "file");
    for (size_t i = 1; i < json_array_size(files) && exercise->files[i - 1]; i++)
        exercise->files[i] = g_strdup(json_string_value(json_array_get(files, i)));
    return exercise->id && exercise->title && exercise->files[0];
}

static Gradebook *read_gradebook(json_t *json)
{
    const char *title = NULL;
    const char *roster = NULL;
    json_int_t seed = 0;
    Shard shard;
    json_t *exercises = NULL;
    json_t *ignored = NULL;
    json_t *students = NULL;
    if (json_unpack(json, "{s{ss sI so} s{si si ss} so so}", "assignment", "title", &title, "seed", &seed,
                    "exercises", &exercises, "shard", "index", &shard.index, "count", &shard.count, "roster",
                    &roster, "ignored", &ignored, "students", &students) != 0)
        return NULL;
    g_autoptr(Gradebook) gradebook = gradebook_new(title, json_array_size(exercises));
    const json_t *hidden = json_object_get(json_object_get(json, "assignment"), "hidden_seed");
    gradebook->seeds = (GradingSeeds){
        (guint32)seed, json_is_integer(hidden) ? (gint64)(guint32)json_integer_value(hidden) : NO_SEED};
    gradebook->shard = shard;
    gradebook->roster = g_strdup(roster);
    bool valid = shard.index >= 1 && shard.index <= shard.count;
    for (size_t i = 0; valid && i < json_array_size(exercises); i++)
        valid = read_exercise(&gradebook->exercises[i], json_array_get(exercises, i));
    for (size_t i = 0; valid && i < json_array_size(students); i++)
        valid = read_student(gradebook, json_array_get(students, i));
    for (size_t i = 0; i < json_array_size(ignored); i++)
        if (json_is_string(json_array_get(ignored, i)))
            g_ptr_array_add(gradebook->ignored, g_strdup(json_string_value(json_array_get(ignored, i))));
    return valid ? g_steal_pointer(&gradebook) : NULL;
}

Gradebook *results_read(const char *path, GError **error)
{
    json_error_t problem;
    json_t *json = json_load_file(path, 0, &problem);
    Gradebook *gradebook = NULL;
    if (!json)
        book_fail(error, "cannot read %s: %s", path, problem.text);
    else if (json_integer_at(json, "schema") > GRADEBOOK_FORMAT)
        book_fail(error, "%s was written by a newer Warpbook", path);
    else if (!(gradebook = read_gradebook(json)))
        book_fail(error, "%s is not what `warpbook grade` writes", path);
    json_decref(json);
    return gradebook;
}
