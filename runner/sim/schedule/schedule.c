#include "sim/schedule/schedule.h"

#include "sim/model/settings.h"
#include "sim/schedule/coverage.h"
#include "sim/schedule/policies.h"
#include "sim/schedule/trace.h"

static Policy *current = policy_forward;

void schedule_start(void)
{
    current = policy_numbered(settings.schedule);
    if (settings.script)
        trace_load_script(settings.script);
}

Policy *schedule_set_policy(Policy *policy)
{
    Policy *replaced = current;
    current = policy;
    return replaced;
}

uint32_t schedule_choose(ChoiceKind kind, Candidates candidates)
{
    uint32_t answer = 0;
    if (trace_is_scripted()) {
        answer = trace_scripted_answer(&candidates);
    } else {
        answer = current(kind, &candidates);
        if (kind >= CHOICE_TASK)
            coverage_note_host_choice(kind, &candidates, answer);
    }
    trace_record(answer, candidates.usual);
    return answer;
}
