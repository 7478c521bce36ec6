#include "tui/scheduling.h"

#include "study/hidden.h"
#include "tui/guessing.h"

// A stepper with all that it borrows.
struct Playthrough {
    Attempt attempt;
    char *path;
    Verdict *verdict; // whose first fault gives the players; NULL to take the starter's
    Stepper *stepper;
};

static void playthrough_free(void *state)
{
    Playthrough *play = state;
    g_clear_pointer(&play->stepper, stepper_free);
    g_clear_pointer(&play->verdict, verdict_free);
    g_clear_object(&play->attempt.cancellable);
    g_free(play->path);
    g_free(play);
}

// A file that passes is played with the threads that broke the starter, so that the fix is seen to stop them.
static Verdict *start_playthrough(Judge *judge, const Attempt *attempt, void *state, GError **error)
{
    Playthrough *play = state;
    play->attempt = (Attempt){.exercise = attempt->exercise,
                              .file = attempt->exercise->starter_path,
                              .seed = attempt->seed,
                              .without_gpu = true,
                              .cancellable = g_object_ref(attempt->cancellable)};
    if (play->verdict)
        play->attempt.file = play->path;
    else
        play->verdict = judge_attempt(judge, &play->attempt, NULL);
    int bug = hidden_first_bug(play->verdict);
    if (bug >= 0 && !verdict_finding(play->verdict, (size_t)bug)->witness)
        judge_find_witnesses(judge, &play->attempt, play->verdict, NULL);
    play->attempt.file = play->path;
    play->stepper = stepper_new(judge, &play->attempt, play->verdict, error);
    return NULL;
}

static void on_started(JobNews *news, void *data)
{
    Session *session = data;
    const Playthrough *play = news->state;
    session->schedule.job = NULL;
    session->schedule.problem = g_steal_pointer(&news->problem);
    if (play->stepper)
        session->schedule.play = g_steal_pointer(&news->state);
    watch_check(session->watch);
    session_changed(session);
}

void scheduling_follow(Session *session)
{
    static const JobType STARTING = {start_playthrough, playthrough_free, on_started};
    Scheduling *schedule = &session->schedule;
    if (!schedule->open || !session->verdict || schedule->job || schedule->play || schedule->problem)
        return;
    if (verdict_has_error(session->verdict, KIND_COMPILE_ERROR)) {
        schedule->problem = g_strdup("the file does not compile. Press q, and then v, to see why");
        return;
    }
    Playthrough *play = g_new0(Playthrough, 1);
    play->path = workspace_path(session->workspace, session->exercise);
    play->verdict = hidden_first_bug(session->verdict) >= 0 ? verdict_copy(session->verdict) : NULL;
    schedule->job = jobs_start(session->jobs, &STARTING, session->exercise, play->path, play);
}

void scheduling_drop(Session *session)
{
    Scheduling *schedule = &session->schedule;
    g_clear_pointer(&schedule->job, jobs_cancel);
    g_clear_pointer(&schedule->play, playthrough_free);
    g_free(schedule->problem);
    *schedule = (Scheduling){.open = schedule->open};
}

bool scheduling_is_aid(const Session *session)
{
    return guessing_is_open(session) && session->exercise->task != TASK_SCHEDULE &&
           workspace_is_unaided(session->workspace, session->exercise);
}

bool scheduling_is_asked_for(const Session *session)
{
    return session->exercise->task == TASK_SCHEDULE && !exercise_is_lab(session->exercise) &&
           !session_is_done(session, session->exercise) &&
           !workspace_reached(session->workspace, session->exercise, MILESTONE_WON_SCHEDULE);
}

void scheduling_open(Session *session)
{
    if (scheduling_is_aid(session))
        session_record_milestone(session, MILESTONE_AIDED);
    if (session->schedule.problem)
        scheduling_drop(session);
    session->schedule.open = true;
    scheduling_follow(session);
    session_show(session, VIEW_SCHEDULE);
}

void scheduling_close(Session *session)
{
    session->schedule.open = false;
    session_show(session, scheduling_is_won(session) ? VIEW_VERDICT : session->last_tab);
}

const PlayState *scheduling_state(const Session *session)
{
    return session->schedule.play ? stepper_state(session->schedule.play->stepper) : NULL;
}

bool scheduling_is_won(const Session *session)
{
    const PlayState *state = scheduling_state(session);
    return state && state->outcome != PLAY_GOES_ON && state->outcome != PLAY_RIGHT && state->order_matters &&
           state->moves > 0 && !session->schedule.only_finished;
}

static void record_win(Session *session)
{
    session_record_milestone(session, MILESTONE_WON_SCHEDULE);
    int bug = hidden_first_bug(session->verdict);
    if (bug >= 0 && !session_shows_finding(session, (guint)bug))
        guessing_open_finding(session, (guint)bug);
}

