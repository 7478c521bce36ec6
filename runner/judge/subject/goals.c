#include "judge/subject/goals.h"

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

bool goals_check(const Exercise *exercise, const Case *c, const json_t *measures, FindingList *missed,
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
            finding_list_add(missed, missed_goal(goal, c, value));
    }
    return true;
}
