// The steps of launches that ran a thread at a time. The search lets a read see an old store where a
// plain interleaving would do, so the steps are first sorted into an interleaving if there is one. Only what
// is left over is called an old value.
#include "sim/exec/order/witness.h"

#include <stdlib.h>

enum { MOST_SORTED = 64, MOST_SHOWN = 16 };

typedef struct {
    size_t order[MOST_SORTED];
    size_t count;
    const LoggedStep *stale; // the step that no interleaving explains, or NULL
} Story;

static bool by_same_thread(const LoggedStep *a, const LoggedStep *b)
{
    return a->launch == b->launch && a->thread == b->thread;
}

// A read lies just after the store that it read.
static bool is_coherence_before(const LoggedStep *a, const LoggedStep *b)
{
    if (a->location != b->location || a->company != b->company)
        return false;
    double first = a->access.wrote ? a->access.rank : a->access.source_rank;
    double second = b->access.wrote ? b->access.rank : b->access.source_rank;
    return first < second || (first == second && a->access.wrote && !b->access.wrote);
}

static bool can_come_next(size_t index, uint64_t left)
{
    const LoggedStep *step = step_log_at(index);
    for (size_t other = 0; other < step_log_count(); other++)
        if (other != index && left >> other & 1 &&
            (step->follows >> other & 1 || is_coherence_before(step_log_at(other), step)))
            return false;
    return true;
}

// Gives the steps that could not be placed.
static uint64_t sort_steps(Story *story)
{
    size_t count = step_log_count();
    uint64_t left = count == MOST_SORTED ? UINT64_MAX : (UINT64_C(1) << count) - 1;
    for (size_t next = 0; next < count; story->order[story->count++] = next) {
        const LoggedStep *last = story->count ? step_log_at(story->order[story->count - 1]) : NULL;
        next = count;
        for (size_t i = count; i--;)
            if (left >> i & 1 && can_come_next(i, left) &&
                (next == count || !last || !by_same_thread(step_log_at(next), last) ||
                 by_same_thread(step_log_at(i), last)))
                next = i;
        if (next == count)
            break;
        left &= ~(UINT64_C(1) << next);
    }
    return left;
}

static const LoggedStep *missed_store(const LoggedStep *stale)
{
    for (const LoggedStep *step = stale; step-- > step_log_at(0);)
        if (step->access.wrote && is_coherence_before(stale, step))
            return step;
    return NULL;
}

// A stale poll only makes its thread go round once more.
static bool is_polled_again(const LoggedStep *step)
{
    for (const LoggedStep *next = step + 1; next < step_log_at(0) + step_log_count(); next++)
        if (by_same_thread(next, step))
            return next->site == step->site && site_flow(step->site) & FLOW_LOOP_EXIT;
    return false;
}

static const LoggedStep *last_stale_step(uint64_t among)
{
    for (size_t i = step_log_count(); i--;)
        if ((i >= MOST_SORTED || among >> i & 1) && step_log_at(i)->access.is_stale &&
            missed_store(step_log_at(i)) && !is_polled_again(step_log_at(i)))
            return step_log_at(i);
    return NULL;
}

// The last steps of the two threads that the stale step concerns, or else of all.
static void take_last_steps(Story *story)
{
    const LoggedStep *stale = story->stale, *missed = stale ? missed_store(stale) : NULL;
    bool takes_all = !stale || step_log_count() <= MOST_SHOWN;
    size_t found[MOST_SHOWN], count = 0;
    for (size_t i = takes_all ? step_log_count() : (size_t)(stale - step_log_at(0)) + 1;
         i-- && count < MOST_SHOWN;)
        if (takes_all || by_same_thread(step_log_at(i), stale) || by_same_thread(step_log_at(i), missed))
            found[count++] = i;
    for (story->count = 0; count;)
        story->order[story->count++] = found[--count];
}

