#include "study/guess.h"

#include "study/harm.h"
#include "study/hidden.h"
#include "study/variant.h"

#include <string.h>

enum { MOST_REASONS = 3, LONGEST_REASON = 512 };

Guess *guess_new(Marks marks, const BugKind *kind, const Verdict *verdict, const bool *hidden,
                 bool use_solutions)
{
    Guess guess = {
        .marks = marks,
        .kind = kind,
        .verdict = verdict_copy(verdict),
        .hidden = g_memdup2(hidden, verdict->findings.count * sizeof *hidden),
        .use_solutions = use_solutions,
    };
    return g_memdup2(&guess, sizeof guess);
}

void guess_free(Guess *guess)
{
    verdict_free(guess->verdict);
    g_free(guess->hidden);
    g_free(guess->reply);
    g_free(guess);
}

// This and the functions below return whether the guess has been answered.
static G_GNUC_PRINTF(3, 4) bool reply(Guess *guess, GuessResult result, const char *format, ...)
{
    guess->result = result;
    va_list arguments;
    va_start(arguments, format);
    guess->reply = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return true;
}

static bool open_finding(Guess *guess, guint index, const char *words)
{
    guess->found = hidden_root(guess->verdict, index);
    return reply(guess, GUESS_RIGHT, "%s", words);
}

static bool is_sought(const Guess *guess, guint index)
{
    return guess->hidden[index] && bug_kind_describes(guess->kind, verdict_finding(guess->verdict, index));
}

// The first finding of the guessed kind, hidden or not as asked, that the marks fit in this way; or -1.
static int find_fit(const Guess *guess, const MarkingKey *key, bool hidden, MarksFit fit)
{
    for (guint i = 0; i < guess->verdict->findings.count; i++) {
        const Finding *finding = verdict_finding(guess->verdict, i);
        if (guess->hidden[i] == hidden && bug_kind_describes(guess->kind, finding) &&
            marks_fit(&guess->marks, key, finding) == fit)
            return (int)i;
    }
    return -1;
}

static bool answer_from_findings(Guess *guess, const MarkingKey *key)
{
    int index = find_fit(guess, key, true, MARKS_HIT);
    if (index >= 0)
        return open_finding(guess, (guint)index, "You found it.");
    index = find_fit(guess, key, true, MARKS_UNCHECKED);
    if (index >= 0)
        return open_finding(
            guess, (guint)index,
            "The kind is right. The checker has no line for it, so it cannot confirm your marks.");
    if (find_fit(guess, key, false, MARKS_HIT) >= 0)
        return reply(guess, GUESS_WRONG, "You have already found that bug. There is another.");
    if (find_fit(guess, key, true, MARKS_TOO_MANY) >= 0)
        return reply(
            guess, GUESS_CLOSE,
            "Too many marks: some of these lines are not part of that bug. Mark only one bug at a time.");
    return false;
}

// The call that would order the two sides of such a bug, or NULL.
static const char *remedy_for(FindingKind kind)
{
    if (kind == KIND_SHARED_RACE || kind == KIND_GLOBAL_RACE)
        return "__syncthreads();";
    bool between_tasks = kind == KIND_STREAM_RACE || kind == KIND_HOST_RACE || kind == KIND_USE_AFTER_FREE;
    return between_tasks ? "cudaDeviceSynchronize();" : NULL;
}

// The text goes at the start of the line, so that every line keeps its number.
static char *insert_before(const char *source, int line, const char *text)
{
    const char *at = source;
    for (; line > 1 && strchr(at, '\n'); line--)
        at = strchr(at, '\n') + 1;
    return g_strdup_printf("%.*s%s%s", (int)(at - source), source, text, at);
}

static bool same_sides(const Finding *a, const Finding *b)
{
    if (a->site_count < 2 || b->site_count < 2)
        return true;
    bool swapped = a->sites[0].line != b->sites[0].line;
    return a->sites[0].line == b->sites[swapped].line && a->sites[1].line == b->sites[!swapped].line;
}

// The bug is gone, and no other has taken its place.
static bool is_cured(const Verdict *before, const Verdict *after, const Finding *bug)
{
    if (!after || after->outcome == OUTCOME_UNCHECKED)
        return false;
    int surplus = 1;
    KindSet kinds = KIND_BIT(KIND_GOAL_MISSED);
    for (guint i = 0; i < before->findings.count; i++) {
        const Finding *finding = verdict_finding(before, i);
        kinds |= finding_is_fault(finding) ? KIND_BIT(finding->kind) : 0;
        surplus -= finding_is_fault(finding) && finding->kind == bug->kind;
    }
    for (guint i = 0; i < after->findings.count; i++) {
        const Finding *finding = verdict_finding(after, i);
        if (!finding_is_fault(finding))
            continue;
        bool same = finding->kind == bug->kind && same_sides(finding, bug);
        if (same || !(kinds & KIND_BIT(finding->kind)))
            return false;
        surplus += finding->kind == bug->kind;
    }
    return surplus <= 0;
}

