#include "book/exercise.h"

#include "book/document.h"
#include "book/lab.h"

#include <math.h>
#include <string.h>

enum { LONGEST_ID = 64, CASE_LIMIT = 256, ENTRY_LIMIT = 64 };

static const char *const form_names[] = {
    [FORM_KERNEL] = "kernel", [FORM_PROGRAM] = "program", [FORM_PROJECT] = "project", NULL};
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

FileRole file_role(const char *name)
{
    const char *dot = strrchr(name, '.');
    g_autofree char *ending = g_ascii_strdown(dot ? dot + 1 : "", -1);
    if (g_strv_contains(KEYS("cu", "c", "cc", "cpp", "cxx"), ending))
        return FILE_SOURCE;
    return g_strv_contains(KEYS("cuh", "h", "hh", "hpp", "hxx", "inc", "inl"), ending) ? FILE_HEADER
                                                                                       : FILE_DATA;
}

bool exercise_is_lab(const Exercise *exercise)
{
    return exercise->form == FORM_PROJECT || exercise->files[1] || exercise->provided[0];
}

Exercise exercise_with_one_case(const Exercise *exercise, size_t index)
{
    Exercise part = *exercise;
    part.first_case = index;
    part.case_count = 1;
    part.hidden_case_count = 0;
    return part;
}

static bool is_expected_output(const Exercise *exercise, const char *name)
{
    for (const Case *c = exercise->cases; c->name; c++)
        if (g_strcmp0(c->expected_file, name) == 0)
            return true;
    return false;
}

