// A whole verdict: its outcome, what each judge found, and the order of its parts.
#include "report/report.h"

#include "judge/base/support.h"
#include "report/efficiency.h"
#include "report/glyph.h"

enum { MOST_IN_FULL = 4, MOST_FINDINGS = 40, MOST_OUTPUT_LINES = 60, JUDGE_COLUMN = 11 };

static const char *plural(int count)
{
    return count == 1 ? "" : "s";
}

static bool is_root_error(const Finding *finding)
{
    return finding->severity == SEVERITY_ERROR && finding->consequence_of == NO_ROOT;
}

static void add_root_kinds(Text *text, const Verdict *verdict, Style style)
{
    KindSet seen = 0;
    for (guint i = 0; i < verdict->findings.count; i++) {
        const Finding *finding = verdict_finding(verdict, i);
        if (!is_root_error(finding) || seen & KIND_BIT(finding->kind))
            continue;
        text_addf(text, style, "%s%s", seen ? ", " : ": ", kind_name(finding->kind));
        seen |= KIND_BIT(finding->kind);
    }
}

static bool lacks_gpu(const Verdict *verdict)
{
    return verdict->gpu.status == GPU_OFF || verdict->gpu.status == GPU_ABSENT;
}

static void add_limits_of_pass(Text *text, const Verdict *verdict)
{
    if (lacks_gpu(verdict))
        text_add(text, STYLE_PLAIN, " on the simulator");
    if (!verdict->results_compared)
        text_add(text, STYLE_NOTE, "; its results were not compared with anything");
    for (guint i = 0; i < verdict->findings.count; i++)
        if (verdict_finding(verdict, i)->cause_id == CAUSE_OTHER_ARCHITECTURE) {
            text_add(text, STYLE_NOTE, "; code for other architectures was left out");
            break;
        }
}

void report_add_outcome(Text *text, const Verdict *verdict)
{
    if (verdict->outcome == OUTCOME_FAIL) {
        text_addf(text, STYLE_FAIL, "%s Failed", glyph(text, GLYPH_WRONG));
        add_root_kinds(text, verdict, STYLE_FAIL);
    } else if (verdict->gpu.status == GPU_PENDING) {
        text_add(text, STYLE_NOTE, "? The GPU has yet to answer");
    } else if (verdict->outcome == OUTCOME_PASS) {
        text_addf(text, STYLE_PASS, "%s Passed", glyph(text, GLYPH_TICK));
        add_limits_of_pass(text, verdict);
    } else {
        text_add(text, STYLE_NOTE, "? Unchecked");
        add_root_kinds(text, verdict, STYLE_NOTE);
    }
}

static bool has_harmful_witness(const Verdict *verdict)
{
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const char *outcome = json_text_at(verdict_finding(verdict, i)->witness, "outcome");
        if (outcome && !g_str_equal(outcome, "none"))
            return true;
    }
    return false;
}

static void add_simulator(Text *line, const Verdict *verdict)
{
    int faults = 0;
    for (guint i = 0; i < verdict->findings.count; i++) {
        const Finding *finding = verdict_finding(verdict, i);
        faults += is_root_error(finding) && finding->found_by == FOUND_BY_SIMULATOR &&
                  finding->kind != KIND_UNSUPPORTED;
    }
    if (verdict->schedules == 0) {
        text_add(line, STYLE_FAINT, "did not run");
        return;
    }
    if (faults > 0)
        text_addf(line, STYLE_FAIL, "%d fault%s", faults, plural(faults));
    else if (verdict_has_error(verdict, KIND_UNSUPPORTED))
        text_add(line, STYLE_NOTE, "could not finish");
    else
        text_add(line, verdict->problem ? STYLE_PLAIN : STYLE_PASS, "no fault");
    if (verdict->cases > 0)
        text_addf(line, STYLE_PLAIN, " in %d case%s", verdict->cases, plural(verdict->cases));
    g_autofree char *coverage = verdict_coverage(verdict);
    text_addf(line, STYLE_PLAIN, "; tried %s", coverage);
    if (verdict->exercise && verdict_right_but_racy(verdict) && !has_harmful_witness(verdict))
        text_add(line, STYLE_PLAIN, ", all with right results");
}

static void add_gpu_runs(Text *line, const Verdict *verdict)
{
    const GpuPart *gpu = &verdict->gpu;
    if (gpu->wrong_runs > 0)
        text_addf(line, STYLE_FAIL, "wrong in %d of %d run%s", gpu->wrong_runs, gpu->runs, plural(gpu->runs));
    else
        text_addf(line, STYLE_PASS, "right in %d of %d run%s", gpu->runs, gpu->runs, plural(gpu->runs));
    if (gpu->device)
        text_addf(line, STYLE_PLAIN, " on %s", gpu->device);

    text_add(line, STYLE_PLAIN, "; compute-sanitizer: ");
    if (gpu->sanitizer == SANITIZER_CLEAN)
        text_add(line, STYLE_PLAIN, "nothing");
    else if (gpu->sanitizer == SANITIZER_REPORTED)
        text_add(line, STYLE_NOTE, "reported");
    else
        text_add(line, STYLE_PLAIN, "did not run");
    if (gpu->sanitizer != SANITIZER_CLEAN && gpu->sanitizer_detail)
        text_addf(line, STYLE_FAINT, " (%s)", gpu->sanitizer_detail);
    if (gpu->wrong_runs == 0 && verdict_right_but_racy(verdict)) {
        text_add(line, STYLE_PLAIN, ". ");
        text_add(line, STYLE_FAIL, "Right every time, and still wrong.");
    }
}

