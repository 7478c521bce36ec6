// The judge's calls that run an attempt again, to show one of its faults.
#include "judge/judge.h"
#include "judge/witness/witness.h"

enum { MOST_WITNESSES = 5 };

static bool may_depend_on_order(const Verdict *verdict, const Finding *finding)
{
    KindSet kinds = KIND_BIT(KIND_DEADLOCK) | KIND_BIT(KIND_CRASH) | KIND_BIT(KIND_WRONG_RESULT) |
                    KIND_BIT(KIND_OUT_OF_BOUNDS) | KIND_BIT(KIND_UNINITIALIZED_READ);
    return finding->consequence_of == NO_ROOT && finding->found_by == FOUND_BY_SIMULATOR && finding->run &&
           !finding->run->whole &&
           (finding_is_race(finding) || (finding_is_fault(finding) && kinds & KIND_BIT(finding->kind) &&
                                         (verdict->schedules > 1 || !witness_needs_right_order(finding))));
}

// A numbered schedule can show the harm in a launch that is too large for a witness.
static void drop_if_contradicted(const Verdict *verdict, Finding *finding)
{
    if (g_strcmp0(json_text_at(finding->witness, "outcome"), "none") != 0)
        return;
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const Finding *other = verdict->findings.items[i];
        if (other->kind == KIND_WRONG_RESULT && other->consequence_of != NO_ROOT &&
            verdict->findings.items[other->consequence_of] == finding)
            g_clear_pointer(&finding->witness, json_decref);
    }
}

bool judge_find_witnesses(Judge *judge, const Attempt *attempt, Verdict *verdict, GError **error)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    for (size_t i = 0; i < verdict->findings.count && wanted->len < MOST_WITNESSES; i++)
        if (may_depend_on_order(verdict, verdict->findings.items[i]))
            g_ptr_array_add(wanted, verdict->findings.items[i]);
    if (!wanted->len || (attempt->exercise && attempt->exercise->form == FORM_PROJECT))
        return true;
    g_auto(Subject) subject = {0};
    if (!subject_open(&subject, judge, attempt, error))
        return false;
    g_autoptr(Job) job = job_new(judge, attempt->cancellable);
    g_auto(BuiltProgram) program = {.subject = &subject};
    if (!program_build(job, &program, error))
        return false;
    for (size_t i = 0; program.executable && i < wanted->len; i++)
        witness_find(job, &program, wanted->pdata[i]);
    if (wanted->len == 1)
        drop_if_contradicted(verdict, wanted->pdata[0]);
    return !g_cancellable_set_error_if_cancelled(attempt->cancellable, error);
}

json_t *judge_replay(Judge *judge, const Attempt *attempt, const Finding *race, int first, GError **error)
{
    g_auto(Subject) subject = {0};
    if (!subject_open(&subject, judge, attempt, error))
        return NULL;
    g_autoptr(Job) job = job_new(judge, attempt->cancellable);
    g_auto(BuiltProgram) program = {.subject = &subject};
    if (!program_build(job, &program, error))
        return NULL;
    json_t *replay = program.executable ? witness_replay(job, &program, race, first) : NULL;
    if (!replay && !g_cancellable_set_error_if_cancelled(attempt->cancellable, error))
        judge_fail(error, JUDGE_TROUBLE, "this finding cannot be replayed");
    return replay;
}
