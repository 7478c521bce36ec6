#include "judge/witness/search.h"

enum { MOST_INSTRUCTIONS = 4000000, MOST_HOST_STEPS = 50000000 };

Harm run_harm(const SimulatorRun *run)
{
    if (finding_list_has_error(&run->findings, KIND_BIT(KIND_DEADLOCK) | KIND_BIT(KIND_LIMIT)))
        return HARM_HANG;
    if (run->right)
        return HARM_NONE;
    return finding_list_has_error(&run->findings, KIND_BIT(KIND_CRASH) | KIND_BIT(KIND_OUT_OF_BOUNDS))
               ? HARM_CRASH
               : HARM_WRONG_RESULT;
}

bool witness_run(Job *job, const BuiltProgram *program, json_t *settings, SimulatorRun *run)
{
    json_auto_t *all = settings;
    json_object_set_new(
        all, "limits",
        json_pack("{si si}", "instructions", MOST_INSTRUCTIONS, "host_steps", MOST_HOST_STEPS));
    run->settings = all;
    bool ran = simulator_run(job, program, run, NULL) && run->report;
    run->settings = NULL;
    for (size_t i = 0; i < run->findings.count; i++)
        ran &=
            run->findings.items[i]->budget == BUDGET_NONE && run->findings.items[i]->kind != KIND_UNSUPPORTED;
    return ran;
}

void order_clear(Order *order)
{
    json_decref(order->steps);
    json_decref(order->mismatch);
    *order = (Order){0};
}

Order order_of(const SimulatorRun *run, json_t *steps)
{
    Order order = {steps, run_harm(run), NULL, NULL};
    for (size_t i = 0; i < run->findings.count && !order.mismatch; i++) {
        json_auto_t *json = run->findings.items[i]->mismatch ? finding_to_json(run->findings.items[i]) : NULL;
        order.mismatch = json_incref(json_object_get(json, "mismatch"));
    }
    return order;
}

void witness_search_clear(WitnessSearch *search)
{
    order_clear(&search->wrong);
    order_clear(&search->right);
}

WitnessSearch witness_search_for(Job *job, const BuiltProgram *program, const Finding *finding)
{
    size_t case_index = finding->run ? (size_t)finding->run->case_index : 0;
    return (WitnessSearch){
        job, program, finding, case_index, case_index >= program->subject->case_count, .clarity = 0};
}

bool witness_search_has_both(const WitnessSearch *search)
{
    return search->wrong.steps && search->right.steps;
}

void witness_search_keep(WitnessSearch *search, Order *order)
{
    Order *kept = order->harm == HARM_NONE ? &search->right : &search->wrong;
    if (order->steps && !kept->steps) {
        *kept = *order;
        kept->case_name =
            search->program->subject->methods->case_name(search->program->subject, search->case_index);
        *order = (Order){0};
    }
}

bool witness_search_run(WitnessSearch *search, json_t *settings, SimulatorRun *run)
{
    run->case_index = search->case_index;
    if (search->is_too_long)
        json_decref(settings);
    else
        search->is_too_long = !witness_run(search->job, search->program, settings, run) &&
                              !search->right.steps && !search->wrong.steps;
    return !search->is_too_long && run->report;
}
