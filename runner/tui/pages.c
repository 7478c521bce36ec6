#include "tui/pages.h"

#include "book/files.h"
#include "report/diff.h"
#include "report/efficiency.h"
#include "report/glyph.h"
#include "report/markdown.h"
#include "report/report.h"
#include "report/source.h"
#include "tui/guessing.h"
#include "tui/keys.h"
#include "tui/kind_menu.h"
#include "tui/list.h"
#include "tui/review_page.h"
#include "tui/schedule_page.h"
#include "tui/scheduling.h"
#include "tui/symptom.h"
#include "tui/task_page.h"

enum { MOST_CONTEXT = 4, ROWS_FOR_PICTURES = 22, MOST_OTHER_FINDINGS = 30 };

void page_add_prompt(Text *text, const char *key, const char *purpose)
{
    text_addf(text, STYLE_KEY, "%s  ", key);
    text_paragraph(text, STYLE_PLAIN, purpose);
}

static void add_refusal(Text *text, const GError *error)
{
    text_paragraphf(text, STYLE_PLAIN, "%c%s.", g_ascii_toupper(*error->message), error->message + 1);
}

static int render_lesson(Text *text, const Session *session, int height G_GNUC_UNUSED)
{
    g_autofree char *lesson = book_lesson(session->exercise->chapter);
    markdown_render(text, lesson ? lesson : "This chapter has no lesson.");
    return 0;
}

static int render_hints(Text *text, const Session *session, int height)
{
    const Exercise *exercise = session->exercise;
    g_autoptr(GError) error = NULL;
    if (!workspace_offers_hints(session->workspace, exercise, &error)) {
        add_refusal(text, error);
        return 0;
    }
    size_t shown = workspace_hints_shown(session->workspace, exercise);
    int newest = 0;
    for (size_t i = 0; i < shown; i++) {
        g_autofree char *title = g_strdup_printf("Hint %zu of %zu", i + 1, exercise->hint_count);
        glyph_heading(text, title);
        newest = text_height(text) - 1;
        markdown_render(text, exercise->hints[i]);
    }
    text_gap(text);
    if (shown < exercise->hint_count && guessing_holds_back_hints(session))
        page_add_prompt(text, "1",
                        "The next hint gives the bug away, so make a guess in the task first. A wrong guess "
                        "costs nothing.");
    else if (shown < exercise->hint_count)
        page_add_prompt(
            text, "h", shown ? "Show the next hint." : "Show the first hint. Each gives away a little more.");
    else
        text_paragraph(text, STYLE_FAINT, "That was the last hint.");
    int anchor = CLAMP(text_height(text) - height, 0, newest);
    task_page_add_file(text, session);
    return anchor;
}

// Stands in for a verdict that is not there. Returns false if it is.
static bool add_wait(Text *text, const Session *session)
{
    if (session->problem) {
        text_add(text, STYLE_NOTE, "? Unchecked\n");
        text_paragraph(text, STYLE_PLAIN, session->problem);
    } else if (!session->verdict) {
        text_paragraphf(text, STYLE_FAINT, "Judging %s...", session->exercise->file);
    }
    return !session->verdict;
}

static int render_why(Text *text, const Session *session, int height G_GNUC_UNUSED)
{
    if (add_wait(text, session))
        return 0;
    const Finding *fault = session_fault(session);
    if (!fault) {
        text_paragraph(text, STYLE_PLAIN,
                       session->hidden ? "When you have found the bug, its kind is explained here."
                                       : "When a verdict has a finding, its kind is explained here.");
        return 0;
    }
    g_autofree char *explanation = book_explanation(session->workspace->book, fault->kind);
    markdown_render(text, explanation ? explanation : kind_summary(fault->kind));
    return 0;
}

// Shows as many lines around the sites as leave the cause on the screen, and on a tall one the pictures too.
static void add_fault(Text *text, const Session *session, const Finding *fault, int height)
{
    int room = height - text_height(text);
    room = MAX(room - ROWS_FOR_PICTURES, MIN(room, ROWS_FOR_PICTURES / 2));
    int context = MOST_CONTEXT;
    for (; context > 0; context--) {
        g_autoptr(Text) trial = text_new_like(text, text->width);
        report_finding(trial, session->verdict, fault, context, 0);
        if (text_height(trial) <= room)
            break;
    }
    report_finding(text, session->verdict, fault, context, fault->severity == SEVERITY_ERROR ? height : 0);
    report_pictures(text, session->verdict, fault);
}

