#include "study/marks.h"

#include "book/answers.h"
#include "book/files.h"
#include "study/harm.h"
#include "study/hidden.h"

#include <stdlib.h>
#include <string.h>

bool marks_have(const Marks *marks, int line)
{
    for (int i = 0; i < marks->count; i++)
        if (marks->lines[i] == line)
            return true;
    return false;
}

bool marks_toggle(Marks *marks, int line)
{
    int at = 0;
    while (at < marks->count && marks->lines[at] < line)
        at++;
    int *place = &marks->lines[at];
    if (marks_have(marks, line)) {
        memmove(place, place + 1, (size_t)(--marks->count - at) * sizeof *place);
        return true;
    }
    if (marks->count == MOST_MARKS)
        return false;
    memmove(place + 1, place, (size_t)(marks->count++ - at) * sizeof *place);
    *place = line;
    return true;
}

char *marks_describe(const Marks *marks)
{
    GString *words = g_string_new(marks->count == 1 ? "line" : "lines");
    for (int i = 0; i < marks->count; i++)
        g_string_append_printf(words, "%s %d",
                               i == 0                 ? ""
                               : i + 1 < marks->count ? ","
                                                      : " and",
                               marks->lines[i]);
    return g_string_free(words, FALSE);
}

static const Source *judged_file(const Verdict *verdict)
{
    return verdict->sources->pdata[0];
}

MarkingKey marking_key_make(const Verdict *verdict, const Exercise *exercise, bool use_solutions)
{
    g_autofree char *starter = files_read_text(exercise->starter_path, NULL);
    MarkingKey key = {verdict, listing_new(judged_file(verdict)->text), listing_new(starter ? starter : ""),
                      g_ptr_array_new_with_free_func((GDestroyNotify)listing_free)};
    g_autoptr(GPtrArray) answers = use_solutions ? answers_load(exercise, NULL) : NULL;
    for (guint i = 0; answers && i < answers->len; i++) {
        const Answer *answer = answers->pdata[i];
        if (answer->fails_with == 0)
            g_ptr_array_add(key.fixes, listing_new(answer->source));
    }
    return key;
}

void marking_key_clear(MarkingKey *key)
{
    listing_free(key->file);
    listing_free(key->starter);
    g_ptr_array_unref(key->fixes);
}

// Step 0 is the site's own line, and later steps are the calls that led there. 0 outside the judged file.
static int line_on_path(const MarkingKey *key, const FindingSite *site, size_t step)
{
    const FindingSite *place = step == 0 ? site : &site->path[step - 1];
    return g_strcmp0(place->file, judged_file(key->verdict)->name) == 0 ? place->line : 0;
}

// Where threads part ways or an index goes too far, the condition is as much at fault as the line under it.
static bool blames_conditions(const Finding *finding)
{
    return !finding_is_race(finding) && finding->kind != KIND_USE_AFTER_FREE;
}

static bool is_at_site(const MarkingKey *key, const Finding *finding, const FindingSite *site, int mark)
{
    for (size_t step = 0; step <= site->path_length; step++) {
        int line = line_on_path(key, site, step);
        if (line > 0 && (listing_same_statement(key->file, mark, line) ||
                         (blames_conditions(finding) && listing_controls(key->file, mark, line))))
            return true;
    }
    return false;
}

// How far the mark is from the finding's nearest line; G_MAXINT if it has none in the judged file.
static int distance_to(const MarkingKey *key, const Finding *finding, int mark)
{
    int nearest = G_MAXINT;
    for (size_t i = 0; i < finding->site_count; i++)
        for (size_t step = 0; step <= finding->sites[i].path_length; step++) {
            int line = line_on_path(key, &finding->sites[i], step);
            nearest = line > 0 ? MIN(nearest, abs(line - mark)) : nearest;
        }
    return nearest;
}

// A line that the learner has edited differs from the model answer too, which says nothing about it.
static bool model_changes(const MarkingKey *key, int line)
{
    return key->fixes->len > 0 && listing_differs_at(key->file, key->fixes->pdata[0], line) &&
           !listing_differs_at(key->file, key->starter, line);
}

static int places_the_model_changes(const MarkingKey *key)
{
    int places = 0;
    for (int line = 1; line <= listing_length(key->file); line++)
        places += model_changes(key, line) && !model_changes(key, line - 1);
    return places;
}

// If the model answer makes several changes, each is taken to fix the bug that is nearest to it.
static bool is_fixed_at(const MarkingKey *key, const Finding *finding, int mark)
{
    if (!model_changes(key, mark))
        return false;
    for (guint i = 0; i < key->verdict->findings.count; i++) {
        const Finding *other = verdict_finding(key->verdict, i);
        if (hidden_is_bug(other) && distance_to(key, other, mark) < distance_to(key, finding, mark))
            return places_the_model_changes(key) == 1;
    }
    return true;
}

