#include "book/part_marks.h"

#include <math.h>

static void read_case_points(PartMarks *marks, const Node *node, const Exercise *exercise)
{
    g_autofree const char **names = g_new0(const char *, exercise->case_count + 1);
    for (size_t i = 0; i < exercise->case_count; i++)
        names[i] = exercise->cases[i].name;
    bool by_name = node && node->type != NODE_TEXT && node_is_map(node, names);
    marks->case_points = g_new0(double, exercise->case_count);
    for (size_t i = 0; i < exercise->case_count; i++) {
        marks->case_points[i] = by_name ? node_amount(node_required(node, names[i]), 0)
                                        : node_amount(node, 0) / (double)exercise->case_count;
        marks->total += marks->case_points[i];
    }
}

static void read_goal_points(PartMarks *marks, const Node *node)
{
    marks->goal_count = node_is_map(node, NULL) ? node->children->len : 0;
    marks->goals = g_new0(GoalPoints, marks->goal_count);
    for (size_t i = 0; i < marks->goal_count; i++) {
        marks->goals[i] = (GoalPoints){g_strdup(node_item(node, i)->key), node_amount(node_item(node, i), 0)};
        marks->total += marks->goals[i].points;
    }
}

// A bare number could be points, a fraction or a percentage.
static double read_share(const Node *node)
{
    const char *text = node_line(node, "100%");
    char *end = NULL;
    double percent = g_ascii_strtod(text, &end);
    if (end == text || !g_regex_match_simple("^\\h*%$", end, 0, 0) || !(percent >= 0 && percent <= 100))
        node_fail(node, "expected a percentage from 0%% to 100%%, such as 50%%; found '%.60s'", text);
    return percent / 100;
}

PartMarks *part_marks_read(const Node *node, const Exercise *exercise)
{
    node_is_map(node, KEYS("cases", "hidden_cases", "goals", "race_deduction"));
    PartMarks *marks = g_new0(PartMarks, 1);
    marks->line = node->line;
    read_case_points(marks, node_required(node, "cases"), exercise);
    marks->has_hidden_points = node_optional(node, "hidden_cases") != NULL;
    marks->hidden_points = node_amount(node_optional(node, "hidden_cases"), 0);
    marks->total += marks->hidden_points;
    read_goal_points(marks, node_optional(node, "goals"));
    marks->race_deduction = read_share(node_optional(node, "race_deduction"));
    marks->total = round(marks->total * 1e6) / 1e6; // thirds add up again
    return marks;
}

void part_marks_free(PartMarks *marks)
{
    if (!marks)
        return;
    for (size_t i = 0; i < marks->goal_count; i++)
        g_free(marks->goals[i].measure);
    g_free(marks->goals);
    g_free(marks->case_points);
    g_free(marks);
}

const GoalPoints *part_marks_goal(const PartMarks *marks, const char *measure)
{
    for (size_t i = 0; i < marks->goal_count; i++)
        if (g_str_equal(marks->goals[i].measure, measure))
            return &marks->goals[i];
    return NULL;
}

char *part_marks_objection(const PartMarks *marks, const Exercise *exercise)
{
    if (marks->hidden_points > 0 && exercise->hidden_case_count == 0)
        return g_strdup_printf(
            "'%s' has no hidden cases here. A bundle leaves them out, so use the pack itself", exercise->id);
    if (!marks->has_hidden_points && exercise->hidden_case_count > 0)
        return g_strdup_printf("'%s' has hidden cases; give their points as 'hidden_cases'", exercise->id);
    for (size_t i = 0; i < marks->goal_count; i++) {
        const Case *c = exercise->cases;
        while (c->name && !case_goal(c, marks->goals[i].measure))
            c++;
        if (!c->name)
            return g_strdup_printf("no case of '%s' has a goal on the measure '%s'", exercise->id,
                                   marks->goals[i].measure);
    }
    return NULL;
}
