#include "tui/status.h"

#include "report/glyph.h"
#include "report/report.h"
#include "report/snippet.h"
#include "tui/scheduling.h"
#include "tui/sweep.h"
#include "tui/symptom.h"

#include <string.h>

static void add_key(Text *text, const char *key, const char *word)
{
    text_addf(text, STYLE_KEY, "  %s", key);
    text_addf(text, STYLE_PLAIN, " %s", word);
}

static void add_finding_count(Text *text, const Session *session)
{
    int roots = 0, position = 0;
    for (guint i = 0; i < session->verdict->findings.count; i++) {
        roots += session_shows_finding(session, i) &&
                 verdict_finding(session->verdict, i)->consequence_of == NO_ROOT;
        position = i == session->fault ? roots : position;
    }
    if (roots > 1) {
        text_addf(text, STYLE_PLAIN, "  finding %d of %d,", position, roots);
        text_add(text, STYLE_KEY, " ]");
        text_add(text, STYLE_PLAIN, " next");
    }
}

static void add_outcome(Text *text, const Session *session)
{
    const Verdict *verdict = session->verdict;
    if (session->hidden)
        text_addf(text, STYLE_FAIL, "%s Failed: find %s bug", glyph(text, GLYPH_WRONG),
                  session_fault(session) ? "another" : "the");
    else if (session->exercise->task == TASK_WRITE && !session_is_edited(session))
        text_add(text, STYLE_NOTE, "Not written yet");
    else
        report_add_outcome(text, verdict);
    add_finding_count(text, session);
    if (*verdict->output || *verdict->error_output)
        add_key(text, "o", "printed output");
}

static void add_review_state(Text *text, const Reviewing *review)
{
    if (review->index < review->round->len)
        text_addf(text, STYLE_PLAIN, "Patch %u of %u, ", review->index + 1, review->round->len);
    text_addf(text, STYLE_PLAIN, "%d right, %d missed", review->correct, review->missed);
}

static void add_schedule_state(Text *text, const PlayState *state)
{
    text_addf(text, STYLE_PLAIN, "%zu move%s", state->moves, state->moves == 1 ? "" : "s");
    if (state->case_name)
        text_addf(text, STYLE_PLAIN, " in case \"%s\"", state->case_name);
}

void status_add_state(Text *text, const Session *session)
{
    const Sweep *sweep = &session->sweep;
    const char *busy = glyph(text, GLYPH_STEP);
    if (session->review.round) {
        add_review_state(text, &session->review);
    } else if (session->schedule.open && scheduling_state(session)) {
        add_schedule_state(text, scheduling_state(session));
    } else if (sweep_current(session)) {
        text_addf(text, STYLE_NOTE, "%s Checking %u of %u: %s", busy, sweep->index + 1, sweep->exercises->len,
                  sweep_current(session)->id);
    } else if (session->guess.job) {
        text_addf(text, STYLE_NOTE, "%s Checking your guess...", busy);
    } else if (session->problem) {
        text_add(text, STYLE_NOTE, "? Unchecked");
    } else {
        bool settled = session->verdict && (!session->judging || session->verdict->outcome == OUTCOME_FAIL);
        if (session->judging)
            text_addf(text, STYLE_NOTE, "%s %s...%s", busy, stage_name(session->stage), settled ? "  " : "");
        if (settled)
            add_outcome(text, session);
    }
}

void status_add_glance(Text *text, const Session *session, int rows)
{
    const Finding *fault = session_fault(session);
    if (fault && session->exercise->task == TASK_WRITE && !session_is_edited(session))
        return;
    g_autoptr(Text) glance = text_new_like(text, text->width);
    if (fault && fault->severity == SEVERITY_ERROR) {
        snippet_render_brief(glance, session->verdict, fault);
        if (text_height(glance) < rows)
            text_paragraph(glance, STYLE_PLAIN, fault->cause ? fault->cause : fault->message);
    } else if (session->hidden) {
        symptom_render(glance, session->verdict);
    } else {
        text_paragraph(glance, STYLE_PLAIN, session->verdict ? session->verdict->problem : session->problem);
    }
    for (int i = 0; i < MIN(text_height(glance), rows); i++) {
        static const char MORE[] = "... (v for the rest)";
        bool is_cut = i + 1 == rows && text_height(glance) > rows;
        text_add_slice(text, text_line(glance, i), 0, text->width - (is_cut ? (int)strlen(MORE) : 0));
        text_add(text, STYLE_FAINT, is_cut ? MORE : "");
        text_end_line(text);
    }
}
