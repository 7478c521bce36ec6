#include "judge/witness/witness.h"

#include "judge/witness/search.h"

static json_t *steps_json(const Order *order)
{
    json_t *steps = order->steps ? json_array() : NULL, *step = NULL;
    size_t index = 0;
    json_array_foreach(json_object_get(order->steps, "steps"), index, step) json_array_append_new(
        steps, json_pack("{sO* sO* sO* sO* sO*}", "who", json_object_get(step, "who"), "file",
                         json_object_get(step, "file"), "line", json_object_get(step, "line"), "text",
                         json_object_get(step, "text"), "racing", json_object_get(step, "racing")));
    return steps;
}

bool witness_needs_right_order(const Finding *finding)
{
    return !finding_is_race(finding) && !finding->run->schedule && !finding->run->script;
}

static json_t *witness_json(const WitnessSearch *search)
{
    static const char *const OUTCOMES[] = {[HARM_NONE] = "none",
                                           [HARM_WRONG_RESULT] = "wrong-result",
                                           [HARM_HANG] = "hang",
                                           [HARM_CRASH] = "crash"};
    const Order *wrong = &search->wrong;
    if (wrong->steps && (search->right.steps || !witness_needs_right_order(search->finding)))
        return json_pack("{ss ss so so* sO* sO* ss*}", "outcome", OUTCOMES[wrong->harm], "summary",
                         json_text_at(wrong->steps, "summary"), "steps", steps_json(wrong), "right",
                         steps_json(&search->right), "mismatch", wrong->mismatch, "threads",
                         json_object_get(wrong->steps, "threads"), "case_name", wrong->case_name);
    if (!search->right.steps || !finding_is_race(search->finding))
        return NULL;
    json_t *summary = search->right.case_name
                          ? json_sprintf("In case \"%s\", this race changed the result in no order that was "
                                         "tried. CUDA still does not guarantee the result.",
                                         search->right.case_name)
                          : json_string("This race changed the exit status in no order that was tried. The "
                                        "output was not compared.");
    return json_pack("{ss so s[] so}", "outcome", OUTCOMES[HARM_NONE], "summary", summary, "steps", "right",
                     steps_json(&search->right));
}

void witness_find(Job *job, const BuiltProgram *program, Finding *finding)
{
    g_auto(WitnessSearch) search = witness_search_for(job, program, finding);
    bool is_copy = race_is_with_a_copy(finding);
    if (finding->replay_key && !is_copy)
        witness_search_pairs(&search);
    size_t cases =
        race_is_between_tasks(finding) || is_copy ? MIN(program->subject->case_count, MOST_WITNESS_CASES) : 1;
    for (size_t i = 0; i < cases && !search.wrong.steps && !search.is_too_long; i++) {
        (is_copy ? witness_search_copy : witness_search_orders)(&search);
        search.case_index = (search.case_index + 1) % program->subject->case_count;
    }
    json_decref(finding->witness);
    finding->witness = witness_json(&search);
}

json_t *witness_right_direction(Job *job, const BuiltProgram *program, size_t case_index)
{
    json_t *direction = NULL;
    for (int base = BASE_LOCKSTEP; base < BASE_COUNT; base++) {
        g_auto(SimulatorRun) run = {.case_index = case_index};
        bool is_right =
            witness_run(job, program, json_pack("{s{si}}", "direction", "base", base), &run) && run.right;
        if (is_right || !direction) {
            json_decref(direction);
            direction = json_pack("{si sO*}", "base", base, "inputs", json_object_get(run.report, "inputs"));
        }
        if (is_right)
            break;
    }
    return direction;
}

json_t *witness_replay(Job *job, const BuiltProgram *program, const Finding *race, int first)
{
    g_auto(WitnessSearch) search = witness_search_for(job, program, race);
    if (!race->replay_key || search.is_too_long)
        return NULL;
    json_auto_t *direction = witness_right_direction(job, program, search.case_index);
    json_object_update_new(direction, json_pack("{ss si}", "race", race->replay_key, "first", first));
    json_auto_t *settings = json_pack("{sO}", "direction", direction);
    g_auto(SimulatorRun) run = {.case_index = search.case_index, .settings = settings};
    if (!simulator_run(job, program, &run, NULL) || !run.report)
        return NULL;
    json_t *steps = json_object_get(run.report, "steps");
    json_t *replay = steps ? json_incref(steps) : json_pack("{sb s[]}", "reached", false, "steps");
    json_object_set_new(replay, "results_right", json_boolean(run.right));
    return replay;
}