// The checker cannot tell which line makes a result wrong, so the right answers must. Only the model answer
// is sure to change no more than it needs to; another may be a rewrite.
static MarksFit fit_by_fixes(const Marks *marks, const MarkingKey *key)
{
    for (guint fix = 0; fix < key->fixes->len; fix++)
        for (int i = 0; i < marks->count; i++)
            if (listing_differs_at(key->file, key->fixes->pdata[fix], marks->lines[i]))
                return fix == 0 ? MARKS_HIT : MARKS_UNCHECKED;
    return key->fixes->len > 0 ? MARKS_MISS : MARKS_UNCHECKED;
}

static bool is_in_witness(const MarkingKey *key, const Finding *finding, int mark)
{
    for (size_t step = 0; step < harm_step_count(finding); step++) {
        int line = harm_step_line(finding, step, judged_file(key->verdict)->name);
        if (line > 0 && listing_same_statement(key->file, mark, line))
            return true;
    }
    return false;
}

// A wrong result that depends on the order has no line of its own, but its witness has the steps that decide
// it.
static MarksFit fit_without_sites(const Marks *marks, const MarkingKey *key, const Finding *finding)
{
    MarksFit by_fixes = fit_by_fixes(marks, key);
    if (by_fixes == MARKS_HIT || harm_step_count(finding) == 0)
        return by_fixes;
    int strays = 0;
    for (int i = 0; i < marks->count; i++)
        strays += !is_in_witness(key, finding, marks->lines[i]);
    return strays == marks->count ? MARKS_MISS : strays <= 1 ? MARKS_HIT : MARKS_TOO_MANY;
}

static int marked_parties(const Marks *marks, const MarkingKey *key, const Finding *finding)
{
    int marked = 0;
    for (size_t side = 0; side < finding->party_count; side++) {
        bool hit = false;
        for (int i = 0; finding->parties[side].site && i < marks->count; i++)
            hit |= is_at_site(key, finding, finding->parties[side].site, marks->lines[i]);
        marked += hit;
    }
    return marked;
}

// A race in a launch also cites other lines that race for the same reason. Two of its lines may then be on
// the same side, which only a probe can tell.
static bool may_be_one_side(const Marks *marks, const MarkingKey *key, const Finding *finding)
{
    return (finding->kind == KIND_SHARED_RACE || finding->kind == KIND_GLOBAL_RACE) && !finding->chain &&
           finding->replay_key && finding->site_count > 2 && marked_parties(marks, key, finding) < 2;
}

static bool is_at_any_site(const MarkingKey *key, const Finding *finding, int mark)
{
    for (size_t i = 0; i < finding->site_count; i++)
        if (is_at_site(key, finding, &finding->sites[i], mark))
            return true;
    return false;
}

// A race needs both of its sides, each shown by its access, by a call that leads to it or by its launch.
static bool covers_sites(const Marks *marks, const MarkingKey *key, const Finding *finding)
{
    int present = 0, marked = 0;
    for (size_t i = 0; i < finding->site_count; i++) {
        bool hit = false;
        for (int mark = 0; mark < marks->count; mark++)
            hit |= is_at_site(key, finding, &finding->sites[i], marks->lines[mark]);
        present += line_on_path(key, &finding->sites[i], 0) > 0;
        marked += hit;
    }
    return marked >= (finding_is_race(finding) && present > 1 ? 2 : 1);
}

MarksFit marks_fit(const Marks *marks, const MarkingKey *key, const Finding *finding)
{
    if (distance_to(key, finding, 0) == G_MAXINT)
        return fit_without_sites(marks, key, finding);
    int strays = 0;
    bool at_fix = false;
    for (int i = 0; i < marks->count; i++) {
        bool fixes = is_fixed_at(key, finding, marks->lines[i]);
        at_fix |= fixes;
        strays += !fixes && !is_at_any_site(key, finding, marks->lines[i]);
    }
    // One more mark is allowed beside the finding's own lines, such as the line that computes the index.
    bool covers = covers_sites(marks, key, finding);
    if (covers && (at_fix || !may_be_one_side(marks, key, finding)))
        return strays <= 1 ? MARKS_HIT : MARKS_TOO_MANY;
    if (covers || strays > 0)
        return MARKS_MISS;
    if (at_fix)
        return MARKS_HIT;
    return finding->chain && marked_parties(marks, key, finding) == 0 ? MARKS_SIGNAL : MARKS_ONE_SIDE;
}