// They have one line in common, and their other lines are both above it or both below it. One barrier in the
// right place would then order both.
static bool are_parallel(const Finding *a, const Finding *b)
{
    for (size_t i = 0; a->site_count >= 2 && b->site_count >= 2 && i < 4; i++) {
        int common = a->sites[i / 2].line, own = a->sites[!(i / 2)].line, other = b->sites[!(i % 2)].line;
        if (common == b->sites[i % 2].line && (own - common) * (gint64)(other - common) > 0)
            return true;
    }
    return false;
}

static bool leaves_a_parallel_race(const Verdict *after, const Finding *bug)
{
    for (guint i = 0; i < after->findings.count; i++) {
        const Finding *left = verdict_finding(after, i);
        if (finding_is_fault(left) && left->kind == bug->kind && are_parallel(left, bug))
            return true;
    }
    return false;
}

// A mark may mean "a barrier or a wait is missing here". That is tested by putting one there: before and
// after a single mark, or between two marks on neighbouring lines.
static bool answer_by_experiment(Guess *guess, const MarkingKey *key, Judge *judge, const Attempt *attempt)
{
    const Marks *marks = &guess->marks;
    const Verdict *verdict = guess->verdict;
    int first = marks->lines[0], last = marks->lines[marks->count - 1];
    const char *remedy = NULL;
    for (guint i = 0; i < verdict->findings.count && !remedy; i++)
        remedy = is_sought(guess, i) ? remedy_for(verdict_finding(verdict, i)->kind) : NULL;
    if (!remedy || last - first > 1)
        return false;
    bool after_too = marks->count == 1 && *listing_code(key->file, first);
    bool helps = false;
    for (int line = last; line <= last + after_too; line++) {
        g_autofree char *source =
            insert_before(((const Source *)verdict->sources->pdata[0])->text, line, remedy);
        g_autoptr(Verdict) after = variant_judge(judge, attempt, source, NULL);
        for (guint i = 0; i < verdict->findings.count; i++) {
            if (!is_sought(guess, i) || !is_cured(verdict, after, verdict_finding(verdict, i)))
                continue;
            if (!leaves_a_parallel_race(after, verdict_finding(verdict, i)))
                return open_finding(guess, i,
                                    "You found it. Synchronization is missing at the place that you marked.");
            helps = true;
        }
    }
    return helps &&
           reply(guess, GUESS_CLOSE,
                 "Close: synchronization at that place removes only a part of the race. Mark a write and "
                 "the access that it races with, or the place that fixes all of it.");
}

// What the learner names does happen in a witness, but the checker blames what leads to it.
static bool answer_consequence(Guess *guess, const MarkingKey *key)
{
    KindSet kinds = guess->kind->findings;
    for (guint i = 0; i < guess->verdict->findings.count; i++) {
        const Finding *finding = verdict_finding(guess->verdict, i);
        if (bug_kind_describes(guess->kind, finding))
            continue;
        const char *outcome = json_string_value(json_object_get(finding->witness, "outcome")), *event = NULL;
        bool is_near = marks_fit(&guess->marks, key, finding) != MARKS_MISS;
        if (kinds & KIND_BIT(KIND_UNINITIALIZED_READ) && is_near && harm_reads_undefined(finding))
            event = "a thread does read a value that nobody has written yet";
        else if (kinds & KIND_BIT(KIND_DEADLOCK) && g_strcmp0(outcome, "hang") == 0)
            event = "the program does hang";
        if (event)
            return reply(guess, is_near ? GUESS_CLOSE : GUESS_WRONG,
                         "In some orders %s. But that is the result of a bug of another kind.", event);
    }
    return false;
}

static bool answer_near_miss(Guess *guess, const MarkingKey *key, const char *lines)
{
    if (find_fit(guess, key, true, MARKS_ONE_SIDE) >= 0)
        return reply(guess, GUESS_CLOSE,
                     "Half right: such a race involves %s, but it has two sides. Mark both.", lines);
    if (find_fit(guess, key, true, MARKS_SIGNAL) >= 0)
        return reply(
            guess, GUESS_CLOSE,
            "Close: you marked the signal between the two accesses of such a race. Mark the two accesses.");
    return false;
}