static void add_findings(Text *text, const Session *session, int height)
{
    const Verdict *verdict = session->verdict;
    const Finding *fault = session_fault(session);
    if (!fault)
        return;
    text_gap(text);
    add_fault(text, session, fault, height);
    report_consequences(text, verdict, session->fault);

    int others = 0;
    for (guint i = 0; i < verdict->findings.count && others < MOST_OTHER_FINDINGS; i++) {
        const Finding *other = verdict_finding(verdict, i);
        if (other == fault || other->consequence_of != NO_ROOT || !session_shows_finding(session, i))
            continue;
        if (others++ == 0)
            glyph_heading(text, "Also found");
        report_finding_briefly(text, other);
    }
    if (others > 0)
        page_add_prompt(text, "]", "Look at the next of these.");
}

static char *read_model(const Exercise *exercise, size_t file, GError **error)
{
    g_autofree char *path = g_build_filename(exercise->solution_directory, exercise->files[file], NULL);
    return files_read_text(file == 0 ? exercise->solution_path : path, error);
}

static void add_comparison(Text *text, const Session *session, bool with_whole_model)
{
    char **files = session->exercise->files;
    for (size_t i = 0; files[i]; i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *model = read_model(session->exercise, i, &error);
        const char *own = watch_text(session->watch, i);
        g_autofree char *title =
            g_strdup_printf("Your %s and the model answer", files[1] ? files[i] : "file");
        glyph_heading(text, title);
        if (!model) {
            add_refusal(text, error);
            continue;
        }
        diff_render(text, (DiffSide){"Your file", own ? own : ""}, (DiffSide){"the model answer", model});
        if (with_whole_model) {
            glyph_heading(text, "The whole model answer");
            source_render(text, model);
        }
    }
}

static void add_debrief(Text *text, const Session *session)
{
    const Exercise *next = workspace_next_pending(session->workspace, session->exercise);
    text_gap(text);
    if (next && next != session->exercise) {
        g_autofree char *onward = g_strdup_printf("Go on to `%s`: %s", next->id, next->title);
        page_add_prompt(text, "n", onward);
    } else if (!next) {
        text_paragraph(text, STYLE_PASS, "Every exercise is done.");
        text_paragraph(text, STYLE_PLAIN,
                       "`warpbook check FILE` looks for the same bugs in programs of your own.");
    }
    bool is_lab = exercise_is_lab(session->exercise);
    if (!is_lab && workspace_offers_solution(session->workspace, session->exercise, NULL))
        page_add_prompt(text, "R", "Review other people's fixes for this exercise.");
    if (!is_lab)
        page_add_prompt(text, "S", "Be the scheduler, and try to break your fix.");
    glyph_heading(text, "Debrief");
    markdown_render(text, session->exercise->debrief);
    if (workspace_offers_solution(session->workspace, session->exercise, NULL))
        add_comparison(text, session, false);
}

static void add_invitation(Text *text, const Session *session)
{
    text_gap(text);
    if (scheduling_is_asked_for(session))
        page_add_prompt(text, "S", "Be the scheduler: make the program go wrong, and the finding opens.");
    page_add_prompt(text, "1",
                    session_fault(session) ? "There is another bug. Find it in the task."
                                           : "Find the bug: in the task, mark the lines at fault with Space, "
                                             "then press Enter and choose the kind of bug.");
    page_add_prompt(text, "e", "Or just fix it. A correct file passes without a guess.");
    page_add_prompt(text, "a", "Or show all that the checker found.");
}

// The judges' own lines would give away how many bugs there are, and of what kind.
static void add_unsolved_verdict(Text *text, const Session *session, int height)
{
    if (session_fault(session)) {
        add_findings(text, session, height);
    } else {
        glyph_heading(text, "Symptom");
        symptom_render(text, session->verdict);
        symptom_render_table(text, session->verdict);
    }
    add_invitation(text, session);
}

