#include "cli/command.h"

#include "judge/base/support.h"
#include "report/text.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

static gboolean as_json;

static const GOptionEntry options[] = {
    {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "print an array with an object for each exercise", NULL},
    G_OPTION_ENTRY_NULL,
};

// Here and below, `workspace` is NULL outside one.
static bool is_done(const Workspace *workspace, const Exercise *exercise)
{
    return workspace && workspace_is_done(workspace, exercise);
}

static json_t *achievements_json(const Workspace *workspace, const Exercise *exercise)
{
    return json_pack(
        "{si sb sb}", "found_unaided", workspace ? workspace_found_unaided(workspace, exercise) : 0,
        "fixed_unaided", workspace && workspace_reached(workspace, exercise, MILESTONE_FIXED_UNAIDED),
        "won_schedule", workspace && workspace_reached(workspace, exercise, MILESTONE_WON_SCHEDULE));
}

static json_t *exercise_to_json(const Workspace *workspace, const Exercise *exercise)
{
    json_t *kinds = json_array();
    for (FindingKind kind = 0; kind < KIND_COUNT; kind++)
        if (exercise->fails_with & KIND_BIT(kind))
            json_array_append_new(kinds, json_string(kind_name(kind)));
    g_autofree char *file = workspace_file(workspace, exercise);
    bool withheld = !workspace_offers_solution(workspace, exercise, NULL);
    json_t *json = json_pack(
        "{ss ss ss ss ss ss so so so so sb}", "id", exercise->id, "chapter", exercise->chapter->id, "title",
        exercise->title, "form", exercise_form_name(exercise->form), "task",
        exercise_task_name(exercise->task), "file", file, "starter", json_text(exercise->starter_path),
        "solution", json_text(withheld ? NULL : exercise->solution_path), "fails_with", kinds, "cause",
        json_texts((const char *const *)exercise->causes), "done", is_done(workspace, exercise));
    json_object_update_new(json, achievements_json(workspace, exercise));
    return json;
}

static void print_json(const Workspace *workspace, const GPtrArray *exercises)
{
    json_auto_t *array = json_array();
    for (guint i = 0; i < exercises->len; i++)
        json_array_append_new(array, exercise_to_json(workspace, exercises->pdata[i]));
    json_dumpf(array, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    putchar('\n');
}

static void print_summary(const Workspace *workspace, guint done, guint count)
{
    if (!workspace) {
        printf("\n%u exercise%s. `warpbook init DIR` makes a workspace to do them in.\n", count,
               count == 1 ? "" : "s");
        return;
    }
    const Exercise *next = workspace_next_pending(workspace, NULL);
    g_autofree char *file = next ? workspace_file(workspace, next) : NULL;
    printf("\n%u of %u done.", done, count);
    if (next)
        printf(" Next: %s, in %s", next->id, file);
    putchar('\n');
}

static void print_table(const Workspace *workspace, const GPtrArray *exercises)
{
    int id_width = 0;
    for (guint i = 0; i < exercises->len; i++)
        id_width = MAX(id_width, (int)strlen(((const Exercise *)exercises->pdata[i])->id));

    const Chapter *chapter = NULL;
    guint done = 0;
    for (guint i = 0; i < exercises->len; i++) {
        const Exercise *exercise = exercises->pdata[i];
        if (exercise->chapter != chapter) {
            chapter = exercise->chapter;
            g_autofree char *heading = text_visible(chapter->title);
            printf("%s%s\n", i ? "\n" : "", heading);
        }
        bool passed = is_done(workspace, exercise);
        done += passed;
        const char *mark = passed ? "[x] " : "[ ] ";
        g_autofree char *title = text_visible(exercise->title);
        printf("  %s%-*s  %s", workspace ? mark : "", id_width, exercise->id, title);
        g_autofree char *achieved = workspace ? workspace_achievements(workspace, exercise) : NULL;
        if (achieved && *achieved)
            printf(" (%s)", achieved);
        putchar('\n');
    }
    print_summary(workspace, done, exercises->len);
}

static ExitStatus run(Invocation *invocation)
{
    if (cli_in_workspace(invocation) && !cli_workspace(invocation))
        return STATUS_ERROR;
    const Book *book = cli_book(invocation);
    if (!book)
        return STATUS_ERROR;
    const Workspace *workspace = invocation->workspace;
    const GPtrArray *exercises = workspace ? workspace->exercises : book->exercises;
    if (as_json)
        print_json(workspace, exercises);
    else
        print_table(workspace, exercises);
    return STATUS_PASS;
}

const Command command_list = {
    .summary = "show the exercises and your progress",
    .usage = "[--json]",
    .description = "An exercise is done while its file is as it was when it passed. Outside a workspace, the "
                   "list has no progress.",
    .examples = {{"warpbook list", "by chapter, in teaching order"},
                 {"warpbook -C cuda-course list --json",
                  "for a script, with the paths of each exercise's files"}},
    .options = {options},
    .run = run,
};