static bool answer_other_kind(Guess *guess, const MarkingKey *key, const char *lines)
{
    for (guint i = 0; i < guess->verdict->findings.count; i++) {
        const Finding *finding = verdict_finding(guess->verdict, i);
        bool has_lines = finding->site_count > 0 || harm_step_count(finding) > 0;
        if (!guess->hidden[i] || !hidden_is_bug(finding) || !has_lines || is_sought(guess, i))
            continue;
        MarksFit fit = marks_fit(&guess->marks, key, finding);
        if (fit == MARKS_HIT || fit == MARKS_ONE_SIDE || fit == MARKS_SIGNAL)
            return reply(guess, GUESS_CLOSE, "%s, but another kind of bug: the checker saw no %s on %s.",
                         fit == MARKS_HIT ? "The right place" : "A part of the right place",
                         guess->kind->not_seen, lines);
    }
    return false;
}

// The checker reports one pair of lines for each cause, so other pairs may race as well.
static bool answer_race(Guess *guess, const Probe *probe)
{
    if (!(guess->kind->findings & KIND_BIT(probe->kind)))
        return reply(guess, GUESS_CLOSE, "The right place, but another kind of bug: this race is not a %s.",
                     guess->kind->name);
    for (guint i = 0; i < guess->verdict->findings.count; i++)
        if (is_sought(guess, i))
            return open_finding(guess, i,
                                "You found it. Your lines race too, though the finding shows another pair.");
    return reply(guess, GUESS_WRONG,
                 "These lines do race, but the checker counts that as part of another bug.");
}

// Probes each pair of marks, or a single mark against itself.
static bool answer_by_probe(Guess *guess, Judge *judge, const Attempt *attempt)
{
    const Marks *marks = &guess->marks;
    g_autoptr(GString) reasons = g_string_new(NULL);
    int reason_count = 0;
    for (int i = 0; i < marks->count; i++)
        for (int j = marks->count == 1 ? i : i + 1; j < marks->count; j++) {
            Probe probe;
            if (!judge_probe(judge, attempt, marks->lines[i], marks->lines[j], &probe, NULL))
                return false;
            if (probe.relation == PROBE_RACE)
                return answer_race(guess, &probe);
            char reason[LONGEST_REASON];
            probe_spell(&probe, reason, sizeof reason);
            if (probe.relation != PROBE_UNKNOWN && !strstr(reasons->str, reason) &&
                reason_count++ < MOST_REASONS)
                g_string_append_printf(reasons, " %s", reason);
        }
    return reason_count > 0 &&
           reply(guess, GUESS_WRONG, "No. That is not a %s.%s%s", guess->kind->name, reasons->str,
                 marks->count == 1 ? " For a race between two lines, mark both." : "");
}

static bool answer_logic_error(Guess *guess, const char *lines)
{
    for (guint i = 0; i < guess->verdict->findings.count; i++)
        if (is_sought(guess, i))
            return reply(guess, GUESS_WRONG,
                         verdict_finding(guess->verdict, i)->witness
                             ? "The right kind of bug, but the steps that decide the result are not on %s."
                             : "The right kind of bug, but none of the known fixes changes %s.",
                         lines);
    if (guess->verdict->results_right && harm_describe(guess->verdict))
        return reply(guess, GUESS_WRONG,
                     "No. One order of the steps %s, but that is a symptom of a bug of another kind.",
                     harm_describe(guess->verdict));
    if (guess->verdict->results_right)
        return reply(guess, GUESS_WRONG,
                     "No. The results were right on the simulator, so the bug is of another kind.");
    return reply(guess, GUESS_WRONG,
                 "No. What goes wrong is a symptom: the checker traced it to a bug of another kind.");
}

void guess_judge(Guess *guess, Judge *judge, const Attempt *attempt)
{
    g_auto(MarkingKey) key = marking_key_make(guess->verdict, attempt->exercise, guess->use_solutions);
    g_autofree char *lines = marks_describe(&guess->marks);
    KindSet kinds = guess->kind->findings;
    if (guess->lacks_witnesses && find_fit(guess, &key, true, MARKS_HIT) < 0)
        judge_find_witnesses(judge, attempt, guess->verdict, NULL);
    if (answer_from_findings(guess, &key) || answer_by_experiment(guess, &key, judge, attempt) ||
        answer_near_miss(guess, &key, lines) || answer_consequence(guess, &key))
        return;
    if (kinds & KIND_BIT(KIND_WRONG_RESULT))
        answer_logic_error(guess, lines);
    else if (!answer_other_kind(guess, &key, lines) &&
             !((kinds & RACE_KINDS) && answer_by_probe(guess, judge, attempt)))
        reply(guess, GUESS_WRONG, "No. The checker saw no %s on %s.", guess->kind->not_seen, lines);
}