static int render_verdict(Text *text, const Session *session, int height)
{
    if (add_wait(text, session))
        return 0;
    if (session->hidden) {
        add_unsolved_verdict(text, session, height);
        return 0;
    }
    if (session_has_passed(session)) {
        report_add_outcome(text, session->verdict);
        text_end_line(text);
    }
    report_judges(text, session->verdict);
    if (session_has_passed(session))
        add_debrief(text, session);
    add_findings(text, session, height);
    report_efficiency(text, session->verdict);
    return 0;
}

static int render_output(Text *text, const Session *session, int height G_GNUC_UNUSED)
{
    if (add_wait(text, session))
        return 0;
    report_output(text, session->verdict);
    if (text_height(text) == 0)
        text_paragraph(text, STYLE_PLAIN,
                       "Your program printed nothing. What it prints with `printf`, on the host or in a "
                       "kernel, appears here under the name of each test case.");
    return 0;
}

static int render_replay(Text *text, const Session *session, int height)
{
    if (add_wait(text, session))
        return 0;
    const Finding *fault = session_fault(session);
    if (fault && fault->witness)
        witness_render_at(text, session->verdict, fault, session->replay, height);
    else if (session->hidden && !fault)
        text_paragraph(text, STYLE_PLAIN, "There is nothing to replay until you have found the bug.");
    else if (session->witnessing)
        text_paragraph(text, STYLE_FAINT, "Looking for an order that goes wrong...");
    else if (fault && (finding_is_race(fault) || fault->kind == KIND_DEADLOCK))
        text_paragraphf(text, STYLE_PLAIN,
                        "Nothing to replay: the simulator has no short list of steps that shows this %s. "
                        "The verdict does not depend on that. Press S to choose the steps yourself.",
                        finding_is_race(fault) ? "race" : "deadlock");
    else
        text_paragraph(text, STYLE_PLAIN,
                       "Nothing to replay. When a bug depends on the order of the threads, you can step "
                       "through an order that goes wrong here, beside one that goes right.");
    return 0;
}

static int render_solution(Text *text, const Session *session, int height G_GNUC_UNUSED)
{
    g_autoptr(GError) error = NULL;
    if (!workspace_offers_solution(session->workspace, session->exercise, &error)) {
        add_refusal(text, error);
    } else if (!session->solution_confirmed && !session_is_done(session, session->exercise)) {
        text_paragraph(text, STYLE_PLAIN, "The model answer appears here once your file passes.");
        text_gap(text);
        page_add_prompt(text, "s", "Show it now.");
    } else {
        add_comparison(text, session, true);
    }
    return 0;
}

static int render_list(Text *text, const Session *session, int height G_GNUC_UNUSED)
{
    return list_render(text, session);
}

static int render_help(Text *text, const Session *session, int height G_GNUC_UNUSED)
{
    keys_render_help(text, session->under_help);
    return 0;
}

static const struct {
    const char *title;
    int (*render)(Text *text, const Session *session, int height);
} PAGES[VIEW_COUNT] = {
    [VIEW_TASK] = {"Task", task_page_render},
    [VIEW_LESSON] = {"Lesson", render_lesson},
    [VIEW_HINTS] = {"Hints", render_hints},
    [VIEW_WHY] = {"Why", render_why},
    [VIEW_VERDICT] = {"Verdict", render_verdict},
    [VIEW_REPLAY] = {"Replay", render_replay},
    [VIEW_SOLUTION] = {"Solution", render_solution},
    [VIEW_OUTPUT] = {"Output", render_output},
    [VIEW_LIST] = {"Exercises", render_list},
    [VIEW_HELP] = {"Keys", render_help},
    [VIEW_KINDS] = {"Kind of bug", kind_menu_render},
    [VIEW_REVIEW] = {"Review", review_page_render},
    [VIEW_SCHEDULE] = {"Be the scheduler", schedule_page_render},
};

const char *page_title(ViewId view)
{
    return PAGES[view].title;
}

int page_render(Text *text, const Session *session, ViewId view, int height)
{
    return PAGES[view].render(text, session, height);
}
