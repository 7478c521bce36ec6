#include "book/exercise.h"

#include "book/document.h"

#include <math.h>
#include <string.h>

enum { LONGEST_ID = 64, CASE_LIMIT = 256, ENTRY_LIMIT = 64 };

static const char *const form_names[] = {[FORM_KERNEL] = "kernel", [FORM_PROGRAM] = "program", NULL};
static const char *const task_names[] = {
    [TASK_FIX] = "fix", [TASK_WRITE] = "write", [TASK_SCHEDULE] = "schedule", NULL};

const char *exercise_form_name(ExerciseForm form)
{
    return form_names[form];
}

const char *exercise_task_name(ExerciseTask task)
{
    return task_names[task];
}

static bool is_made_of(const char *text, const char *characters)
{
    size_t length = strlen(text);
    return length > 0 && length <= LONGEST_ID && strspn(text, characters) == length;
}

bool exercise_id_is_valid(const char *id)
{
    return is_made_of(id, G_CSET_a_2_z G_CSET_DIGITS "-") && id[0] != '-';
}

bool exercise_file_is_valid(const char *file)
{
    g_autofree char *stem = g_str_has_suffix(file, ".cu") ? g_strndup(file, strlen(file) - 3) : NULL;
    return stem && g_ascii_isalnum(stem[0]) && is_made_of(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_");
}

static bool is_identifier(const char *name)
{
    return is_made_of(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
}

static size_t limited(const Node *node, size_t count, size_t limit)
{
    if (count <= limit)
        return count;
    node_fail(node, "more entries than the limit of %zu", limit);
    return 0;
}

static Goal read_goal(const Node *node)
{
    node_is_map(node, KEYS("measure", "counts", "at_least", "at_most", "message"));
    const Node *measure = node_required(node, "measure");
    Goal goal = {.line = node->line};
    goal.measure = g_strdup(node_line(measure, ""));
    goal.counts = g_strdup(node_line(node_optional(node, "counts"), NULL));
    goal.at_least = node_integer(node_optional(node, "at_least"), G_MININT64);
    goal.at_most = node_integer(node_optional(node, "at_most"), G_MAXINT64);
    goal.message = g_strchomp(g_strdup(node_text(node_required(node, "message"), "")));
    if (!is_identifier(goal.measure))
        node_fail(measure, "a measure's name is letters, digits and underscores");
    if (goal.at_least == G_MININT64 && goal.at_most == G_MAXINT64)
        node_fail(node, "a goal needs 'at_least' or 'at_most'");
    if (goal.at_least > goal.at_most)
        node_fail(node, "'at_least' is above 'at_most', so nothing can meet this goal");
    return goal;
}

static void goal_clear(Goal *goal)
{
    g_free(goal->measure);
    g_free(goal->counts);
    g_free(goal->message);
}

static void read_goals(Case *into, const Node *own, const Node *shared)
{
    size_t own_count = limited(own, node_length(own), ENTRY_LIMIT);
    size_t shared_count = limited(shared, node_length(shared), ENTRY_LIMIT);
    into->goals = g_new0(Goal, own_count + shared_count);
    for (size_t i = 0; i < own_count; i++)
        into->goals[into->goal_count++] = read_goal(node_item(own, i));
    for (size_t i = 0; i < shared_count; i++) {
        Goal goal = read_goal(node_item(shared, i));
        bool replaced = false;
        for (size_t j = 0; j < own_count; j++)
            replaced |= g_str_equal(into->goals[j].measure, goal.measure);
        if (replaced)
            goal_clear(&goal);
        else
            into->goals[into->goal_count++] = goal;
    }
}

static void read_parameters(Case *into, const Node *node)
{
    size_t count = limited(node, node->children->len, ENTRY_LIMIT);
    into->parameters = g_new0(Parameter, count);
    for (size_t i = 0; i < count; i++) {
        const Node *value = node_item(node, i);
        if (g_strv_contains(KEYS("name", "goals"), value->key))
            continue;
        if (!is_identifier(value->key))
            node_fail(value, "a parameter's name is letters, digits and underscores");
        into->parameters[into->parameter_count++] = (Parameter){g_strdup(value->key), node_integer(value, 0)};
    }
}

static void read_cases(Exercise *exercise, const Node *root)
{
    const Node *list = node_required(root, "cases");
    exercise->case_count = limited(list, node_length(list), CASE_LIMIT);
    exercise->cases = g_new0(Case, exercise->case_count);
    for (size_t i = 0; i < exercise->case_count; i++) {
        const Node *node = node_item(list, i);
        if (!node_is_map(node, NULL))
            return;
        Case *added = &exercise->cases[i];
        added->name = g_strdup(node_line(node_required(node, "name"), ""));
        for (size_t j = 0; j < i; j++)
            if (g_str_equal(exercise->cases[j].name, added->name))
                node_fail(node, "another case is named '%s' too", added->name);
        read_parameters(added, node);
        read_goals(added, node_optional(node, "goals"), node_optional(root, "goals"));
    }
}

static char *existing_file(const Exercise *exercise, const Node *root, const char *key, const char *name)
{
    char *path = g_canonicalize_filename(name, exercise->directory);
    const Node *node = node_optional(root, key);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return path;
    if (node)
        node_fail(node, "there is no file %s", path);
    else
        node_fail(root, "there is no %s beside this file, and no '%s' names another", name, key);
    return path;
}

static void read_files(Exercise *exercise, const Node *root)
{
    const Node *file = node_optional(root, "file");
    g_autofree char *usual_name = g_strconcat(exercise->id, ".cu", NULL);
    exercise->file = g_strdup(node_line(file, usual_name));
    if (!exercise_file_is_valid(exercise->file))
        node_fail(file, "expected a name of letters, digits, '-' and '_' that ends in .cu");
    exercise->starter_path = existing_file(exercise, root, "file", exercise->file);
    exercise->driver_path =
        existing_file(exercise, root, "driver", node_line(node_optional(root, "driver"), "driver.cu"));
    if (g_str_equal(exercise->starter_path, exercise->driver_path))
        node_fail(file ? file : root, "the starter and the driver must be two files");

    exercise->solution_path = g_build_filename(exercise->solution_directory, exercise->file, NULL);
    if (!g_file_test(exercise->solution_path, G_FILE_TEST_IS_REGULAR))
        g_clear_pointer(&exercise->solution_path, g_free);
}

static void read_comparison(Exercise *exercise, const Node *root)
{
    const Node *tolerance = node_optional(root, "tolerance");
    node_is_map(tolerance, KEYS("absolute", "relative"));
    exercise->tolerance.absolute = node_amount(node_optional(tolerance, "absolute"), 0);
    exercise->tolerance.relative = node_amount(node_optional(tolerance, "relative"), 0);
    exercise->any_order = node_texts(node_optional(root, "any_order"));
}

static void read_requirements(Exercise *exercise, const Node *root)
{
    exercise->nvcc_flags = node_texts(node_optional(root, "nvcc_flags"));
    exercise->simulator_only = node_boolean(node_optional(root, "simulator_only"), false);
    const Node *node = node_optional(root, "min_compute_capability");
    double capability = node_amount(node, 0);
    if (capability >= 50)
        node_fail(node, "expected major.minor, such as 8.0 for sm_80");
    else
        exercise->min_compute_capability = (int)lround(capability * 10);
}

static void read_teaching(Exercise *exercise, const Node *root)
{
    exercise->story = g_strdup(node_text(node_required(root, "story"), ""));
    exercise->hints = node_texts(node_optional(root, "hints"));
    exercise->hint_count = g_strv_length(exercise->hints);
    exercise->debrief = g_strdup(node_text(node_required(root, "debrief"), ""));
}

static bool read_description(Exercise *exercise, GError **error)
{
    g_autoptr(Document) document = document_load(exercise->yaml_path, error);
    if (!document)
        return false;
    const Node *root = document->root;
    node_is_map(root, KEYS("format", "title", "form", "task", "file", "driver", "fails_with", "cause",
                           "cases", "tolerance", "any_order", "goals", "story", "hints", "debrief",
                           "nvcc_flags", "simulator_only", "min_compute_capability"));
    exercise->title = g_strdup(node_line(node_required(root, "title"), ""));
    exercise->form = node_choice(node_required(root, "form"), form_names);
    exercise->task = node_choice(node_optional(root, "task"), task_names);
    exercise->fails_with = node_kinds(node_required(root, "fails_with"));
    exercise->causes = node_causes(node_optional(root, "cause"));
    read_files(exercise, root);
    read_cases(exercise, root);
    read_comparison(exercise, root);
    read_requirements(exercise, root);
    read_teaching(exercise, root);
    return document_ok(document, error);
}

Exercise *exercise_load(const char *pack, const char *chapter, const char *id, GError **error)
{
    Exercise *exercise = g_new0(Exercise, 1);
    exercise->id = g_strdup(id);
    exercise->directory = g_build_filename(pack, "exercises", chapter, id, NULL);
    exercise->yaml_path = g_build_filename(exercise->directory, "exercise.yaml", NULL);
    exercise->solution_directory = g_build_filename(pack, "solutions", chapter, id, NULL);
    if (read_description(exercise, error))
        return exercise;
    exercise_free(exercise);
    return NULL;
}

static void case_clear(Case *owned)
{
    g_free(owned->name);
    for (size_t i = 0; i < owned->parameter_count; i++)
        g_free(owned->parameters[i].name);
    g_free(owned->parameters);
    for (size_t i = 0; i < owned->goal_count; i++)
        goal_clear(&owned->goals[i]);
    g_free(owned->goals);
}

void exercise_free(Exercise *exercise)
{
    for (size_t i = 0; i < exercise->case_count; i++)
        case_clear(&exercise->cases[i]);
    g_free(exercise->cases);
    g_free(exercise->id);
    g_free(exercise->title);
    g_free(exercise->file);
    g_free(exercise->directory);
    g_free(exercise->yaml_path);
    g_free(exercise->starter_path);
    g_free(exercise->driver_path);
    g_free(exercise->solution_directory);
    g_free(exercise->solution_path);
    g_strfreev(exercise->causes);
    g_strfreev(exercise->any_order);
    g_strfreev(exercise->nvcc_flags);
    g_strfreev(exercise->hints);
    g_free(exercise->story);
    g_free(exercise->debrief);
    g_free(exercise);
}
