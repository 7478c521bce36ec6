#include "judge/subject/goals.h"

static json_t *missed_goal(const Goal *goal, const Case *c, json_int_t value)
{
    bool low = value < goal->at_least;
    json_t *finding = finding_new("goal-missed", "%s", goal->message);
    g_autofree char *cause = g_strdup_printf(
        "In case \"%s\", the measure %s is %lld, and the goal is at %s %lld.", c->name, goal->measure,
        (long long)value, low ? "least" : "most", (long long)(low ? goal->at_least : goal->at_most));
    json_object_set_new(finding, "cause", json_text(cause));
    json_object_set_new(finding, "goal",
                        json_pack("{ss sI sI}", "measure", goal->measure, "value", value,
                                  low ? "at_least" : "at_most",
                                  (json_int_t)(low ? goal->at_least : goal->at_most)));
    return finding;
}

bool goals_check(const Exercise *exercise, const Case *c, const json_t *measures, json_t *missed,
                 GError **error)
{
    for (const Goal *goal = c->goals; goal < c->goals + c->goal_count; goal++) {
        const json_t *measure = json_object_get(measures, goal->measure);
        if (!json_is_integer(measure))
            return judge_fail(error, JUDGE_SETUP,
                              "%s:%d: goals: neither the simulator nor the driver measured '%s' in case %s",
                              exercise->yaml_path, goal->line, goal->measure, c->name);
        json_int_t value = json_integer_value(measure);
        if (value < goal->at_least || value > goal->at_most)
            json_array_append_new(missed, missed_goal(goal, c, value));
    }
    return true;
}
