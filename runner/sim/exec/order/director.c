#include "sim/exec/order/director.h"

#include "sim/exec/order/play_state.h"
#include "sim/exec/order/stepping.h"
#include "sim/exec/order/witness.h"
#include "sim/exec/scheduling.h"
#include "sim/schedule/play.h"
#include "sim/schedule/trace.h"

#include <stdlib.h>

enum {
    MOST_DIRECTED_THREADS = 1 << 15,
    MOST_TURNS = 200000,
    MOST_IDLE_WAKINGS = 8,
    VAIN_POLLS_OF_A_SPIN = 3,
    LONGEST_RUN = 2000,
};

static Cast cast;
static struct {
    bool is_loaded, has_launch, is_over; // the players have no more say
    Launch *launch;                      // that the players are in
    uint32_t option;
    ThreadPlayer *running; // until it waits
    unsigned run_length;
} direction;

// key = schedule launch address size, then for each party: warp lane time line writes
static void load_race(const char *key)
{
    uint64_t numbers[14];
    char *at = (char *)key;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = strtoull(at, &at, 10);
    cast = (Cast){.count = 2, .launch = numbers[1], .address = numbers[2], .size = numbers[3]};
    for (size_t i = 0; i < cast.count; i++) {
        const uint64_t *own = numbers + 4 + 5 * i;
        cast.players[i] = (ThreadPlayer){.thread = own[0] * WARP_SIZE + own[1] % WARP_SIZE,
                                         .time = own[2],
                                         .line = own[3],
                                         .writes = own[4]};
    }
    direction.has_launch = true;
}

static void load(void)
{
    direction.is_loaded = true;
    if (settings.direction.race)
        load_race(settings.direction.race);
    for (size_t i = 0; !settings.direction.race && i < settings.direction.thread_count && i < MOST_PLAYERS;
         i++)
        cast.players[cast.count++].thread = settings.direction.threads[i];
    if (settings.direction.base != BASE_NONE)
        witness_follow_race(&cast);
}

bool director_follows(const Allocation *allocation)
{
    if (!direction.is_loaded)
        load();
    return allocation && cast.size && cast.address - allocation->address < allocation->size;
}

static uint64_t threads_of(const Launch *launch)
{
    const uint32_t *size = launch->request.block;
    return launch->block_count * size[0] * size[1] * size[2];
}

bool director_wants(const Launch *launch)
{
    return settings.direction.base != BASE_NONE && !launch->checked->in_toolkit && threads_of(launch) > 1 &&
           threads_of(launch) <= MOST_DIRECTED_THREADS && launch->block_count <= launch->resident_limit;
}

// All of a few threads; else the first threads of a few blocks or warps; else a warp's first lanes.
static void choose_players(const Launch *launch)
{
    enum { FEW = 3 };
    uint64_t in_block = threads_of(launch) / launch->block_count, warps = launch->checked->warps_per_block;
    bool takes_all = threads_of(launch) <= MOST_PLAYERS;
    for (uint64_t i = 0; i < (takes_all ? threads_of(launch) : FEW); i++) {
        uint64_t block = takes_all ? i / in_block : launch->block_count > 1 ? i : 0;
        uint64_t thread = takes_all                 ? i % in_block
                          : launch->block_count > 1 ? 0
                          : warps > 1               ? i * WARP_SIZE
                                                    : i;
        if (block < launch->block_count && thread < in_block)
            cast.players[cast.count++].thread = block * warps * WARP_SIZE + thread;
    }
}

static Block *resident_block(const Launch *launch, uint64_t index)
{
    for (size_t i = 0; i < launch->resident.count; i++)
        if (launch->resident.items[i]->index == index)
            return launch->resident.items[i];
    return NULL;
}

static bool find_players(Launch *launch)
{
    uint32_t warps = launch->checked->warps_per_block;
    for (ThreadPlayer *player = cast.players; player < cast.players + cast.count; player++) {
        uint64_t warp = player->thread / WARP_SIZE;
        player->lane = player->thread % WARP_SIZE;
        Block *block = resident_block(launch, warp / warps);
        if (!block)
            return false;
        player->warp = &block->warps[warp % warps];
        if (!(player->warp->live >> player->lane & 1))
            return false;
    }
    return cast.count;
}

static void seat_players(Launch *launch)
{
    if (direction.has_launch && launch->checked->serial != cast.launch)
        return;
    if (!find_players(launch) || (settings.direction.is_played && threads_of(launch) <= MOST_PLAYERS)) {
        if (!settings.direction.is_played)
            return;
        cast = (Cast){0};
        choose_players(launch);
        find_players(launch);
    }
    for (ThreadPlayer *player = cast.players; player < cast.players + cast.count; player++)
        player->warp->stepped->logged |= 1U << player->lane;
    cast.launch = launch->checked->serial;
    direction.has_launch = true;
    direction.launch = launch;
}

