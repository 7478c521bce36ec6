#include "study/harm.h"

#include "judge/base/support.h"

const char *harm_describe(const Verdict *verdict)
{
    static const char *const OUTCOMES[][2] = {
        {"wrong-result", "gives a wrong result"}, {"hang", "hangs"}, {"crash", "crashes"}};
    for (guint i = 0; i < verdict->findings.count; i++) {
        const char *outcome = json_text_at(verdict_finding(verdict, i)->witness, "outcome");
        for (size_t known = 0; known < G_N_ELEMENTS(OUTCOMES); known++)
            if (g_strcmp0(outcome, OUTCOMES[known][0]) == 0)
                return OUTCOMES[known][1];
    }
    return NULL;
}

static const json_t *steps_of(const Finding *finding)
{
    return json_object_get(finding->witness, "steps");
}

size_t harm_step_count(const Finding *finding)
{
    return json_array_size(steps_of(finding));
}

int harm_step_line(const Finding *finding, size_t step, const char *file)
{
    const json_t *json = json_array_get(steps_of(finding), step);
    return g_strcmp0(json_text_at(json, "file"), file) == 0 ? (int)json_integer_at(json, "line") : 0;
}

bool harm_reads_undefined(const Finding *finding)
{
    for (size_t i = 0; i < harm_step_count(finding); i++) {
        const char *text = json_text_at(json_array_get(steps_of(finding), i), "text");
        if (text && g_regex_match_simple("read .* = undefined|from undefined", text, G_REGEX_RAW, 0))
            return true;
    }
    return false;
}
