#include "judge/build/newer_target.h"

static bool builds(Job *job, const Unit *unit, UnitPurpose purpose, Architecture architecture)
{
    g_auto(Unit) other = unit_like(unit, purpose, architecture);
    return unit_compile(job, &other, NULL) && other.product;
}

// A typing mistake in an answer must not cost a second compile.
static bool is_worth_trying(const Unit *unit)
{
    static const char newer[] =
        "\\.target|(?i:sm_\\d\\d)|cluster|cudaGridDep|cudaTrigger|cuda::ptx|experimental|_fp8";
    const Finding *first = unit->findings.items[0];
    return !unit->file->is_answer ||
           g_regex_match_simple(newer, first->log ? first->log : first->message, G_REGEX_RAW, 0);
}

static Finding *needs_simulated_target(Job *job, const Unit *unit, const char *complaint)
{
    Architecture plain = {HOPPER_ARCHITECTURE, false}, specific = {HOPPER_ARCHITECTURE, true};
    // sm_90a allows more static shared memory, but the usual fix is a smaller array or a dynamic one.
    if (unit->architecture.specific || strstr(complaint, "too much shared data") ||
        !builds(job, unit, UNIT_FOR_SIMULATOR, specific))
        return NULL;
    bool plain_will_do =
        unit->architecture.number < plain.number && builds(job, unit, UNIT_FOR_SIMULATOR, plain);
    const char *target = plain_will_do ? "sm_90" : "sm_90a";
    Finding *finding = finding_error(KIND_UNSUPPORTED, "This code needs %s, and was compiled for sm_%d: %s",
                                     target, unit->architecture.number, complaint);
    finding_set_cause(finding, (Cause){unit->file->is_answer ? CAUSE_EXERCISE_TARGET : CAUSE_NEWER_TARGET,
                                       .what = target, .number = unit->architecture.number});
    return finding;
}

static Finding *needs_asked_target(Job *job, const Unit *unit, const char *complaint)
{
    if (!words_list(unit->flags->target)[0] || unit->file->is_answer ||
        !builds(job, unit, UNIT_AS_ASKED, unit->architecture))
        return NULL;
    g_autofree char *target = g_strjoinv(" ", (char **)words_list(unit->flags->target));
    return finding_error(KIND_UNSUPPORTED, "This needs %s, and the simulator builds for compute_%d: %s",
                         target, unit->architecture.number, complaint);
}

void newer_target_explain(Job *job, Unit *unit)
{
    const Finding *first = unit->findings.count ? unit->findings.items[0] : NULL;
    if (!first || first->kind != KIND_COMPILE_ERROR || first->cause_id != CAUSE_NONE ||
        unit->purpose != UNIT_FOR_SIMULATOR || !unit->file->is_cuda || !is_worth_trying(unit))
        return;
    Finding *finding = needs_simulated_target(job, unit, first->message);
    if (!finding && !(finding = needs_asked_target(job, unit, first->message)))
        return;
    if (first->site_count > 0)
        finding_cite(finding, first->sites->file, first->sites->line, first->sites->column);
    finding_list_clear(&unit->findings);
    finding_list_add(&unit->findings, finding);
}
