#include "tui/symptom.h"

#include "report/picture.h"
#include "study/harm.h"

static const Finding *seen_on_simulator(const Verdict *verdict, KindSet kinds)
{
    for (guint i = 0; i < verdict->findings.count; i++) {
        const Finding *finding = verdict_finding(verdict, i);
        if (finding_is_fault(finding) && finding->found_by == FOUND_BY_SIMULATOR &&
            (kinds & KIND_BIT(finding->kind)))
            return finding;
    }
    return NULL;
}

// A witness's own words would name the lines.
static char *describe_simulator(const Verdict *verdict)
{
    const Finding *wrong = seen_on_simulator(verdict, KIND_BIT(KIND_WRONG_RESULT));
    if (wrong)
        return g_strdup_printf("Wrong on the simulator. %s", wrong->message);
    if (seen_on_simulator(verdict, KIND_BIT(KIND_DEADLOCK)))
        return g_strdup("On the simulator the program hangs.");
    if (seen_on_simulator(verdict, KIND_BIT(KIND_CRASH)))
        return g_strdup("On the simulator the program crashes.");
    if (seen_on_simulator(verdict, KIND_BIT(KIND_LIMIT)))
        return g_strdup("On the simulator the program reaches a limit and is stopped.");
    if (!verdict->results_right)
        return g_strdup("On the simulator the program does not finish with the right results.");
    if (harm_describe(verdict))
        return g_strdup_printf("Right in the simulator's first runs, but another order of its steps %s.",
                               harm_describe(verdict));
    return g_strdup("The results were right on the simulator, but CUDA does not guarantee them.");
}

void symptom_render(Text *text, const Verdict *verdict)
{
    g_autofree char *simulator = describe_simulator(verdict);
    text_paragraph(text, STYLE_PLAIN, simulator);
    const GpuPart *gpu = &verdict->gpu;
    if (gpu->status == GPU_RAN)
        text_paragraphf(text, STYLE_PLAIN, "%s in %d of %d runs on %s.", gpu->wrong_runs ? "Wrong" : "Right",
                        gpu->wrong_runs ? gpu->wrong_runs : gpu->runs, gpu->runs,
                        gpu->device ? gpu->device : "the GPU");
}

void symptom_render_result(Text *text, const Verdict *verdict)
{
    const Finding *wrong = seen_on_simulator(verdict, KIND_BIT(KIND_WRONG_RESULT));
    wrong = wrong ? wrong : seen_on_simulator(verdict, KIND_BIT(KIND_CRASH));
    if (wrong)
        text_paragraph(text, STYLE_PLAIN, wrong->message);
}

void symptom_render_table(Text *text, const Verdict *verdict)
{
    const Finding *wrong = seen_on_simulator(verdict, KIND_BIT(KIND_WRONG_RESULT));
    if (wrong)
        picture_mismatch(text, wrong);
}