const LaneGroup *player_group(const ThreadPlayer *player)
{
    const Warp *warp = player->warp;
    for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++)
        if (group->lanes >> player->lane & 1)
            return group;
    return NULL;
}

static bool is_held(const ThreadPlayer *player)
{
    const LaneGroup *group = player_group(player);
    return group && group->state == GROUP_HELD;
}

static Step player_step(const ThreadPlayer *player)
{
    Step step = group_step(player->warp, player_group(player));
    step.lanes = 1U << player->lane;
    return step;
}

static ThreadPlayer *player_at(const Warp *warp, unsigned lane)
{
    ThreadPlayer *player = cast.players;
    while (player->warp != warp || player->lane != lane)
        player++;
    return player;
}

static bool has_polled_in_vain(const ThreadPlayer *player, unsigned times)
{
    return player->vain_polls >= times && player->changes_seen == device.changes;
}

bool player_spins(const ThreadPlayer *player)
{
    return has_polled_in_vain(player, VAIN_POLLS_OF_A_SPIN);
}

bool director_note_vain_poll(const Step *step)
{
    LaneMask players = step->lanes & step->warp->stepped->logged;
    EACH_LANE (lane, players) {
        ThreadPlayer *player = player_at(step->warp, lane);
        player->vain_polls = player->changes_seen == device.changes ? player->vain_polls + 1 : 1;
        player->changes_seen = device.changes;
    }
    return !players;
}

uint32_t director_take_option(void)
{
    uint32_t option = direction.option;
    direction.option = 0;
    return option;
}

// Lanes wait for each other at the end of a loop's body, as those of a warp do.
static bool ends_a_round(const Step *step)
{
    return step->in->op == OP_BRANCH && step->in->target <= step->in - step->frame->function->code;
}

bool director_is_input(const Launch *launch, const Allocation *allocation)
{
    return settings_is_input(launch->checked->serial, allocation->address);
}

static void report_inputs(const Launch *launch)
{
    enum { MOST_INPUTS = 64 };
    static json_t *inputs;
    if (!inputs)
        report_set("inputs", inputs = json_array());
    const AllocationUse *use = NULL;
    for (size_t i = 0; json_array_size(inputs) < MOST_INPUTS && (use = launch_use(launch, i)); i++)
        if (!use->writes)
            json_array_append_new(inputs, json_pack("{si sI}", "launch", (int)launch->checked->serial,
                                                    "address", (json_int_t)use->allocation->address));
}

LaneMask director_hold(const Step *step)
{
    SteppedWarp *warp = step->warp->stepped;
    Opcode op = step->in->op;
    if (op == OP_BARRIER || op == OP_WARP || op == OP_MATRIX)
        warp->unchecked &= ~step->lanes;
    if (op == OP_BARRIER && direction.running && direction.running->warp == step->warp &&
        step->lanes >> direction.running->lane & 1)
        direction.running = NULL;
    EACH_LANE (lane, op == OP_BARRIER || op == OP_FENCE ? step->lanes & warp->logged : 0)
        step_log_other(step, lane);
    LaneMask lanes = step->lanes & ~warp->unchecked;
    if (!lanes || ends_a_round(step))
        return settings.direction.base == BASE_LOCKSTEP ? lanes : 0;
    bool accesses = instruction_accesses_memory(step->in) || op == OP_MBARRIER;
    const Allocation *allocation = accesses ? step_target(step, __builtin_ctz(lanes)).allocation : NULL;
    return allocation && !(op == OP_LOAD && director_is_input(step_launch(step), allocation)) ? lanes : 0;
}

// The warp's time tells one round of a loop from another. A strong access may advance it first.
static bool is_at_racing_access(const ThreadPlayer *player)
{
    Step step = player_step(player);
    if (!cast.size || player->has_accessed || !instruction_accesses_memory(step.in))
        return false;
    MemoryTarget target = step_target(&step, player->lane);
    const SourceLine *line = site_user_line(step_site(&step));
    uint64_t size = (uint64_t)step.in->size * (step.in->op == OP_ATOMIC ? 1 : step.in->count);
    return target.allocation && line && line->line == player->line &&
           player->warp->checked->time + instruction_is_strong(step.in) >= player->time &&
           (step.in->op == OP_ATOMIC || (step.in->op == OP_STORE) == player->writes) &&
           cast.address - (target.allocation->address + target.offset) < size;
}

