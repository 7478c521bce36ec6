// What the book gives the judge and the screen, which no command prints.
#include "book/answers.h"
#include "book/workspace.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>

#define BASICS "format: 1\ntitle: t\nform: program\nfails_with: host-race\nstory: s\ndebrief: d\n"

typedef struct {
    char *root;
    Book *book;
} Fixture;

static void put(const Fixture *fixture, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(fixture->root, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void set_up(Fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
    fixture->root = g_dir_make_tmp("book-test-XXXXXX", NULL);
    put(fixture, "exercises/c/a/exercise.yaml", BASICS "cases: [{name: one}]\n");
    put(fixture, "exercises/c/a/a.cu", "x = 1;\r\n{ y; z; }\r\nx = 2;\r\n");
    put(fixture, "exercises/c/a/driver.cu", "");
    put(fixture, "solutions/c/a/a.cu", "model\n");
    put(fixture, "exercises/c/b/exercise.yaml", BASICS "cases: [{name: one}]\ndriver: ../a/driver.cu\n");
    put(fixture, "exercises/c/b/b.cu", "b\n");
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED, int type G_GNUC_UNUSED,
                        struct FTW *walk G_GNUC_UNUSED)
{
    return remove(path);
}

static void tear_down(Fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
    nftw(fixture->root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    g_free(fixture->root);
    book_free(fixture->book);
}

static const Exercise *load_first(Fixture *fixture)
{
    g_autoptr(GError) error = NULL;
    fixture->book = book_load(fixture->root, &error);
    g_assert_no_error(error);
    return fixture->book->exercises->pdata[0];
}

static void test_values(Fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
    put(fixture, "exercises/c/a/exercise.yaml",
        BASICS "cases:\n"
               "  - &first {name: one, n: -010, mask: 0xff}\n"
               "  - {<<: *first, name: two, n: 2, goals: [{measure: barriers, at_most: 9, message: own}]}\n"
               "goals:\n"
               "  - {measure: barriers, at_most: 4, message: shared}\n"
               "  - {measure: launches, at_least: 1, message: shared}\n"
               "tolerance: {relative: 1e-4}\n"
               "nvcc_flags: [--default-stream, per-thread]\n"
               "min_compute_capability: 8.6\n");
    const Exercise *exercise = load_first(fixture);
    const Case *one = &exercise->cases[0];
    const Case *two = &exercise->cases[1];
    g_assert_cmpint(one->parameters[0].value, ==, -10);
    g_assert_cmpint(one->goals[0].at_most, ==, 4);
    g_assert_cmpuint(two->parameter_count, ==, 2);
    g_assert_cmpint(two->parameters[0].value, ==, 2);
    g_assert_cmpint(two->parameters[1].value, ==, 255);
    g_assert_cmpuint(two->goal_count, ==, 2);
    g_assert_cmpint(two->goals[0].at_most, ==, 9);
    g_assert_cmpint(two->goals[1].at_most, ==, G_MAXINT64);
    g_assert_cmpint(two->goals[1].line, ==, 12);
    g_assert_cmpfloat(exercise->tolerance.relative, ==, 1e-4);
    g_assert_cmpstr(exercise->nvcc_flags[1], ==, "per-thread");
    g_assert_cmpint(exercise->min_compute_capability, ==, 86);
    g_assert_cmpuint(exercise->fails_with, ==, KIND_BIT(KIND_HOST_RACE));
}

static void test_edits(Fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
    put(fixture, "solutions/c/a/answers.yaml",
        "format: 1\n"
        "right:\n"
        "  - {name: body, edits: [{find: \"\\n{\", through: '}', replace: ''}]}\n"
        "wrong:\n"
        "  - {name: all, from: body, fails_with: [crash], edits: [{find: x, replace: xx, all: true}]}\n"
        "  - {name: own, from: solution, fails_with: limit, edits: [{find: del, replace: re}]}\n");
    g_autoptr(GPtrArray) answers = answers_load(load_first(fixture), NULL);
    const char *sources[] = {"model\n", "x = 1;\nx = 2;\n", "xx = 1;\nxx = 2;\n", "more\n"};
    const KindSet kinds[] = {0, 0, KIND_BIT(KIND_CRASH), KIND_BIT(KIND_LIMIT)};
    g_assert_cmpuint(answers->len, ==, G_N_ELEMENTS(sources));
    for (guint i = 0; i < answers->len; i++) {
        const Answer *answer = answers->pdata[i];
        g_assert_cmpstr(answer->source, ==, sources[i]);
        g_assert_cmpuint(answer->fails_with, ==, kinds[i]);
    }
}

static void test_bad_edits(Fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
    static const char *const mistakes[][2] = {
        {"name: n, edits: [{find: x, replace: w}]", "*:2: right[0].edits[0].find: matches more than once*"},
        {"name: n, edits: [{find: q, replace: w}]", "*.find: matches nothing"},
        {"name: n, edits: [{find: '', replace: w}]", "*.find: matches nothing"},
        {"name: n, edits: [{find: z, through: y, replace: w}]", "*.through: does not occur after*"},
        {"name: n, from: n, edits: [{find: y, replace: w}]", "*.from: expected starter, solution*"},
        {"name: model, edits: [{find: y, replace: w}]", "*.name: the name 'model' is taken"},
        {"name: n, edits: [oops]", "*edits[0]: expected keys and values*"},
    };
    const Exercise *exercise = load_first(fixture);
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autofree char *text = g_strdup_printf("format: 1\nright: [{%s}]\n", mistakes[i][0]);
        put(fixture, "solutions/c/a/answers.yaml", text);
        g_autoptr(GError) error = NULL;
        g_assert_null(answers_load(exercise, &error));
        g_assert_true(g_pattern_match_simple(mistakes[i][1], error->message));
    }
}

static void record(Workspace *workspace, guint index, const char *source, bool passed)
{
    g_assert_true(workspace_record(workspace, workspace->exercises->pdata[index], source, strlen(source),
                                   passed, NULL));
}

static bool is_done(const Workspace *workspace, guint index)
{
    return workspace_is_done(workspace, workspace->exercises->pdata[index]);
}

static void test_passes(Fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
    g_autoptr(Workspace) workspace = workspace_create(fixture->root, fixture->root, NULL, NULL);
    record(workspace, 1, "saved over while it was being judged\n", true);
    g_assert_false(is_done(workspace, 1));
    record(workspace, 1, "b\n", true);
    record(workspace, 1, "an experiment, since undone\n", false);
    g_assert_true(is_done(workspace, 1));
    record(workspace, 1, "b\n", false);
    g_assert_false(is_done(workspace, 1));
}

static void test_two_at_once(Fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
    g_autoptr(Workspace) first = workspace_create(fixture->root, fixture->root, NULL, NULL);
    g_autoptr(Workspace) second = workspace_open(fixture->root, NULL, NULL);
    put(fixture, "c/a.cu", "a\n");
    record(first, 0, "a\n", true);
    g_assert_cmpstr(workspace_current(first)->id, ==, "b");
    record(second, 1, "b\n", true);
    workspace_refresh(first);
    g_assert_null(workspace_next_pending(first, NULL));
    g_assert_cmpstr(workspace_current(second)->id, ==, "a");
    g_assert_true(workspace_set_current(first, first->exercises->pdata[1], NULL));
    g_assert_cmpstr(workspace_current(second)->id, ==, "b");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/book/values", Fixture, NULL, set_up, test_values, tear_down);
    g_test_add("/book/edits", Fixture, NULL, set_up, test_edits, tear_down);
    g_test_add("/book/bad-edits", Fixture, NULL, set_up, test_bad_edits, tear_down);
    g_test_add("/book/passes", Fixture, NULL, set_up, test_passes, tear_down);
    g_test_add("/book/two-at-once", Fixture, NULL, set_up, test_two_at_once, tear_down);
    return g_test_run();
}
