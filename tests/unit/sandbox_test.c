#include "judge/sandbox/process.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>

typedef struct {
    char *root; // holds shown/file, shown/secret/file, other/file and work/
    char *shown, *work;
    Sandbox *sandbox;
} Fixture;

static void add_file(const Fixture *fixture, const char *folder)
{
    g_autofree char *parent = g_build_filename(fixture->root, folder, NULL);
    g_autofree char *path = g_build_filename(parent, "file", NULL);
    g_assert_cmpint(g_mkdir_with_parents(parent, 0700), ==, 0);
    g_assert_true(g_file_set_contents(path, folder, -1, NULL));
}

static void set_up(Fixture *fixture, gconstpointer kind)
{
    fixture->root = g_mkdtemp(g_strdup("/tmp/sandbox-test-XXXXXX"));
    fixture->shown = g_build_filename(fixture->root, "shown", NULL);
    fixture->work = g_build_filename(fixture->root, "work", NULL);
    for (const char *const *folder = (const char *[]){"shown", "shown/secret", "other", "work", NULL};
         *folder; folder++)
        add_file(fixture, *folder);
    g_autoptr(GError) error = NULL;
    fixture->sandbox = sandbox_new(GPOINTER_TO_INT(kind), fixture->root, &error);
    g_assert_no_error(error);
    g_autofree char *secret = g_build_filename(fixture->shown, "secret", NULL);
    sandbox_hide(fixture->sandbox, secret);
}

