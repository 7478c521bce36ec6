#include "tui/replaying.h"

typedef struct {
    Finding *race;
    json_t *runs[2];
} BothOrders;

static void both_orders_free(void *state)
{
    BothOrders *orders = state;
    finding_free(orders->race);
    json_decref(orders->runs[0]);
    json_decref(orders->runs[1]);
    g_free(orders);
}

static Verdict *run_both_orders(Judge *judge, const Attempt *attempt, void *state, GError **error)
{
    BothOrders *orders = state;
    orders->runs[0] = judge_replay(judge, attempt, orders->race, 0, error);
    if (orders->runs[0])
        orders->runs[1] = judge_replay(judge, attempt, orders->race, 1, error);
    return NULL;
}

void replaying_drop(Session *session)
{
    Replaying *replay = &session->replay;
    g_clear_pointer(&replay->job, jobs_cancel);
    json_decref(replay->runs[0]);
    json_decref(replay->runs[1]);
    g_free(replay->key);
    g_free(replay->problem);
    *replay = (Replaying){0};
}

static void on_replayed(JobNews *news, void *data)
{
    Session *session = data;
    BothOrders *orders = news->state;
    session->replay.job = NULL;
    session->replay.runs[0] = g_steal_pointer(&orders->runs[0]);
    session->replay.runs[1] = g_steal_pointer(&orders->runs[1]);
    session->replay.problem = g_steal_pointer(&news->problem);
    Replay replay;
    if (replaying_get(session, &replay))
        session->replay.step = replay_first_access(&replay, 0);
    watch_check(session->watch);
    session_changed(session);
}

void replaying_follow(Session *session)
{
    const Finding *race = session_fault(session);
    const char *key = race ? race->replay_key : NULL;
    if (g_strcmp0(key, session->replay.key) == 0)
        return;
    replaying_drop(session);
    if (!key || session->sides[1] != VIEW_REPLAY)
        return;
    g_autofree char *path = workspace_path(session->workspace, session->exercise);
    session->replay.key = g_strdup(key);
    static const JobType REPLAYING = {run_both_orders, both_orders_free, on_replayed};
    BothOrders *orders = g_new0(BothOrders, 1);
    orders->race = finding_copy(race);
    session->replay.job = jobs_start(session->jobs, &REPLAYING, session->exercise, path, orders);
}

bool replaying_get(const Session *session, Replay *replay)
{
    *replay = (Replay){
        session->verdict, session_fault(session), {session->replay.runs[0], session->replay.runs[1]}};
    return replay->race && replay->runs[0] && replay->runs[1];
}

void replaying_step(Session *session, int steps)
{
    Replay replay;
    if (!replaying_get(session, &replay))
        return;
    int last = MAX(replay_step_count(&replay, session->replay.first) - 1, 0);
    session->replay.step = CLAMP(session->replay.step + steps, 0, last);
    session_changed(session);
}

// From the end of one order it goes to the end of the other, so that the outcomes can be compared.
void replaying_flip(Session *session)
{
    Replay replay;
    if (!replaying_get(session, &replay))
        return;
    bool at_end = session->replay.step + 1 >= replay_step_count(&replay, session->replay.first);
    session->replay.first = !session->replay.first;
    session->replay.step = replay_first_access(&replay, session->replay.first);
    replaying_step(session, at_end ? replay_step_count(&replay, session->replay.first) : 0);
}
