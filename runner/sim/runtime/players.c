#include "sim/runtime/players.h"

#include "sim/report/findings.h"
#include "sim/runtime/names.h"
#include "sim/runtime/players_values.h"
#include "sim/runtime/scheduler.h"
#include "sim/runtime/stack.h"
#include "sim/schedule/play.h"
#include "sim/schedule/trace.h"

#include <stdlib.h>

enum { MOST_PLAYERS = 6, MOST_LOGGED = 200 };

typedef struct {
    const char *verb, *past, *object; // "launch", "launched", "scale"
    bool is_access;
} HostStep;

typedef struct {
    HostThread *thread; // or
    Stream *stream;
    HostStep step; // that a paused thread takes next
    char *object;  // its own copy of the step's
    SiteId site;
} HostPlayer;

static struct {
    HostPlayer players[MOST_PLAYERS];
    size_t count, tasks_seen;
    json_t *log;
    size_t left_out;     // steps before the first of the log
    HostPlayer *running; // until it waits
    bool has_begun, is_over;
} game;

static HostPlayer *player_for(HostThread *thread, Stream *stream)
{
    for (HostPlayer *player = game.players; player < game.players + game.count; player++)
        if (player->thread == thread && player->stream == stream)
            return player;
    if (game.count == MOST_PLAYERS)
        return NULL;
    game.players[game.count] = (HostPlayer){.thread = thread, .stream = stream};
    return &game.players[game.count++];
}

static Task *next_task(const Stream *stream)
{
    return stream->finished < stream->tasks.count ? stream->tasks.items[stream->finished] : NULL;
}

// Gives whether any work of the user's own is still queued.
static bool find_players(void)
{
    for (size_t i = 0; i < live_threads.count; i++)
        if (!live_threads.items[i]->runs_callbacks)
            player_for(live_threads.items[i], NULL);
    bool is_queued = false;
    for (size_t i = game.tasks_seen; i < journal.count; i++) {
        Task *task = journal.items[i];
        bool is_pending = task->work.kind < WORK_HOST_WAIT && task->state != TASK_DONE;
        if (is_pending && (is_queued || site_user_line(task->work.site)))
            is_queued = player_for(NULL, task->stream) || is_queued;
        game.tasks_seen += !is_pending && i == game.tasks_seen;
    }
    return is_queued;
}

static bool is_ready(const HostPlayer *player)
{
    if (player->thread)
        return !player->thread->ended && scheduler_can_run(player->thread);
    return next_task(player->stream) && task_can_advance(next_task(player->stream));
}

static char *spell_task(const Task *task)
{
    switch (task->work.kind) {
    case WORK_KERNEL:
        return sim_format("kernel %s", task->work.kernel.kernel->function->name);
    case WORK_HOST_FUNCTION:
        return sim_format("a host function");
    default:
        return sim_format("%s", task->work.call);
    }
}

static char *spell_stream_wait(const Task *task)
{
    for (size_t i = 0; i < task->after.count; i++)
        if (task->after.items[i]->state != TASK_DONE)
            return sim_format("waits for %s", stream_name(task->after.items[i]->stream));
    return sim_format("waits for memory to change");
}

static char *spell_next_step(const HostPlayer *player)
{
    if (player->stream) {
        char *task = spell_task(next_task(player->stream)), *text = sim_format("run %s", task);
        free(task);
        return text;
    }
    if (player->thread->wait || !player->site)
        return sim_format("go on");
    if (!site_user_line(player->site))
        return sim_format("go on in the code that called yours");
    return sim_format("%s %s", player->step.verb, player->step.object);
}

static SiteId site_of(const HostPlayer *player)
{
    if (player->stream)
        return next_task(player->stream) ? next_task(player->stream)->work.site : NO_SITE;
    const Wait *wait = player->thread->wait;
    return player->thread->ended ? NO_SITE
           : wait                ? stack_site_of(player->thread, wait->caller)
                                 : player->site;
}

static json_t *doing_json(const HostPlayer *player)
{
    if (is_ready(player)) {
        char *step = spell_next_step(player);
        json_t *doing = json_sprintf("will %s", step);
        free(step);
        return doing;
    }
    if (player->thread)
        return player->thread->ended
                   ? json_string("has ended")
                   : json_sprintf("waits %s",
                                  player->thread->wait->what ? player->thread->wait->what : "for work");
    char *wait = next_task(player->stream) ? spell_stream_wait(next_task(player->stream))
                                           : sim_format("has no work queued");
    json_t *doing = text_json(wait);
    free(wait);
    return doing;
}