static void tear_down(Fixture *fixture, gconstpointer kind G_GNUC_UNUSED)
{
    g_spawn_sync(NULL, (char *[]){"rm", "-rf", fixture->root, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                 NULL, NULL, NULL, NULL);
    sandbox_free(fixture->sandbox);
    g_free(fixture->root);
    g_free(fixture->shown);
    g_free(fixture->work);
}

static void enter(gpointer child)
{
    sandbox_child_enter(child);
}

// Runs the script in work/, and returns its wait status.
static int run(const Fixture *fixture, gboolean spawns, const char *script)
{
    SandboxAccess access = {(const char *[]){fixture->shown, NULL}, (const char *[]){fixture->work, NULL},
                            spawns, FALSE};
    g_autoptr(SandboxChild) child =
        sandbox_child_new(fixture->sandbox, &access, (const char *[]){"sh", "-c", script, NULL},
                          (const char *[]){"PATH=/usr/bin:/bin", "TOKEN=x", "WARPBOOK_SIM=y", NULL}, NULL);
    int status = -1;
    g_assert_true(g_spawn_sync(fixture->work, child->argv, child->envp,
                               G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, enter, child, NULL, NULL,
                               &status, NULL));
    return sandbox_child_status(child, status);
}

static void test_declared_needs_are_met(Fixture *fixture, gconstpointer kind G_GNUC_UNUSED)
{
    g_assert_cmpint(run(fixture, TRUE, "cp ../shown/file copy && mktemp >/dev/null"), ==, 0);
    g_assert_cmpint(run(fixture, TRUE, "test $(id -u) != 0 && test $WARPBOOK_SIM$TOKEN = y"), ==, 0);
    g_autofree char *copy = g_build_filename(fixture->work, "copy", NULL);
    GStatBuf status;
    g_assert_cmpint(g_stat(copy, &status), ==, 0);
    g_assert_cmpuint(status.st_uid, ==, geteuid());
}

static void test_statuses_come_through(Fixture *fixture, gconstpointer kind G_GNUC_UNUSED)
{
    g_assert_cmpint(run(fixture, FALSE, "exit 7"), ==, W_EXITCODE(7, 0));
    g_assert_cmpint(WTERMSIG(run(fixture, FALSE, "kill -USR1 $$")), ==, SIGUSR1);
    g_assert_cmpint(WTERMSIG(run(fixture, FALSE, "true & wait")), ==, SIGSYS);
}

static void test_the_rest_is_out_of_reach(Fixture *fixture, gconstpointer kind G_GNUC_UNUSED)
{
    g_assert_cmpint(run(fixture, TRUE, "test ! -e ../other && test ! -e ../shown/secret/file"), ==, 0);
    g_assert_cmpint(run(fixture, TRUE, "! touch ../shown/new && ! touch /new && ! touch /dev/new"), ==, 0);
}

static void test_tasks_are_capped(Fixture *fixture, gconstpointer kind G_GNUC_UNUSED)
{
    g_assert_cmpint(run(fixture, TRUE, "for i in $(seq 100); do sleep 600 & done"), ==, 0);
    g_assert_cmpint(run(fixture, TRUE, "for i in $(seq 300); do sleep 600 & done"), !=, 0);
}

static void test_a_private_folder_can_be_declared(Fixture *fixture, gconstpointer kind G_GNUC_UNUSED)
{
    // Outside the scratch folder, so its mode must not be changed.
    g_autofree char *folder = g_mkdtemp(g_strdup("/tmp/sandbox-test-XXXXXX"));
    g_autofree char *file = g_build_filename(folder, "file", NULL);
    g_assert_true(g_file_set_contents_full(file, "text", -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    g_free(fixture->shown);
    fixture->shown = g_strdup(folder);
    g_autofree char *script = g_strconcat("grep -q text ", file, NULL);
    g_assert_cmpint(run(fixture, TRUE, script), ==, 0);
    GStatBuf status;
    g_assert_cmpint(g_stat(folder, &status), ==, 0);
    g_assert_cmpuint(status.st_mode & ACCESSPERMS, ==, 0700);
    remove_tree(folder);
}

static void test_cleaning_up_follows_no_link(Fixture *fixture, gconstpointer kind G_GNUC_UNUSED)
{
    Cleanup *cleanup = cleanup_new(fixture->work);
    char *folders[] = {cleanup_make_folder(cleanup, NULL), cleanup_make_folder(cleanup, NULL)};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *link = g_build_filename(folders[i], "link", NULL);
        g_assert_cmpint(symlink(fixture->shown, link), ==, 0);
    }
    remove_tree(folders[0]);
    g_assert_false(g_file_test(folders[0], G_FILE_TEST_EXISTS));
    cleanup_free(cleanup);
    g_assert_false(g_file_test(folders[1], G_FILE_TEST_EXISTS));
    g_autofree char *kept = g_build_filename(fixture->shown, "file", NULL);
    g_assert_true(g_file_test(kept, G_FILE_TEST_EXISTS));
    g_free(folders[0]);
    g_free(folders[1]);
}

// A child that holds some memory for a while, and leaves a line in a file each time that it starts.
typedef struct {
    const Supervisor *supervisor;
    const char *folder;
    int megabytes;
    Ending ending;
} Holder;

static void *hold_memory(void *data)
{
    Holder *holder = data;
    // dd is a grandchild, and blocks on the full pipe until sleep ends. The first start waits for the second.
    g_autofree char *script =
        g_strdup_printf("echo >>starts; until [ $(wc -l <starts) -ge 2 ]; do sleep 0.01; done; "
                        "dd if=/dev/zero bs=%dM count=1 | { head -c 1; sleep 1; }",
                        holder->megabytes);
    Process process = {.argv = (const char *[]){"sh", "-c", script, NULL},
                       .directory = holder->folder,
                       .cpu_seconds = 60,
                       .wall_seconds = 60,
                       .output_bytes = 1000};
    g_auto(Finished) finished = {0};
    g_assert_true(supervisor_run(holder->supervisor, &process, &finished, NULL));
    holder->ending = finished.ending;
    return NULL;
}

// Runs two holders together under a cap of 100 MB, and gives the number of starts.
static size_t hold_together(int megabytes, Ending expected)
{
    g_autoptr(MemoryCap) cap = memory_cap_new(100);
    Supervisor supervisor = {.cleanup = cleanup_new(g_get_tmp_dir()), .memory = cap};
    g_autofree char *folder = cleanup_make_folder(supervisor.cleanup, NULL);
    Holder first = {&supervisor, folder, megabytes, ENDED_SIGNAL}, second = first;
    GThread *thread = g_thread_new("holder", hold_memory, &first);
    hold_memory(&second);
    g_thread_join(thread);
    g_assert_cmpint(first.ending, ==, expected);
    g_assert_cmpint(second.ending, ==, expected);
    g_autofree char *path = g_build_filename(folder, "starts", NULL);
    GStatBuf status;
    g_assert_cmpint(g_stat(path, &status), ==, 0);
    cleanup_free(supervisor.cleanup);
    return (size_t)status.st_size;
}

static void test_only_a_child_that_exceeds_the_cap_alone_runs_out(void)
{
    g_assert_cmpuint(hold_together(20, ENDED_EXIT), ==, 2);
    g_assert_cmpuint(hold_together(70, ENDED_EXIT), ==, 3);
    g_assert_cmpuint(hold_together(150, ENDED_MEMORY_LIMIT), ==, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    gconstpointer bubblewrap = GINT_TO_POINTER(SANDBOX_BUBBLEWRAP);
    gconstpointer isolated = GINT_TO_POINTER(SANDBOX_ISOLATED);
    g_test_add("/sandbox/bubblewrap/needs", Fixture, bubblewrap, set_up, test_declared_needs_are_met,
               tear_down);
    g_test_add("/sandbox/bubblewrap/statuses", Fixture, bubblewrap, set_up, test_statuses_come_through,
               tear_down);
    g_test_add("/sandbox/bubblewrap/reach", Fixture, bubblewrap, set_up, test_the_rest_is_out_of_reach,
               tear_down);
    g_test_add("/sandbox/bubblewrap/tasks", Fixture, bubblewrap, set_up, test_tasks_are_capped, tear_down);
    g_test_add("/sandbox/isolated/needs", Fixture, isolated, set_up, test_declared_needs_are_met, tear_down);
    g_test_add("/sandbox/isolated/statuses", Fixture, isolated, set_up, test_statuses_come_through,
               tear_down);
    g_test_add("/sandbox/bubblewrap/private-folder", Fixture, bubblewrap, set_up,
               test_a_private_folder_can_be_declared, tear_down);
    g_test_add("/sandbox/cleanup", Fixture, isolated, set_up, test_cleaning_up_follows_no_link, tear_down);
    g_test_add_func("/sandbox/memory-cap", test_only_a_child_that_exceeds_the_cap_alone_runs_out);
    return g_test_run();
}
