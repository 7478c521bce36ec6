#include "tui/review_page.h"

#include "book/files.h"
#include "report/diff.h"
#include "report/glyph.h"
#include "report/markdown.h"
#include "report/report.h"
#include "report/source.h"
#include "tui/pages.h"
#include "tui/reviewing.h"

enum { TWO_COLUMNS = 150, CODE_COLUMNS = 89, COLUMN_GAP = 3, MOST_FINDINGS = 3 };

static void add_diff(Text *text, const ReviewPatch *patch)
{
    g_autofree char *starter = files_read_text(patch->exercise->starter_path, NULL);
    diff_render_patch(text, starter ? starter : "", patch->source);
}

static void add_patched_file(Text *text, const ReviewPatch *patch)
{
    glyph_heading(text, "The whole file after the patch");
    source_render(text, patch->source);
}

static void add_story(Text *text, const Exercise *exercise)
{
    glyph_heading(text, exercise->task == TASK_WRITE ? "The specification" : "The bug report");
    markdown_render(text, exercise->story);
}

static void add_grade(Text *text, const Reviewing *review)
{
    const char *tick = glyph(text, GLYPH_TICK), *cross = glyph(text, GLYPH_WRONG);
    const BugKind *objection = review->objection;
    switch (review_grade(review->verdict, objection)) {
    case REVIEW_CORRECT:
        if (objection)
            text_paragraphf(text, STYLE_PASS, "%s Right to reject it, and for the right reason: %s.", tick,
                            objection->name);
        else
            text_paragraphf(text, STYLE_PASS, "%s Right to approve it: the patch passes.", tick);
        return;
    case REVIEW_UNCHECKED:
        text_paragraph(text, STYLE_NOTE, "? The patch could not be checked, so your answer does not count.");
        return;
    case REVIEW_WRONG_REASON:
        text_paragraphf(text, STYLE_FAIL, "%s Right to reject it, but your reason (%s) is not the cause.",
                        cross, objection->name);
        break;
    case REVIEW_APPROVED_A_BUG:
        text_paragraphf(text, STYLE_FAIL, "%s You approved it, but the patch fails.", cross);
        break;
    case REVIEW_REJECTED_RIGHT_CODE:
        text_paragraphf(text, STYLE_FAIL, "%s You rejected it, but the patch passes.", cross);
        break;
    }
    text_paragraph(text, STYLE_FAINT, "It will come back in a later round.");
}

static void add_result(Text *text, const Reviewing *review, const ReviewPatch *patch)
{
    if (review->job) {
        text_paragraph(text, STYLE_FAINT, "The checker is judging the patch...");
        return;
    }
    add_grade(text, review);
    text_gap(text);
    markdown_render(text, patch->why ? patch->why : "");
    glyph_heading(text, "The checker's verdict");
    const Verdict *verdict = review->verdict;
    if (!verdict) {
        text_paragraph(text, STYLE_PLAIN, review->problem);
        return;
    }
    report_add_outcome(text, verdict);
    text_end_line(text);
    text_paragraph(text, STYLE_PLAIN, verdict->problem);
    for (guint i = 0, shown = 0; i < verdict->findings.count && shown < MOST_FINDINGS; i++)
        if (verdict_finding(verdict, i)->consequence_of == NO_ROOT) {
            text_gap(text);
            report_finding(text, verdict, verdict_finding(verdict, i), 1, 0);
            report_consequences(text, verdict, i);
            shown++;
        }
}

static void add_summary(Text *text, const Reviewing *review)
{
    text_paragraphf(text, STYLE_HEADING, "You were right about %d of %d patches.", review->correct,
                    review->correct + review->missed);
    if (review->missed > 0)
        text_paragraph(text, STYLE_PLAIN, "What you missed comes first in a later round.");
    text_gap(text);
    page_add_prompt(text, "n", "Review another round.");
    page_add_prompt(text, "q", "Go back to the exercise.");
}

// On a wide screen the code is on the left, and the story or the result on the right.
int review_page_render(Text *text, const Session *session, int height G_GNUC_UNUSED)
{
    const Reviewing *review = &session->review;
    const ReviewPatch *patch = reviewing_patch(session);
    if (!patch) {
        add_summary(text, review);
        return 0;
    }
    bool wide = text->width >= TWO_COLUMNS;
    g_autoptr(Text) left = text_new_like(text, wide ? CODE_COLUMNS : text->width);
    g_autoptr(Text) right = text_new_like(text, text->width - CODE_COLUMNS - COLUMN_GAP);
    Text *words = wide ? right : left;
    if (review->decided)
        add_result(words, review, patch);
    text_gap(left);
    text_paragraphf(left, STYLE_HEADING, "A colleague's patch for `%s`.%s", patch->exercise->id,
                    review->decided ? "" : " Do you approve it?");
    add_diff(left, patch);
    add_story(words, patch->exercise);
    add_patched_file(left, patch);
    text_beside(text, left, right, CODE_COLUMNS + COLUMN_GAP);
    return 0;
}
