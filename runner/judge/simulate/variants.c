#include "judge/simulate/variants.h"

#include "judge/build/future.h"
#include "judge/simulate/simulate.h"

enum { MAX_CITED_LINES = 3 };

// One for each family of GPUs in use. Of those that share a variant the first is simulated, so the ones that
// are most like the simulated GPU come first.
static const int architectures[] = {DEFAULT_ARCHITECTURE, 86, 89, 75, 70, 90, 100, 120};
enum { ARCHITECTURE_COUNT = G_N_ELEMENTS(architectures) };

// One file, preprocessed for each architecture.
typedef struct {
    Job *job;
    const Subject *subject;
    const Unit *simulated;
    Unit units[ARCHITECTURE_COUNT]; // `lines` is NULL where it does not build
    GError *errors[ARCHITECTURE_COUNT];
} VariantSurvey;

static void survey_clear(VariantSurvey *survey)
{
    for (size_t i = 0; i < ARCHITECTURE_COUNT; i++) {
        unit_clear(&survey->units[i]);
        g_clear_error(&survey->errors[i]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VariantSurvey, survey_clear)

static void preprocess(size_t index, void *data)
{
    VariantSurvey *survey = data;
    survey->units[index] = unit_like(survey->simulated, UNIT_LINES,
                                     flags_architecture(survey->simulated->flags, architectures[index]));
    if (architectures[index] >= survey->subject->min_compute_capability)
        unit_compile(survey->job, &survey->units[index], &survey->errors[index]);
}

static bool survey_run(VariantSurvey *survey, GError **error)
{
    job_for_each(survey->job, ARCHITECTURE_COUNT, preprocess, survey);
    for (size_t i = 0; i < ARCHITECTURE_COUNT; i++)
        // An architecture that this nvcc does not know is a set-up error, and cannot be built for anyway.
        if (survey->errors[i] && !g_error_matches(survey->errors[i], JUDGE_ERROR, JUDGE_SETUP)) {
            g_propagate_error(error, g_steal_pointer(&survey->errors[i]));
            return false;
        }
    return true;
}

static bool differs(const VariantSurvey *survey, size_t index)
{
    return survey->units[index].lines && !json_equal(survey->units[index].lines, survey->simulated->lines);
}

// Cites the first line of each run of lines that `other` lacks or has with another text.
static void cite_differences(Finding *finding, json_t *lines, const json_t *other)
{
    bool in_run = false;
    for (void *entry = json_object_iter(lines); entry; entry = json_object_iter_next(lines, entry)) {
        const char *key = json_object_iter_key(entry);
        bool different = !json_equal(json_object_iter_value(entry), json_object_get(other, key));
        if (different && !in_run && finding->site_count < MAX_CITED_LINES) {
            char *file = NULL;
            int line = (int)strtol(strchr(key, ' '), &file, 10);
            finding_cite(finding, file + 1, line, 0);
        }
        in_run = different;
    }
}

static void add_note(const VariantSurvey *survey, Verdict *verdict)
{
    g_auto(FindingList) notes = {0};
    // A project is built only once, and an answer must not pass with code that was never run.
    Severity severity = survey->simulated->file->is_graded ? SEVERITY_ERROR : SEVERITY_NOTE;
    Finding *note = finding_list_add(&notes, finding_create(KIND_UNSUPPORTED, severity));
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < ARCHITECTURE_COUNT; i++) {
        if (!differs(survey, i))
            continue;
        g_string_append_printf(names, "%ssm_%d", names->len ? ", " : "", architectures[i]);
        if (note->site_count == 0)
            cite_differences(note, survey->units[i].lines, survey->simulated->lines);
        if (note->site_count == 0)
            cite_differences(note, survey->simulated->lines, survey->units[i].lines);
    }
    finding_set_message(
        note, "Code that is compiled only for other GPU architectures was left out, and not checked.");
    finding_set_cause(note, (Cause){CAUSE_OTHER_ARCHITECTURE, .what = names->str,
                                    .number = survey->simulated->architecture.number});
    if (names->len > 0)
        verdict_add_findings(verdict, &notes);
}

static void add_variant_findings(Verdict *verdict, const FindingList *findings, int architecture)
{
    for (size_t i = 0; i < findings->count; i++) {
        Finding *finding = findings->items[i];
        finding_set_message(finding,
                            "%s That is in the code that is compiled for an sm_%d GPU, which differs from "
                            "the code for the simulator.",
                            finding->message, architecture);
        // A replay would run the other code.
        finding->replay_key = NULL;
        finding->run = NULL;
    }
    verdict_add_findings(verdict, findings);
}

static bool judge_variant(Job *job, const BuiltProgram *simulated, int architecture, Verdict *verdict,
                          GError **error)
{
    g_auto(BuiltProgram) program = {simulated->subject, UNIT_VARIANT, .architecture = architecture};
    if (!program_build(job, &program, error))
        return false;
    if (!program.executable) {
        // Code that does not build for that GPU can never run on it.
        g_auto(Unit) native = unit_like(simulated->units, UNIT_FOR_GPU, program.units->architecture);
        bool untroubled = unit_compile(job, &native, error);
        if (native.product)
            add_variant_findings(verdict, &program.findings, architecture);
        return untroubled;
    }
    g_autoptr(Verdict) own = verdict_new();
    bool untroubled = simulate(job, &program, own, error);
    verdict->results_right &= own->results_right;
    verdict->exhaustive &= own->exhaustive;
    verdict->orders += own->orders;
    if (finding_list_has_error(&own->findings, ALL_KINDS))
        add_variant_findings(verdict, &own->findings, architecture);
    return untroubled;
}

static bool has_fault(const Verdict *verdict)
{
    return finding_list_has_error(&verdict->findings, ALL_KINDS & ~KIND_BIT(KIND_UNSUPPORTED));
}

static bool judge_each(const VariantSurvey *survey, const BuiltProgram *program, Verdict *verdict,
                       GError **error)
{
    for (size_t i = 0; i < ARCHITECTURE_COUNT && !has_fault(verdict); i++) {
        bool is_new = differs(survey, i);
        for (size_t earlier = 0; earlier < i; earlier++)
            is_new &= !json_equal(survey->units[earlier].lines, survey->units[i].lines);
        if (is_new && !judge_variant(survey->job, program, architectures[i], verdict, error))
            return false;
    }
    return true;
}

bool variants_judge(Job *job, const BuiltProgram *program, Verdict *verdict, GError **error)
{
    for (const Unit *unit = program->units; unit < program->units + program->subject->files->len; unit++) {
        bool is_answer = unit->file->is_answer;
        if (!unit->lines || (is_answer && has_fault(verdict)))
            continue;
        g_auto(VariantSurvey) survey = {job, program->subject, .simulated = unit};
        if (!survey_run(&survey, error) || (is_answer && !judge_each(&survey, program, verdict, error)))
            return false;
        if (!is_answer)
            add_note(&survey, verdict);
    }
    return true;
}