static void add_gpu(Text *line, const Verdict *verdict)
{
    const GpuPart *gpu = &verdict->gpu;
    if (gpu->status == GPU_RAN)
        add_gpu_runs(line, verdict);
    else if (gpu->status == GPU_PENDING)
        text_addf(line, STYLE_NOTE, "still to come%s%s", gpu->device ? ", on " : "",
                  gpu->device ? gpu->device : "");
    else
        text_addf(line, gpu->status == GPU_UNAVAILABLE ? STYLE_NOTE : STYLE_FAINT, "did not run%s%s",
                  gpu->reason ? ". " : "", gpu->reason ? gpu->reason : "");
}

static void add_judge(Text *text, const char *name, void (*describe)(Text *, const Verdict *),
                      const Verdict *verdict)
{
    g_autoptr(Text) words = text_new_like(text, text->width);
    describe(words, verdict);
    text_add(text, STYLE_STRONG, name);
    for (int i = 0; i < text_height(words); i++) {
        text_pad_to(text, JUDGE_COLUMN);
        text_add_wrapped(text, text_line(words, i));
    }
}

void report_judges(Text *text, const Verdict *verdict)
{
    add_judge(text, "Simulator", add_simulator, verdict);
    if (!lacks_gpu(verdict) && verdict->schedules > 0)
        add_judge(text, "GPU", add_gpu, verdict);
    if (verdict->problem) {
        text_add(text, STYLE_NOTE, "Problem");
        text_pad_to(text, JUDGE_COLUMN);
        text_paragraph(text, STYLE_PLAIN, verdict->problem);
    }
}

// A program's lines are cut at the margin, not at spaces, so that its columns stay as it printed them.
static void add_output_line(Text *text, const Line *line, int most_rows)
{
    for (int row = 0; row == 0 || (row * text->width < line->width && row < most_rows); row++) {
        text_add_slice(text, line, row * text->width, text->width);
        text_end_line(text);
    }
}

static void add_stream(Text *text, const char *title, const char *output)
{
    g_autoptr(Text) lines = text_new_like(text, text->width);
    text_add(lines, STYLE_PLAIN, output);
    int count = text_height(lines);
    if (count > 0)
        glyph_heading(text, title);
    for (int i = 0; i < count; i++) {
        if (i == MOST_OUTPUT_LINES / 2 && count > MOST_OUTPUT_LINES + 1) {
            text_addf(text, STYLE_FAINT, "%s %d more lines\n", glyph(text, GLYPH_DOTTED),
                      count - MOST_OUTPUT_LINES);
            i += count - MOST_OUTPUT_LINES;
        }
        add_output_line(text, text_line(lines, i), MOST_OUTPUT_LINES);
    }
}

static void add_case_stream(Text *text, const char *title, const char *case_name, const char *output)
{
    g_autofree char *labelled = g_strdup_printf("%s of case \"%s\"", title, case_name);
    add_stream(text, labelled, output);
}

// A verdict that an earlier release stored has the output of all cases as one text.
void report_output(Text *text, const Verdict *verdict)
{
    for (guint i = 0; i < verdict->case_outputs->len; i++) {
        const CaseOutput *printed = &g_array_index(verdict->case_outputs, CaseOutput, i);
        add_case_stream(text, "Output", printed->name, printed->output);
        add_case_stream(text, "Error output", printed->name, printed->error_output);
    }
    if (verdict->case_outputs->len > 0)
        return;
    add_stream(text, "Output", verdict->output);
    add_stream(text, "Error output", verdict->error_output);
}

// Under `check` the output is the user's own business, so all of it is kept, line for line.
static void add_whole_output(Text *text, const Verdict *verdict)
{
    const char *titles[] = {"Output", "Error output"};
    const char *outputs[] = {verdict->output, verdict->error_output};
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
        if (!outputs[i] || !*outputs[i])
            continue;
        glyph_heading(text, titles[i]);
        text_add(text, STYLE_PLAIN, outputs[i]);
    }
}

static void add_findings(Text *text, const Verdict *verdict)
{
    int in_full = 0;
    for (guint i = 0; i < MIN(verdict->findings.count, MOST_FINDINGS); i++) {
        const Finding *finding = verdict_finding(verdict, i);
        if (finding->consequence_of != NO_ROOT)
            continue;
        text_gap(text);
        report_finding(text, verdict, finding, in_full < MOST_IN_FULL ? 1 : 0, 0);
        if (finding->severity == SEVERITY_ERROR && in_full++ < MOST_IN_FULL)
            report_pictures(text, verdict, finding);
        report_consequences(text, verdict, i);
    }
    if (verdict->findings.count > MOST_FINDINGS) {
        text_gap(text);
        text_addf(text, STYLE_FAINT, "and %zu more findings\n", verdict->findings.count - MOST_FINDINGS);
    }
}

void report_verdict(Text *text, const Verdict *verdict)
{
    if (!verdict->exercise)
        add_whole_output(text, verdict);
    add_findings(text, verdict);
    if (verdict->exercise)
        report_output(text, verdict);
    report_efficiency(text, verdict);
    text_gap(text);
    report_judges(text, verdict);
    g_autoptr(Text) outcome = text_new_like(text, text->width);
    report_add_outcome(outcome, verdict);
    text_add_wrapped(text, text_line(outcome, 0));
}

void report_print(const Verdict *verdict, FILE *stream)
{
    g_autoptr(Text) text = text_new_for(stream);
    report_verdict(text, verdict);
    text_print(text, stream);
}