static unsigned line_of(const LoggedStep *step)
{
    const SourceLine *line = site_user_line(step->site);
    return line ? line->line : 0;
}

// The first place where one thread writes between two steps of another, to a word that one of those touches.
static char *spell_interleaving(const Story *story)
{
    for (size_t from = 0; from < story->count; from++) {
        const LoggedStep *before = step_log_at(story->order[from]);
        size_t to = from + 1;
        while (to < story->count && (!by_same_thread(step_log_at(story->order[to]), before) ||
                                     step_log_at(story->order[to])->op == OP_FENCE))
            to++;
        for (size_t at = from + 1; before->op != OP_FENCE && to < story->count && at < to; at++) {
            const LoggedStep *between = step_log_at(story->order[at]), *after = step_log_at(story->order[to]);
            if (!step_log_changes_value(between) || between->location != after->location ||
                !after->access.wrote)
                continue;
            if (line_of(before) == line_of(after))
                return sim_format(
                    "%s changed `%s` to %s on line %u, between two steps that %s took on line %u.",
                    between->who.text, between->element, between->written, line_of(between), before->who.text,
                    line_of(before));
            return sim_format("%s changed `%s` to %s on line %u, between two steps of %s: after line %u "
                              "and before line %u.",
                              between->who.text, between->element, between->written, line_of(between),
                              before->who.text, line_of(before), line_of(after));
        }
    }
    return sim_format("The threads took their steps in this order.");
}

static char *spell_summary(const Story *story)
{
    const LoggedStep *stale = story->stale, *missed = stale ? missed_store(stale) : NULL;
    if (!stale)
        return spell_interleaving(story);
    if (stale->op == OP_ATOMIC && step_log_changes_value(stale))
        return sim_format("%s changed `%s` from %s to %s, and %s's update on line %u took effect after it: "
                          "nothing orders the two.",
                          stale->who.text, stale->element, stale->read, stale->written, missed->who.text,
                          line_of(missed));
    if (stale->op == OP_STORE && missed->op == OP_ATOMIC)
        return sim_format("%s wrote `%s` = %s, and %s's update on line %u took effect after it: nothing "
                          "orders the two.",
                          stale->who.text, stale->element, stale->written, missed->who.text, line_of(missed));
    if (stale->op == OP_STORE)
        return sim_format(
            "%s wrote `%s` = %s, but %s's write of %s took effect after it: nothing orders the two writes.",
            stale->who.text, stale->element, stale->written, missed->who.text, missed->written);
    return sim_format(
        "%s read `%s` = %s, although %s had stored %s: nothing orders that store before this read.",
        stale->who.text, stale->element, stale->read, missed->who.text, missed->written);
}

static bool repeats(const LoggedStep *step, const LoggedStep *last)
{
    return last && !step->access.wrote && by_same_thread(step, last) && step->site == last->site &&
           strcmp(step->read, last->read) == 0;
}

static void report_steps(void)
{
    if (!step_log_count())
        return;
    Story story = {0};
    uint64_t unsorted = step_log_count() <= MOST_SORTED ? sort_steps(&story) : UINT64_MAX;
    if (unsorted) {
        story.stale = last_stale_step(unsorted);
        take_last_steps(&story);
    }
    json_t *steps = json_array(), *threads = json_array();
    const LoggedStep *last = NULL;
    for (size_t i = 0; i < story.count; i++) {
        const LoggedStep *step = step_log_at(story.order[i]);
        if (!repeats(step, last))
            json_array_append_new(steps, step_log_json(step, unsorted && step->access.is_stale));
        json_array_append_new(threads, json_integer((json_int_t)step->thread));
        last = step;
    }
    char *summary = spell_summary(&story);
    report_set("steps",
               json_pack("{so so so}", "summary", text_json(summary), "steps", steps, "threads", threads));
    free(summary);
}

void witness_follow_threads(void)
{
    static bool is_following;
    if (!is_following)
        report_before_writing(report_steps);
    is_following = true;
}