static const Player *selected_player(const Session *session)
{
    return scheduling_state(session)->players->pdata[session->schedule.selected];
}

// Says why not, if the selected player cannot move.
static bool can_move(Session *session)
{
    const Player *player = selected_player(session);
    if (player->status == PLAYER_ENDED)
        session_say(session, "%s has ended.", player->name);
    else if (player->status == PLAYER_WAITING)
        session_say(session, "%s cannot step: it %s.", player->name, player->doing);
    return player->status == PLAYER_READY;
}

// False if the selected player's next step has only one outcome.
static bool offer_choice(Session *session)
{
    session->schedule.option = 0;
    return session->schedule.choosing = selected_player(session)->options->len > 1;
}

// Which value a load sees is the learner's choice, so a run stops there.
static void run_player(Session *session, GError **error)
{
    if (can_move(session) && !offer_choice(session) &&
        stepper_run(session->schedule.play->stepper, session->schedule.selected, error))
        offer_choice(session);
}

static void step(Session *session, GError **error)
{
    Scheduling *schedule = &session->schedule;
    if (!can_move(session) || (!schedule->choosing && offer_choice(session)))
        return;
    stepper_step(schedule->play->stepper, schedule->selected, schedule->choosing ? schedule->option : 0,
                 error);
    schedule->choosing = false;
}

// Moves the selection among the values on offer if there are any, or else among the players.
static bool select_row(Session *session, int row)
{
    Scheduling *schedule = &session->schedule;
    guint count =
        schedule->choosing ? selected_player(session)->options->len : scheduling_state(session)->players->len;
    if (row < 0 || row >= (int)count)
        return false;
    *(schedule->choosing ? &schedule->option : &schedule->selected) = (guint)row;
    return true;
}

static void play(Session *session, Request request, gunichar key, GError **error)
{
    Scheduling *schedule = &session->schedule;
    Stepper *stepper = schedule->play->stepper;
    int row = (int)(schedule->choosing ? schedule->option : schedule->selected);
    if (request == REQUEST_UP || request == REQUEST_DOWN) {
        select_row(session, row + (request == REQUEST_UP ? -1 : 1));
    } else if (request == REQUEST_STEP) {
        bool named = g_unichar_isalnum(key);
        if (named && g_unichar_isdigit(key))
            schedule->choosing = false;
        if (!named || select_row(session, schedule->choosing ? (int)key - 'a' : (int)key - '1'))
            step(session, error);
    } else if (request == REQUEST_FINISH) {
        schedule->choosing = false;
        bool first_move = stepper_state(stepper)->moves == 0;
        schedule->only_finished = stepper_finish(stepper, error) && first_move;
    } else {
        run_player(session, error);
    }
}

static void undo(Session *session, bool everything)
{
    Scheduling *schedule = &session->schedule;
    bool undone = !everything && schedule->choosing;
    schedule->choosing = schedule->only_finished = false;
    while ((everything || !undone) && stepper_undo(schedule->play->stepper))
        undone = true;
    // Host threads and streams appear as the program makes them.
    if (schedule->selected >= scheduling_state(session)->players->len)
        schedule->selected = 0;
    if (!undone)
        session_say(session, "You are at the start.");
}

bool scheduling_perform(Session *session, Request request, gunichar key)
{
    Scheduling *schedule = &session->schedule;
    const PlayState *state = scheduling_state(session);
    bool goes_on = state && state->outcome == PLAY_GOES_ON;
    bool selects = (request == REQUEST_UP || request == REQUEST_DOWN) && goes_on;
    g_autoptr(GError) error = NULL;
    if (request == REQUEST_BACK && schedule->choosing) {
        schedule->choosing = false;
    } else if (request == REQUEST_BACK) {
        scheduling_close(session);
    } else if (request == REQUEST_PAGE_UP || request == REQUEST_PAGE_DOWN) {
        if (!goes_on)
            return false;
        schedule->source_shift += request == REQUEST_PAGE_UP ? -1 : 1;
    } else if (request == REQUEST_UNDO || request == REQUEST_RESTART) {
        if (state)
            undo(session, request == REQUEST_RESTART);
    } else if (selects || request == REQUEST_STEP || request == REQUEST_RUN_PLAYER ||
               request == REQUEST_FINISH) {
        if (goes_on && (state->players->len > 0 || request == REQUEST_FINISH))
            play(session, request, key, &error);
        if (goes_on && scheduling_is_won(session))
            record_win(session);
        schedule->source_shift = 0;
    } else {
        return false;
    }
    session_complain(session, error);
    session->pages[VIEW_SCHEDULE].scroll = 0;
    session_changed(session);
    return true;
}
