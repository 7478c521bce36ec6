#include "cli/command.h"

#include "book/files.h"
#include "book/paths.h"
#include "class/gradebook.h"
#include "class/intake/answer_text.h"
#include "class/package.h"
#include "judge/judge.h"
#include "report/text.h"

enum { MANIFEST_FORMAT = 1 };

static char *out;

static const GOptionEntry options[] = {
    {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "the zip to write (default: submission.zip in the workspace)",
     "FILE"},
    G_OPTION_ENTRY_NULL,
};

static GBytes *read_own_file(const Workspace *workspace, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(workspace->root, name, NULL);
    size_t size = 0;
    char *bytes = files_read(path, &size, error);
    return bytes ? g_bytes_new_take(bytes, size) : NULL;
}

static bool add_answer(Package *package, const Workspace *workspace, const Exercise *exercise, GError **error)
{
    g_autofree char *folder = workspace_folder(exercise);
    for (char **file = exercise->files; *file; file++) {
        g_autofree char *name = g_build_filename(folder, *file, NULL);
        g_autoptr(GBytes) source = read_own_file(workspace, name, error);
        if (!source)
            return false;
        package_add_bytes(package, name, g_bytes_get_data(source, NULL), g_bytes_get_size(source));
    }
    return true;
}

static bool write_zip(const Workspace *workspace, const char *zip_path, GError **error)
{
    g_autoptr(Package) package = package_new(NULL);
    json_auto_t *files = json_object();
    for (guint i = 0; i < workspace->exercises->len; i++) {
        const Exercise *exercise = workspace->exercises->pdata[i];
        g_autofree char *name = workspace_file(workspace, exercise);
        if (!add_answer(package, workspace, exercise, error))
            return false;
        json_object_set_new(files, exercise->id, json_string(name));
    }
    json_auto_t *manifest =
        json_pack("{si ss ss? sO}", "format", MANIFEST_FORMAT, "warpbook", warpbook_version, "assignment",
                  workspace->assignment ? workspace->assignment->title : NULL, "files", files);
    g_autofree char *text = json_dumps(manifest, JSON_INDENT(2));
    package_add_text(package, SUBMISSION_MANIFEST, text);
    return package_write_zip(package, zip_path, error);
}

static bool is_untouched(const Workspace *workspace, const Exercise *exercise)
{
    g_autofree char *folder = workspace_folder(exercise);
    for (char **file = exercise->files; *file; file++) {
        g_autofree char *name = g_build_filename(folder, *file, NULL);
        g_autoptr(GBytes) source = read_own_file(workspace, name, NULL);
        if (!source || !is_starter(exercise, *file, source))
            return false;
    }
    return true;
}

// Says how the exercise stands, and returns whether it passes. `judge` is NULL if there is `setup_error`.
static bool describe(Text *text, const Workspace *workspace, const Exercise *exercise, Judge *judge,
                     const GError *setup_error)
{
    g_autofree char *path = workspace_path(workspace, exercise);
    if (is_untouched(workspace, exercise)) {
        text_paragraph(text, STYLE_FAIL, "still fails: not started");
        return false;
    }
    g_autoptr(GError) error = NULL;
    Attempt attempt = {.exercise = exercise, .file = path, .seed = JUDGE_DEFAULT_SEED};
    g_autoptr(Verdict) verdict = judge ? judge_attempt(judge, &attempt, &error) : NULL;
    g_autofree char *reason =
        verdict ? verdict_reason(verdict) : g_strdup((judge ? error : setup_error)->message);
    Outcome outcome = verdict ? verdict->outcome : OUTCOME_UNCHECKED;
    if (outcome == OUTCOME_PASS)
        text_paragraph(text, STYLE_PASS, "passes");
    else if (outcome == OUTCOME_FAIL)
        text_paragraphf(text, STYLE_FAIL, "still fails: %s", reason);
    else
        text_paragraphf(text, STYLE_NOTE, "not checked: %s", reason);
    return outcome == OUTCOME_PASS;
}

static guint describe_all(const Workspace *workspace)
{
    g_autoptr(GError) setup_error = NULL;
    g_autoptr(Judge) judge = judge_new(&judge_options, &setup_error);
    int widest = 0;
    for (guint i = 0; i < workspace->exercises->len; i++)
        widest = MAX(widest, text_measure(((const Exercise *)workspace->exercises->pdata[i])->id));
    guint passing = 0;
    for (guint i = 0; i < workspace->exercises->len; i++) {
        const Exercise *exercise = workspace->exercises->pdata[i];
        g_autoptr(Text) text = text_new_for(stdout);
        text_add(text, STYLE_STRONG, exercise->id);
        text_pad_to(text, widest + 2);
        passing += describe(text, workspace, exercise, judge, setup_error);
        text_print(text, stdout);
    }
    return passing;
}

static ExitStatus run(Invocation *invocation)
{
    const Workspace *workspace = cli_workspace(invocation);
    if (!workspace)
        return STATUS_ERROR;
    // The zip comes first: at a deadline it matters more than the verdicts.
    g_autofree char *path = out ? g_strdup(out) : g_build_filename(workspace->root, "submission.zip", NULL);
    g_autoptr(GError) error = NULL;
    if (!write_zip(workspace, path, &error))
        return cli_error("%s", error->message);
    guint passing = describe_all(workspace);
    g_autofree char *shown = text_visible(path);
    printf("\nPassing: %u of %u. Hand in %s\n", passing, workspace->exercises->len, shown);
    return STATUS_PASS;
}

const Command command_submit = {
    .summary = "write the zip to hand in",
    .usage = "[--out FILE]",
    .description =
        "Packs your copy of each exercise, judges them, and says which still fail. It sends nothing: "
        "upload the zip where your course asks. It exits 0 once the zip is written, whatever is in it.",
    .examples = {{"warpbook submit", "writes submission.zip in the workspace"},
                 {"warpbook submit --out ~/lab3.zip", "writes it elsewhere"}},
    .options = {options, judge_option_table},
    .run = run,
};