char **exercise_given_files(const Exercise *exercise)
{
    g_autoptr(GStrvBuilder) given = g_strv_builder_new();
    char **lists[] = {exercise->provided,
                      exercise->cases[exercise->first_case].is_hidden ? exercise->hidden_files : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (char **name = lists[i]; name && *name; name++)
            if (!is_expected_output(exercise, *name))
                g_strv_builder_add(given, *name);
    return g_strv_builder_end(given);
}

char **exercise_data_paths(const Exercise *exercise)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_auto(GStrv) given = exercise_given_files(exercise);
    for (char **name = given; *name; name++) {
        g_autofree char *path = g_build_filename(exercise->directory, *name, NULL);
        if (file_role(*name) == FILE_DATA)
            g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}

const Goal *case_goal(const Case *c, const char *measure)
{
    for (size_t i = 0; i < c->goal_count; i++)
        if (g_str_equal(c->goals[i].measure, measure))
            return &c->goals[i];
    return NULL;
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

// A list of words, or one line that is split as a shell would.
static char **read_arguments(const Node *node)
{
    if (!node || node->type != NODE_TEXT)
        return node_texts(node);
    char **words = NULL;
    g_autoptr(GError) error = NULL;
    if (node->text[strcspn(node->text, "<>|")])
        node_fail(node, "no shell reads this; name the input in 'stdin' and the output in 'expect'");
    else if (*node->text && !g_shell_parse_argv(node->text, NULL, &words, &error))
        node_fail(node, "%s", error->message);
    return words ? words : node_texts(NULL);
}

static void read_run(const Exercise *exercise, Case *into, const Node *node)
{
    node_is_map(node, KEYS("name", "goals", "arguments", "stdin", "expect"));
    into->arguments = read_arguments(node_optional(node, "arguments"));
    into->input_file = lab_read_path(exercise, node_optional(node, "stdin"));
    into->expected_file = lab_read_path(exercise, node_optional(node, "expect"));
}

static void read_case(Exercise *exercise, size_t index, const Node *node, const Node *shared_goals)
{
    Case *added = &exercise->cases[index];
    added->is_hidden = index >= exercise->case_count;
    bool is_map = node_is_map(node, NULL);
    added->name = g_strdup(node_line(node_required(node, "name"), ""));
    if (!is_map)
        return;
    for (const Case *other = exercise->cases; other < added; other++)
        if (g_str_equal(other->name, added->name))
            node_fail(node, "another case is named '%s' too", added->name);
    if (exercise->form == FORM_PROJECT)
        read_run(exercise, added, node);
    else
        read_parameters(added, node);
    read_goals(added, node_optional(node, "goals"), shared_goals);
}

static void read_cases(Exercise *exercise, const Node *root)
{
    const Node *open = node_required(root, "cases"), *hidden = node_optional(root, "hidden_cases");
    size_t count = exercise->case_count = limited(open, node_length(open), CASE_LIMIT);
    exercise->hidden_case_count = limited(hidden, node_length(hidden), CASE_LIMIT);
    exercise->cases = g_new0(Case, count + exercise->hidden_case_count + 1);
    for (size_t i = 0; i < count + exercise->hidden_case_count; i++)
        read_case(exercise, i, i < count ? node_item(open, i) : node_item(hidden, i - count),
                  node_optional(root, "goals"));
}

static void read_driver(Exercise *exercise, const Node *root)
{
    const Node *node = node_optional(root, "driver");
    exercise->driver_path = g_canonicalize_filename(node_line(node, "driver.cu"), exercise->directory);
    if (!g_file_test(exercise->driver_path, G_FILE_TEST_IS_REGULAR)) {
        node_fail(node, "there is no file %s", exercise->driver_path);
        node_fail(root, "there is no driver.cu beside this file, and no 'driver' names another");
    }
    const Node *file = node_optional(root, "file");
    if (g_str_equal(exercise->starter_path, exercise->driver_path))
        node_fail(file ? file : root, "the starter and the driver must be two files");
    for (const char *const *key = KEYS("build", "program"); *key; key++)
        node_fail(node_optional(root, *key), "this is only for an exercise with 'form: project'");
}

static void read_build(Exercise *exercise, const Node *root)
{
    exercise->build = g_strdup(node_line(node_required(root, "build"), ""));
    exercise->program = g_strdup(node_line(node_required(root, "program"), ""));
    for (const char *const *key = KEYS("driver", "any_order", "nvcc_flags"); *key; key++)
        node_fail(node_optional(root, *key),
                  "an exercise with 'form: project' has its own build and no driver");
}

static void read_files(Exercise *exercise, const Node *root)
{
    lab_read_own_files(exercise, root);
    exercise->starter_path = g_build_filename(exercise->directory, exercise->file, NULL);
    (exercise->form == FORM_PROJECT ? read_build : read_driver)(exercise, root);
    exercise->solution_path = g_build_filename(exercise->solution_directory, exercise->file, NULL);
    if (!g_file_test(exercise->solution_path, G_FILE_TEST_IS_REGULAR))
        g_clear_pointer(&exercise->solution_path, g_free);
}

static void read_comparison(Exercise *exercise, const Node *root)
{
    const Node *tolerance = node_optional(root, "tolerance");
    exercise->any_order = node_texts(node_optional(root, "any_order"));
    if (exercise->form == FORM_PROJECT) {
        exercise->tolerance.relative = node_amount(tolerance, 0);
        return;
    }
    node_is_map(tolerance, KEYS("absolute", "relative"));
    exercise->tolerance.absolute = node_amount(node_optional(tolerance, "absolute"), 0);
    exercise->tolerance.relative = node_amount(node_optional(tolerance, "relative"), 0);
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
    exercise->debrief = g_strdup(node_text(node_optional(root, "debrief"), ""));
}

static bool read_description(Exercise *exercise, GError **error)
{
    g_autoptr(Document) document = document_load(exercise->yaml_path, error);
    if (!document)
        return false;
    const Node *root = document->root;
    node_is_map(root, KEYS("format", "title", "form", "task", "file", "driver", "fails_with", "cause",
                           "cases", "tolerance", "any_order", "goals", "story", "hints", "debrief",
                           "nvcc_flags", "simulator_only", "min_compute_capability", "files", "provided",
                           "hidden_cases", "hidden_files", "build", "program"));
    exercise->title = g_strdup(node_line(node_required(root, "title"), ""));
    exercise->form = node_choice(node_required(root, "form"), form_names);
    exercise->task = node_choice(node_optional(root, "task"), task_names);
    exercise->fails_with = node_kinds(node_required(root, "fails_with"));
    exercise->causes = node_causes(node_optional(root, "cause"));
    read_files(exercise, root);
    read_cases(exercise, root);
    lab_read_provided_files(exercise, root);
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
    g_strfreev(owned->arguments);
    g_free(owned->input_file);
    g_free(owned->expected_file);
}

void exercise_free(Exercise *exercise)
{
    for (size_t i = 0; i < exercise->case_count + exercise->hidden_case_count; i++)
        case_clear(&exercise->cases[i]);
    g_free(exercise->cases);
    g_free(exercise->id);
    g_free(exercise->title);
    g_strfreev(exercise->files);
    g_strfreev(exercise->provided);
    g_strfreev(exercise->hidden_files);
    g_free(exercise->build);
    g_free(exercise->program);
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
