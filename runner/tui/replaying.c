#include "tui/replaying.h"

static int step_count(const Session *session, WitnessOrder order)
{
    return session_fault(session) ? witness_step_count(session_fault(session), order) : 0;
}

bool replaying_is_possible(const Session *session)
{
    return step_count(session, session->replay.order) > 0;
}

void replaying_rewind(Session *session)
{
    session->replay = session_fault(session) ? witness_start(session_fault(session)) : (WitnessCursor){0};
    session->pages[VIEW_REPLAY].scroll = 0;
}

void replaying_step(Session *session, int steps)
{
    int last = MAX(step_count(session, session->replay.order) - 1, 0);
    session->replay.step = CLAMP(session->replay.step + steps, 0, last);
    session->pages[VIEW_REPLAY].scroll = 0;
    session_changed(session);
}

void replaying_flip(Session *session)
{
    if (step_count(session, !session->replay.order) > 0)
        session->replay.order = !session->replay.order;
    replaying_step(session, 0);
}
