// A deadlock: what each thread holds, and what it waits for.
#include "report/glyph.h"
#include "report/picture.h"
#include "report/snippet.h"

// A lock function has one line for all its callers, so the call says more.
static char *spell_place(const FindingSite *site)
{
    if (!picture_line(site))
        return g_strdup("");
    const FindingSite *caller = site->path_length > 1 ? &site->path[1] : NULL;
    return caller && g_strcmp0(caller->file, site->file) == 0
               ? g_strdup_printf(" in the call on line %d", caller->line)
               : g_strdup_printf(" on line %d", site->line);
}

static void add_locks_held(Text *text, const Finding *finding, const char *who)
{
    for (size_t i = 0; i < finding->wait_count; i++) {
        const FindingWait *wait = &finding->waits[i];
        if (!wait->is_lock || g_strcmp0(wait->writer, who) != 0)
            continue;
        g_autofree char *place = spell_place(wait->written_at);
        text_addf(text, STYLE_PASS, "  %s ", glyph(text, GLYPH_STEP));
        text_paragraphf(text, STYLE_PLAIN, "holds `%s`%s%s", wait->word, *place ? ", taken" : "", place);
    }
}

static void add_wait(Text *text, const FindingWait *wait)
{
    g_autofree char *place = spell_place(wait->site), *written = spell_place(wait->written_at);
    text_addf(text, STYLE_FAIL, "  %s ", glyph(text, GLYPH_WRONG));
    if (wait->is_lock && wait->writer)
        text_paragraphf(text, STYLE_PLAIN, "waits%s for `%s`, which %s holds", place, wait->word,
                        wait->writer);
    else if (wait->writer)
        text_paragraphf(text, STYLE_PLAIN, "waits%s for `%s` to change; %s set it to %s%s", place, wait->word,
                        wait->writer, wait->value, written);
    else
        text_paragraphf(text, STYLE_PLAIN, "waits%s for `%s` to change from %s", place, wait->word,
                        wait->value);
}

void picture_waits(Text *text, const Finding *finding)
{
    size_t count = finding->wait_count;
    if (count == 0)
        return;
    glyph_heading(text, "Who waits for whom");
    for (size_t i = 0; i < count; i++) {
        text_paragraph(text, snippet_style(i), finding->waits[i].who);
        add_locks_held(text, finding, finding->waits[i].who);
        add_wait(text, &finding->waits[i]);
    }
    const FindingWait *last = &finding->waits[count - 1];
    if (!last->is_lock || !last->writer)
        return;
    if (g_strcmp0(last->writer, finding->waits[0].who) != 0) {
        text_paragraph(text, snippet_style(count), last->writer);
        add_locks_held(text, finding, last->writer);
    } else if (count > 1) {
        text_paragraph(text, STYLE_FAIL, "The waits form a cycle, so no lock is ever released.");
    }
}
