#include "judge/stepper.h"

#include "judge/witness/witness.h"

struct Stepper {
    Subject subject;
    Job *job;
    BuiltProgram program;
    size_t case_index;
    bool order_matters;
    json_t *settings;  // all but the script
    GPtrArray *states; // of Position, the present one last
};

// A state, with the simulator's report of it, which holds the script of each move.
typedef struct {
    PlayState state;
    json_t *play;
} Position;

static void player_free(void *data)
{
    Player *player = data;
    g_free(player->name);
    g_free(player->file);
    g_free(player->doing);
    g_ptr_array_unref(player->options);
    g_free(player);
}

static void value_free(void *data)
{
    WatchedValue *value = data;
    g_free(value->name);
    g_free(value->value);
    g_free(value);
}

static void step_free(void *data)
{
    PlayedStep *step = data;
    g_free(step->text);
    g_free(step);
}

static void position_free(void *data)
{
    Position *position = data;
    g_ptr_array_unref(position->state.players);
    g_ptr_array_unref(position->state.values);
    g_ptr_array_unref(position->state.log);
    g_free(position->state.others);
    g_free(position->state.case_name);
    verdict_free(position->state.ending);
    json_decref(position->play);
    g_free(position);
}

static char *copy_text(const json_t *object, const char *key)
{
    return g_strdup(json_text_at(object, key) ? json_text_at(object, key) : "");
}

static void *read_player(const json_t *json)
{
    const char *status = json_text_at(json, "status");
    Player player = {.name = copy_text(json, "name"),
                     .status = g_strcmp0(status, "ready") == 0   ? PLAYER_READY
                               : g_strcmp0(status, "ended") == 0 ? PLAYER_ENDED
                                                                 : PLAYER_WAITING,
                     .file = g_strdup(json_text_at(json, "file")),
                     .line = (int)json_integer_at(json, "line"),
                     .caller = (int)json_integer_at(json, "caller"),
                     .spins = json_is_true(json_object_get(json, "spins")),
                     .doing = copy_text(json, "doing"),
                     .options = g_ptr_array_new_with_free_func(g_free)};
    const json_t *options = json_object_get(json, "options");
    for (size_t i = 0; i < json_array_size(options); i++)
        g_ptr_array_add(player.options, copy_text(json_array_get(options, i), "text"));
    return g_memdup2(&player, sizeof player);
}

static void *read_value(const json_t *json)
{
    WatchedValue value = {copy_text(json, "name"), copy_text(json, "value"),
                          json_is_true(json_object_get(json, "changed"))};
    return g_memdup2(&value, sizeof value);
}

static void *read_step(const json_t *json)
{
    PlayedStep step = {(int)json_integer_at(json, "player"), (int)json_integer_at(json, "line"),
                       copy_text(json, "text")};
    return g_memdup2(&step, sizeof step);
}

static GPtrArray *read_list(const json_t *play, const char *key, void *(*read)(const json_t *),
                            GDestroyNotify release)
{
    GPtrArray *list = g_ptr_array_new_with_free_func(release);
    const json_t *items = json_object_get(play, key);
    for (size_t i = 0; i < json_array_size(items); i++)
        g_ptr_array_add(list, read(json_array_get(items, i)));
    return list;
}

static Verdict *ending_of(const Stepper *stepper, const SimulatorRun *run)
{
    Verdict *ending = verdict_new();
    for (size_t i = 0; i < stepper->subject.files->len; i++)
        g_ptr_array_add(ending->sources, source_file_text(stepper->subject.files->pdata[i]));
    ending->schedules = 1;
    ending->results_right = run->right;
    ending->results_compared = stepper->subject.has_reference;
    verdict_add_findings(ending, &run->findings);
    verdict_decide(ending);
    return ending;
}