static bool must_let_other_go_first(const ThreadPlayer *player)
{
    int first = settings.direction.first;
    return first >= 0 && !cast.gave_up && player != &cast.players[first] &&
           !cast.players[first].has_accessed && is_at_racing_access(player);
}

static bool release_and_settle(Warp *warp, LaneMask lanes)
{
    stepping_release(warp, lanes);
    return stepping_settle(warp->block);
}

static bool move_player(ThreadPlayer *player, uint32_t option)
{
    if (is_at_racing_access(player)) {
        bool is_second = cast.players[player == cast.players].has_accessed;
        option = settings.direction.reads_stale && is_second ? OPTION_OLDEST : option;
        player->has_accessed = true;
        player->racing_step = step_log_count();
    }
    direction.option = option;
    bool has_settled = release_and_settle(player->warp, 1U << player->lane);
    direction.option = 0;
    return has_settled;
}

// The learner steps from access to access, so a player does not stop at the end of a round for them.
static bool bring_to_accesses(void)
{
    for (ThreadPlayer *player = cast.players; player < cast.players + cast.count; player++)
        for (unsigned rounds = 0; rounds < LONGEST_RUN; rounds++) {
            const LaneGroup *group = player_group(player);
            if (group && group->state == GROUP_YIELDED)
                warp_wake(player->warp, GROUP_YIELDED);
            else if (group && group->state == GROUP_HELD &&
                     group_step(player->warp, group).in->op == OP_BRANCH)
                player->pace = player->pace.lanes ? player->pace : *group,
                stepping_release(player->warp, 1U << player->lane);
            else
                break;
            if (!stepping_settle(player->warp->block))
                return false;
        }
    return true;
}

static bool is_played(void)
{
    return settings.direction.is_played && direction.launch && !direction.is_over;
}

static bool can_be_moved(const ThreadPlayer *player)
{
    return is_held(player) && !player_spins(player);
}

// One move of the learner's. Gives the player that made a step, if one did.
static bool ask_learner(Launch *launch, ThreadPlayer **moved)
{
    if (!bring_to_accesses())
        return false;
    if (direction.running && (!can_be_moved(direction.running) || ++direction.run_length > LONGEST_RUN))
        direction.running = NULL;
    bool anyone = false;
    for (size_t i = 0; i < cast.count; i++)
        anyone |= is_held(&cast.players[i]);
    PlayMove move = {PLAY_MOVE_STEP, direction.running - cast.players, 0};
    if (!anyone)
        return true;
    if (!direction.running) {
        if (!trace_is_scripted()) {
            play_state_report(launch, &cast, true);
            report_and_stop();
        }
        play_state_begin_move();
        move = play_choose(cast.count);
    }
    direction.is_over = move.kind == PLAY_MOVE_FINISH;
    ThreadPlayer *player = &cast.players[move.player];
    if (direction.is_over || !is_held(player))
        return true;
    if (move.kind == PLAY_MOVE_RUN)
        direction.running = player, direction.run_length = 0;
    player->pace.lanes = 0;
    *moved = player;
    return move_player(player, move.option);
}

// Held lanes that move together: a group without its players, or one player.
typedef struct {
    Warp *warp;
    LaneGroup group;
    ThreadPlayer *player;
} Mover;

static LIST(Mover) movers;

static void collect_warp(Warp *warp)
{
    for (const LaneGroup *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        LaneMask held = group->state == GROUP_HELD ? group->lanes : 0, players = held & warp->stepped->logged;
        if (held & ~players)
            *LIST_ADD(movers) =
                (Mover){warp, {group->frame, group->pc, held & ~players, GROUP_HELD, 0}, NULL};
        EACH_LANE (lane, players) {
            ThreadPlayer *player = player_at(warp, lane);
            const LaneGroup *place = player->pace.lanes ? &player->pace : group;
            if (!must_let_other_go_first(player) && !has_polled_in_vain(player, 1))
                *LIST_ADD(movers) =
                    (Mover){warp, {place->frame, place->pc, 1U << lane, GROUP_HELD, 0}, player};
        }
    }
}

static uint64_t first_thread(const Mover *mover)
{
    LaneMask lanes = mover->group.lanes;
    bool is_reversed = settings.direction.base == BASE_SERIAL_REVERSED;
    uint64_t thread =
        step_log_thread(mover->warp, is_reversed ? 31 - __builtin_clz(lanes) : __builtin_ctz(lanes));
    return is_reversed ? ~thread : thread;
}

