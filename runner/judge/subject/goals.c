#include "judge/subject/goals.h"

#include "finding/warp_access.h"

enum { MOST_CITED_LINES = 3 };

const char *const efficiency_measures[] = {"bank_conflicts", "global_sectors", "divergent_branches", NULL};

// What each of the simulator's measures counts, in words that can follow "the number of".
static const char *const counted[][2] = {
    {"launches", "kernel launches"},
    {"working_threads", "threads that access memory in one launch"},
    {"working_blocks", "blocks that access memory in one launch"},
    {"reading_threads", "threads that read global memory in one launch"},
    {"writing_threads", "threads that write global memory in one launch"},
    {"busiest_thread_accesses", "memory accesses by the busiest thread"},
    {"busiest_block_accesses", "memory accesses by the busiest block"},
    {"global_loads", "reads of global memory"},
    {"global_stores", "writes to global memory"},
    {"shared_loads", "reads of shared memory"},
    {"shared_stores", "writes to shared memory"},
    {"global_atomics", "atomic updates of global memory"},
    {"shared_atomics", "atomic updates of shared memory"},
    {"atomic_words", "different global addresses that atomics update"},
    {"block_handovers", "times that a block acquires what another block released"},
    {"barriers", "barriers that one block passes"},
    {"skipped_barriers", "times that a barrier opens after a thread of its block has exited"},
    {"warp_syncs", "__syncwarp() calls, summed over all threads,"},
    {"warp_exchanges", "warp shuffles, votes, matches and reductions, summed over all threads,"},
    {"fences", "memory fences, summed over all threads,"},
    {"device_waits", "cudaDeviceSynchronize() calls"},
    {"host_waits", "calls that make the host wait for the GPU"},
    {"streams_used", "streams that run a kernel or a copy"},
    {"unordered_kernels", "kernels that can overlap another kernel"},
    {"unordered_copies", "copies that can overlap a kernel"},
    {"unfreed_allocations", "CUDA allocations that are never freed"},
    {"graph_kernels", "kernels that a graph runs"},
    {"bulk_copies", "bulk asynchronous copies"},
    {"matrix_products", "matrix products on the tensor cores, summed over all warps,"},
    {"bank_conflicts", "bank conflicts"},
    {"global_sectors", "32-byte sectors of global memory that the warps access"},
    {"divergent_branches", "times that the lanes of a warp take different ways at a branch"},
    {"host_made_outputs", "output words that the host computed instead of a kernel"},
};

static char *quantity_of(const Goal *goal)
{
    const char *things = goal->counts;
    for (size_t i = 0; !things && i < G_N_ELEMENTS(counted); i++)
        if (g_str_equal(counted[i][0], goal->measure))
            things = counted[i][1];
    return things ? g_strconcat("the number of ", things, NULL)
                  : g_strconcat("the measure ", goal->measure, NULL);
}

static Finding *missed_goal(const Goal *goal, const Case *c, json_int_t value)
{
    bool low = value < goal->at_least;
    Finding *finding = finding_error(KIND_GOAL_MISSED, "%s", goal->message);
    g_autofree char *quantity = quantity_of(goal);
    finding_set_cause(finding,
                      (Cause){low ? CAUSE_BELOW_GOAL : CAUSE_ABOVE_GOAL, .what = quantity, .detail = c->name,
                              .number = value, .limit = low ? goal->at_least : goal->at_most});
    *FINDING_NEW(finding, finding->goal) = (FindingGoal){
        finding_text(finding, "%s", goal->measure), value, low, !low, goal->at_least, goal->at_most};
    return finding;
}

bool goal_is_met(const Goal *goal, const json_t *measures)
{
    const json_t *measure = json_object_get(measures, goal->measure);
    return json_is_integer(measure) && json_integer_value(measure) >= goal->at_least &&
           json_integer_value(measure) <= goal->at_most;
}

static bool is_on_efficiency(const Goal *goal)
{
    return g_strv_contains(efficiency_measures, goal->measure);
}

bool goals_check(const Exercise *exercise, const Case *c, const json_t *measures, FindingList *missed,
                 GError **error)
{
    for (const Goal *goal = c->goals; goal < c->goals + c->goal_count; goal++) {
        const json_t *measure = json_object_get(measures, goal->measure);
        if (is_on_efficiency(goal))
            continue;
        if (!json_is_integer(measure))
            return judge_fail(error, JUDGE_SETUP,
                              "%s:%d: goals: neither the simulator nor the driver measured '%s' in case %s",
                              exercise->yaml_path, goal->line, goal->measure, c->name);
        if (!goal_is_met(goal, measures))
            finding_list_add(missed, missed_goal(goal, c, json_integer_value(measure)));
    }
    return true;
}