static Position *position_of(const Stepper *stepper, const SimulatorRun *run, json_t *play)
{
    static const PlayOutcome OUTCOMES[] = {[HARM_NONE] = PLAY_RIGHT,
                                           [HARM_WRONG_RESULT] = PLAY_WRONG_RESULT,
                                           [HARM_HANG] = PLAY_HANG,
                                           [HARM_CRASH] = PLAY_CRASH};
    bool goes_on = json_object_get(play, "finish");
    Position position = {
        {.players = read_list(play, "players", read_player, player_free),
         .values = read_list(play, "values", read_value, value_free),
         .log = read_list(play, "log", read_step, step_free),
         .left_out = (size_t)json_integer_at(play, "left_out"),
         .others = g_strdup(json_text_at(play, "others")),
         .case_name = g_strdup(stepper->subject.methods->case_name(&stepper->subject, stepper->case_index)),
         .outcome = goes_on ? PLAY_GOES_ON : OUTCOMES[run_harm(run)],
         .ending = goes_on ? NULL : ending_of(stepper, run),
         .order_matters = stepper->order_matters,
         .moves = stepper->states->len},
        json_incref(play)};
    return g_memdup2(&position, sizeof position);
}

// A run that stops for the next move has not ended, which simulator_run takes for trouble.
static bool play_script(Stepper *stepper, const char *script, GError **error)
{
    json_auto_t *settings = json_copy(stepper->settings);
    json_object_set_new(settings, "script", json_string(script));
    g_auto(SimulatorRun) run = {.case_index = stepper->case_index, .settings = settings};
    g_autoptr(GError) trouble = NULL;
    simulator_run(stepper->job, &stepper->program, &run, &trouble);
    json_t *play = json_object_get(run.report, "play");
    if (trouble && !json_object_get(play, "finish")) {
        g_propagate_error(error, g_steal_pointer(&trouble));
        return false;
    }
    if (!play)
        return judge_fail(error, JUDGE_TROUBLE,
                          "this program has no threads or streams whose order you could choose");
    g_ptr_array_add(stepper->states, position_of(stepper, &run, play));
    return true;
}

static const Finding *first_fault(const Verdict *verdict)
{
    const Finding *first = NULL;
    for (size_t i = 0; verdict && i < verdict->findings.count; i++) {
        const Finding *finding = verdict_finding(verdict, i);
        if (finding_is_race(finding))
            return finding;
        first = !first && finding_is_fault(finding) ? finding : first;
    }
    return first;
}

// The few different threads that a witness names.
static json_t *threads_of(const Finding *fault)
{
    json_t *threads = json_array(), *thread = NULL, *known = NULL;
    size_t index = 0, other = 0;
    json_array_foreach(json_object_get(fault ? fault->witness : NULL, "threads"), index, thread)
    {
        bool is_new = json_array_size(threads) < 4;
        json_array_foreach(threads, other, known) is_new &= !json_equal(known, thread);
        if (is_new)
            json_array_append(threads, thread);
    }
    return threads;
}

static bool depends_on_order(const Finding *fault)
{
    return !fault || finding_is_race(fault) || fault->kind == KIND_USE_AFTER_FREE ||
           fault->kind == KIND_DEADLOCK || (fault->run && (fault->run->schedule > 0 || fault->run->script));
}

static bool goes_right(Stepper *stepper, json_t *direction)
{
    g_auto(SimulatorRun) run = {.case_index = stepper->case_index};
    return witness_run(stepper->job, &stepper->program, json_pack("{sO}", "direction", direction), &run) &&
           run.right;
}

static bool start_with_threads(Stepper *stepper, const Finding *fault, GError **error)
{
    json_t *direction = witness_right_direction(stepper->job, &stepper->program, stepper->case_index);
    stepper->order_matters = stepper->order_matters || goes_right(stepper, direction);
    json_object_update_new(direction,
                           json_pack("{sb ss* so}", "played", true, "race", fault ? fault->replay_key : NULL,
                                     "threads", threads_of(fault)));
    json_decref(stepper->settings);
    stepper->settings = json_pack("{so}", "direction", direction);
    return play_script(stepper, "0", error);
}

static bool start_with_streams(Stepper *stepper)
{
    stepper->settings = json_pack("{sb}", "play_streams", true);
    return play_script(stepper, "0", NULL);
}

static bool concerns_threads(const Finding *fault)
{
    return fault && (fault->replay_key || json_object_get(fault->witness, "threads"));
}