static bool goes_before(const Mover *a, const Mover *b)
{
    return settings.direction.base == BASE_LOCKSTEP ? group_is_behind(&a->group, &b->group)
                                                    : first_thread(a) < first_thread(b);
}

// Keeps those whose turn it is: in lockstep all that stand at the earliest instruction, else one thread.
static void find_movers(const Launch *launch)
{
    movers.count = 0;
    for (size_t b = 0; b < launch->resident.count; b++)
        for (uint32_t w = 0; launch->resident.items[b]->live_warps && w < launch->checked->warps_per_block;
             w++)
            collect_warp(&launch->resident.items[b]->warps[w]);
    if (!movers.count)
        return;
    Mover first = movers.items[0];
    for (size_t i = 1; i < movers.count; i++)
        if (goes_before(&movers.items[i], &first))
            first = movers.items[i];
    size_t kept = 0;
    for (size_t i = 0; i < movers.count; i++)
        if (!goes_before(&first, &movers.items[i]))
            movers.items[kept++] = movers.items[i];
    movers.count = kept;
}

static bool move_others(const Mover *mover)
{
    LaneMask lanes = mover->group.lanes;
    if (settings.direction.base == BASE_LOCKSTEP)
        return release_and_settle(mover->warp, lanes);
    uint64_t thread = first_thread(mover);
    lanes = 1U << (settings.direction.base == BASE_SERIAL ? thread : ~thread) % WARP_SIZE;
    mover->warp->stepped->unchecked |= lanes;
    warp_wake_lanes(mover->warp, lanes);
    return stepping_settle(mover->warp->block);
}

static bool take_turn(Launch *launch)
{
    unsigned due = 0;
    for (const Mover *mover = movers.items; mover < movers.items + movers.count; mover++)
        if (mover->player)
            due |= 1U << (mover->player - cast.players);
        else if (!move_others(mover))
            return false;
    EACH_LANE (index, due) {
        ThreadPlayer *player = &cast.players[index];
        bool is_learners = is_played() && player_step(player).in->op != OP_BRANCH;
        if (player->pace.lanes)
            player->pace.lanes = 0;
        else if (is_learners)
            continue;
        else if (!must_let_other_go_first(player) && !move_player(player, 0))
            return false;
        due &= ~(1U << index);
    }
    for (ThreadPlayer *moved = NULL; due && is_played() && !launch->error; moved = NULL) {
        if (!ask_learner(launch, &moved))
            return false;
        due &= moved ? ~(1U << (moved - cast.players)) : 0;
    }
    return true;
}

static bool wake_pollers(Launch *launch)
{
    bool any = false;
    for (size_t b = 0; b < launch->resident.count; b++) {
        Block *block = launch->resident.items[b];
        bool woke = false;
        for (uint32_t w = 0; w < launch->checked->warps_per_block; w++)
            woke |= warp_wake(&block->warps[w], GROUP_YIELDED);
        any |= woke && stepping_settle(block);
    }
    return any;
}

// Nobody has a turn. False if that is final.
static bool find_a_way_on(Launch *launch, unsigned idle_wakings)
{
    if (idle_wakings < MOST_IDLE_WAKINGS && wake_pollers(launch))
        return true;
    for (ThreadPlayer *player = cast.players, *moved = NULL;
         direction.launch && player < cast.players + cast.count; player++)
        if (can_be_moved(player) && !must_let_other_go_first(player))
            return is_played() ? ask_learner(launch, &moved) : move_player(player, 0);
    for (ThreadPlayer *player = cast.players; direction.launch && player < cast.players + cast.count;
         player++)
        if (is_held(player) && must_let_other_go_first(player))
            return cast.gave_up = true;
    return false;
}

static void direct(Launch *launch)
{
    for (size_t b = 0; b < launch->resident.count; b++)
        if (!stepping_settle(launch->resident.items[b]))
            return;
    uint64_t changes = device.changes;
    for (unsigned turns = 0, idle_wakings = 0; turns < MOST_TURNS && !launch->error; turns++) {
        idle_wakings = changes == device.changes ? idle_wakings : 0;
        changes = device.changes;
        find_movers(launch);
        if (movers.count ? !take_turn(launch) : !find_a_way_on(launch, idle_wakings++))
            return;
    }
}

void director_run(Launch *launch)
{
    if (!direction.is_loaded)
        load();
    weak_memory_start(false);
    stepping_begin(launch);
    seat_players(launch);
    direct(launch);
    if (direction.launch && settings.direction.is_played)
        play_state_report(launch, &cast, false);
    direction.launch = NULL;
    report_inputs(launch);
    stepping_end(launch);
    weak_memory_stop();
}