bool goals_need_efficiency(const Case *c)
{
    for (const Goal *goal = c->goals; goal < c->goals + c->goal_count; goal++)
        if (is_on_efficiency(goal))
            return true;
    return false;
}

static int most_excess_first(gconstpointer a, gconstpointer b)
{
    const json_t *first = *(json_t *const *)a, *second = *(json_t *const *)b;
    json_int_t more = json_integer_at(second, "excess") - json_integer_at(first, "excess");
    if (more == 0)
        more = json_integer_at(second, "total") - json_integer_at(first, "total");
    return (more > 0) - (more < 0);
}

static void add_branch_map(Finding *finding, const json_t *example)
{
    const json_t *lanes = json_object_get(example, "lanes");
    char *cells = memset(finding_allocate(finding, WARP_LANES + 1), '.', WARP_LANES);
    for (size_t i = 0; i < json_array_size(lanes); i++) {
        unsigned lane = (unsigned)json_integer_value(json_array_get(lanes, i)) % WARP_LANES;
        cells[lane] = json_integer_at(example, "taken") >> lane & 1 ? 'b' : 'a';
    }
    FindingMap *map = FINDING_NEW(finding, finding->map);
    *map = (FindingMap){finding_text(finding, "One warp at the branch on line %d", finding->sites->line),
                        WARP_LANES, .cells = cells};
    *FINDING_APPEND(finding, map->legend, map->legend_count) = (MapLegend){'a', .label = "goes one way"};
    *FINDING_APPEND(finding, map->legend, map->legend_count) =
        (MapLegend){'b', .label = "goes the other way"};
}

static void add_warp_access(Finding *finding, const json_t *example, bool is_shared)
{
    const json_t *lanes = json_object_get(example, "lanes"), *offsets = json_object_get(example, "offsets");
    FindingWarpAccess *access = FINDING_NEW(finding, finding->warp_access);
    access->is_shared = is_shared;
    access->writes = json_is_true(json_object_get(example, "writes"));
    access->size = (int)json_integer_at(example, "size");
    for (size_t i = 0; i < json_array_size(lanes); i++) {
        *FINDING_APPEND(finding, access->lanes, access->lane_count) =
            (int)json_integer_value(json_array_get(lanes, i));
        *FINDING_APPEND(finding, access->offsets, access->offset_count) =
            json_integer_value(json_array_get(offsets, i));
    }
}

static void cite_cost(Finding *finding, const json_t *cost, bool is_sectors)
{
    json_int_t total = json_integer_at(cost, "total"), excess = json_integer_at(cost, "excess");
    const char *label = is_sectors && 2 * excess >= total
                            ? finding_text(finding, "%lld of them, where %lld would hold the same bytes",
                                           total, total - excess)
                            : finding_text(finding, "%lld of them", total);
    finding_cite(finding, json_text_at(cost, "file"), (int)json_integer_at(cost, "line"), 0)->label = label;
}

// Cites the lines that cost most, and keeps an example from the first.
static void explain_cost(Finding *finding, const char *measure, const json_t *costs)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(costs); i++)
        if (g_str_equal(json_text_at(json_array_get(costs, i), "measure"), measure))
            g_ptr_array_add(lines, json_array_get(costs, i));
    if (lines->len == 0)
        return;
    g_ptr_array_sort(lines, most_excess_first);
    bool has_excess = json_integer_at(lines->pdata[0], "excess") > 0;
    for (guint i = 0; i < MIN(lines->len, MOST_CITED_LINES); i++)
        if (!has_excess || json_integer_at(lines->pdata[i], "excess") > 0)
            cite_cost(finding, lines->pdata[i], g_str_equal(measure, "global_sectors"));
    const json_t *example = json_object_get(lines->pdata[0], "worst");
    if (g_str_equal(measure, "divergent_branches"))
        add_branch_map(finding, example);
    else if (has_excess)
        add_warp_access(finding, example, g_str_equal(measure, "bank_conflicts"));
}

void goals_check_efficiency(const Case *c, const json_t *measures, const json_t *costs, FindingList *missed)
{
    for (const Goal *goal = c->goals; goal < c->goals + c->goal_count; goal++) {
        if (!is_on_efficiency(goal) || goal_is_met(goal, measures))
            continue;
        Finding *finding =
            finding_list_add(missed, missed_goal(goal, c, json_integer_at(measures, goal->measure)));
        if (finding->goal->too_high)
            explain_cost(finding, goal->measure, costs);
    }
}