static json_t *player_json(size_t index, bool offers_moves)
{
    const HostPlayer *player = &game.players[index];
    json_t *json = json_pack("{so ss ss}", "name",
                             text_json(player->thread ? player->thread->name : stream_name(player->stream)),
                             "status", "ended", "doing", "has ended");
    if (!offers_moves)
        return json;
    const SourceLine *line = site_user_line(site_of(player));
    if (line)
        json_object_update_new(json, json_pack("{so si}", "file", text_json(line->file), "line", line->line));
    json_object_set_new(json, "doing", doing_json(player));
    if (!player->thread || !player->thread->ended)
        json_object_set_new(json, "status", json_string(is_ready(player) ? "ready" : "waiting"));
    if (!is_ready(player))
        return json;
    char *step = spell_next_step(player);
    json_object_update_new(json, json_pack("{s[{so so*}] so*}", "options", "text", text_json(step), "script",
                                           play_script((PlayMove){PLAY_MOVE_STEP, index, 0}), "run",
                                           play_script((PlayMove){PLAY_MOVE_RUN, index, 0})));
    free(step);
    return json;
}

static bool is_asking;

static void report_state(void)
{
    json_t *players = json_array();
    for (size_t i = 0; i < game.count; i++)
        json_array_append_new(players, player_json(i, is_asking));
    report_set("play", json_pack("{so so sO* sI so*}", "players", players, "values", players_values_json(),
                                 "log", game.log, "left_out", (json_int_t)game.left_out, "finish",
                                 is_asking ? play_script((PlayMove){.kind = PLAY_MOVE_FINISH}) : NULL));
}

static void log_step(const HostPlayer *player, SiteId site, json_t *text)
{
    const SourceLine *line = site_user_line(site);
    if (!game.log)
        game.log = json_array();
    if (json_array_size(game.log) == MOST_LOGGED) {
        json_array_remove(game.log, 0);
        game.left_out++;
    }
    if (line && player)
        json_array_append_new(game.log, json_pack("{si si sO}", "player", (int)(player - game.players),
                                                  "line", line->line, "text", text));
    json_decref(text);
}

static void run_stream(const HostPlayer *player)
{
    Task *task = next_task(player->stream);
    char *what = spell_task(task);
    log_step(player, task->work.site, json_sprintf("ran %s", what));
    free(what);
    task_run(task);
}

static HostPlayer *ask_learner(void)
{
    if (game.running && is_ready(game.running))
        return game.running;
    if (!game.has_begun)
        report_before_writing(report_state);
    game.has_begun = true;
    if (!trace_is_scripted()) {
        is_asking = true;
        report_and_stop();
    }
    players_values_remember();
    PlayMove move = play_choose(game.count);
    game.is_over = move.kind == PLAY_MOVE_FINISH || !is_ready(&game.players[move.player]);
    game.running = move.kind == PLAY_MOVE_RUN ? &game.players[move.player] : NULL;
    return game.is_over ? NULL : &game.players[move.player];
}

// A host function is its stream's step, so its thread needs no move of its own.
static HostThread *ready_host_function(void)
{
    for (size_t i = 0; i < live_threads.count; i++)
        if (live_threads.items[i]->runs_callbacks && scheduler_can_run(live_threads.items[i]))
            return live_threads.items[i];
    return NULL;
}

HostThread *players_choose(void)
{
    while (!game.is_over && !ready_host_function()) {
        bool has_work = find_players();
        size_t ready_threads = 0, ready_streams = 0;
        for (const HostPlayer *player = game.players; player < game.players + game.count; player++)
            *(player->thread ? &ready_threads : &ready_streams) += is_ready(player);
        HostPlayer *player = (has_work && ready_streams) || ready_threads > 1 ? ask_learner() : NULL;
        if (!player || player->thread)
            return player ? player->thread : NULL;
        run_stream(player);
    }
    return game.is_over ? NULL : ready_host_function();
}

static void pause_before(HostStep step, SiteId site)
{
    HostPlayer *player = running->runs_callbacks || game.is_over ? NULL : player_for(running, NULL);
    if (!player)
        return;
    const SourceLine *line = site_user_line(site), *last = site_user_line(player->site);
    if (step.is_access && player->step.is_access && (line && last ? line->line == last->line : line == last))
        return;
    free(player->object);
    player->step = step;
    player->step.object = player->object = sim_format("%s", step.object);
    player->site = site;
    for (HostThread *next = players_choose(); next && next != running; next = players_choose()) {
        thread_switch_to(next);
        if (!next->runs_callbacks)
            break;
    }
    log_step(player, site, json_sprintf("%s %s", step.past, step.object));
}

static const char SHARED_MEMORY[] = "memory that the GPU uses too";

void players_pause(const char *call, SiteId site)
{
    pause_before(call ? (HostStep){"call", "called", call, false}
                      : (HostStep){"use", "used", SHARED_MEMORY, true},
                 site);
}

void players_pause_before_work(const Work *work, const Stream *stream)
{
    bool is_kernel = work->kind == WORK_KERNEL;
    char *object = sim_format("%s in %s", is_kernel ? work->kernel.kernel->function->name : work->call,
                              stream_name(stream));
    pause_before((HostStep){is_kernel ? "launch" : "call", is_kernel ? "launched" : "called", object, false},
                 work->site);
    free(object);
}

void players_pause_before_access(uintptr_t address, bool writes, SiteId site)
{
    const char *name = players_buffer_name(memory_find(address));
    pause_before(
        (HostStep){writes ? "write" : "read", writes ? "wrote" : "read", name ? name : SHARED_MEMORY, true},
        site);
}