Stepper *stepper_new(Judge *judge, const Attempt *attempt, const Verdict *verdict, GError **error)
{
    g_autoptr(Stepper) stepper = g_new0(Stepper, 1);
    stepper->states = g_ptr_array_new_with_free_func(position_free);
    stepper->job = job_new(judge, attempt->cancellable);
    stepper->program.subject = &stepper->subject;
    if (!subject_open(&stepper->subject, judge, attempt, error) ||
        !program_build(stepper->job, &stepper->program, error))
        return NULL;
    if (!stepper->program.executable) {
        judge_fail(error, JUDGE_TROUBLE, "the file does not compile");
        return NULL;
    }
    // An exercise that asks for a schedule has a first case that is small enough to play.
    const Finding *fault = first_fault(verdict);
    bool keeps_first_case = attempt->exercise && attempt->exercise->task == TASK_SCHEDULE;
    if (!keeps_first_case && fault && fault->run &&
        (size_t)fault->run->case_index < stepper->subject.case_count)
        stepper->case_index = (size_t)fault->run->case_index;
    stepper->order_matters = depends_on_order(fault);
    bool has_streams =
        !stepper->subject.device_only && !concerns_threads(fault) && start_with_streams(stepper);
    bool has_begun = has_streams || start_with_threads(stepper, fault, error);
    return has_begun ? g_steal_pointer(&stepper) : NULL;
}

void stepper_free(Stepper *stepper)
{
    if (!stepper)
        return;
    g_ptr_array_unref(stepper->states);
    json_decref(stepper->settings);
    program_clear(&stepper->program);
    job_free(stepper->job);
    subject_clear(&stepper->subject);
    g_free(stepper);
}

static const Position *present(const Stepper *stepper)
{
    return stepper->states->pdata[stepper->states->len - 1];
}

const PlayState *stepper_state(const Stepper *stepper)
{
    return &present(stepper)->state;
}

static const json_t *player_json(const Stepper *stepper, size_t player)
{
    return json_array_get(json_object_get(present(stepper)->play, "players"), player);
}

static bool only_spins_are_left(const PlayState *state)
{
    bool any = false;
    for (guint i = 0; i < state->players->len; i++) {
        const Player *player = state->players->pdata[i];
        if (player->status == PLAYER_READY && (!player->spins || player->options->len > 1))
            return false;
        any |= player->spins;
    }
    return any;
}

// A spin may still end, so the rest of the program is run to see. A hang becomes the outcome of the last
// move.
static void end_if_deadlocked(Stepper *stepper)
{
    const char *finish = json_text_at(present(stepper)->play, "finish");
    if (!finish || !only_spins_are_left(stepper_state(stepper)) || !play_script(stepper, finish, NULL))
        return;
    Position *ending = stepper->states->pdata[stepper->states->len - 1];
    ending->state.moves--;
    g_ptr_array_remove_index(stepper->states,
                             stepper->states->len - (ending->state.outcome == PLAY_HANG ? 2 : 1));
}

static bool make_move(Stepper *stepper, const char *script, GError **error)
{
    if (!script)
        return judge_fail(error, JUDGE_TROUBLE, "this move is not possible now");
    if (!play_script(stepper, script, error))
        return false;
    end_if_deadlocked(stepper);
    return true;
}

bool stepper_step(Stepper *stepper, size_t player, size_t option, GError **error)
{
    const json_t *options = json_object_get(player_json(stepper, player), "options");
    return make_move(stepper, json_text_at(json_array_get(options, option), "script"), error);
}

bool stepper_run(Stepper *stepper, size_t player, GError **error)
{
    return make_move(stepper, json_text_at(player_json(stepper, player), "run"), error);
}

bool stepper_finish(Stepper *stepper, GError **error)
{
    return make_move(stepper, json_text_at(present(stepper)->play, "finish"), error);
}

bool stepper_undo(Stepper *stepper)
{
    if (stepper->states->len == 1)
        return false;
    g_ptr_array_remove_index(stepper->states, stepper->states->len - 1);
    return true;
}
