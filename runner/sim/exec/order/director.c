#include "sim/exec/order/director.h"

#include "sim/exec/order/base_order.h"
#include "sim/exec/order/play_state.h"
#include "sim/exec/order/stepping.h"
#include "sim/exec/order/unstepped_access.h"
#include "sim/exec/order/witness.h"
#include "sim/exec/scheduling.h"
#include "sim/schedule/play.h"
#include "sim/schedule/trace.h"

enum {
    MOST_DIRECTED_THREADS = 1 << 15,
    MOST_TURNS = 200000,
    MOST_IDLE_WAKINGS = 8,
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

static void load(void)
{
    direction.is_loaded = true;
    direction.has_launch = settings.direction.race;
    if (settings.direction.race)
        cast_load_race(&cast, settings.direction.race);
    for (size_t i = 0; !settings.direction.race && i < settings.direction.thread_count && i < MOST_PLAYERS;
         i++)
        cast.players[cast.count++].thread = settings.direction.threads[i];
    if (settings.direction.base != BASE_NONE)
        witness_follow_race(&cast);
    if (settings.direction.base != BASE_NONE && cast.size && !settings.direction.is_played)
        unstepped_accesses_follow(&cast);
}

bool director_follows(const Allocation *allocation)
{
    if (!direction.is_loaded)
        load();
    return allocation && cast.size && cast.address - allocation->address < allocation->size;
}

bool director_wants(const Launch *launch)
{
    return settings.direction.base != BASE_NONE && !launch->checked->in_toolkit &&
           launch_thread_count(launch) > 1 && launch_thread_count(launch) <= MOST_DIRECTED_THREADS &&
           launch->block_count <= launch->resident_limit;
}

static void seat_players(Launch *launch)
{
    if (direction.has_launch && launch->checked->serial != cast.launch)
        return;
    if (!cast_find_players(&cast, launch) ||
        (settings.direction.is_played && launch_thread_count(launch) <= MOST_PLAYERS)) {
        if (!settings.direction.is_played)
            return;
        cast = (Cast){0};
        cast_choose_players(&cast, launch);
        cast_find_players(&cast, launch);
    }
    for (ThreadPlayer *player = cast.players; player < cast.players + cast.count; player++)
        player->warp->stepped->logged |= 1U << player->lane;
    cast.launch = launch->checked->serial;
    direction.has_launch = true;
    direction.launch = launch;
}

bool director_note_vain_poll(const Step *step)
{
    LaneMask players = step->lanes & step->warp->stepped->logged;
    EACH_LANE (lane, players) {
        ThreadPlayer *player = cast_player_at(&cast, step->warp, lane);
        player->vain_polls = player->changes_seen == device.changes ? player->vain_polls + 1 : 1;
        player->changes_seen = device.changes;
        player->polled_at = step_site(step);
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

bool director_is_private(const Step *step, unsigned lane, const Allocation *allocation)
{
    static Table users; // by allocation and launch: its one thread plus 1, or SEVERAL
    const uintptr_t SEVERAL = UINTPTR_MAX;
    const Launch *launch = step_launch(step);
    if (!allocation || allocation->kind != MEMORY_HEAP || launch->mode != MODE_DIRECTED)
        return false;
    void **user = table_slot(&users, allocation->address, launch->checked->serial);
    uintptr_t own = step_log_thread(step->warp, lane) + 1;
    *user = (void *)(!*user || (uintptr_t)*user == own ? own : SEVERAL);
    return (uintptr_t)*user == own && !instruction_is_strong(step->in) && !director_follows(allocation);
}

static LaneMask private_lanes(const Step *step, LaneMask lanes)
{
    LaneMask found = 0;
    EACH_LANE (lane, lanes)
        found |= (LaneMask)director_is_private(step, lane, step_target(step, lane).allocation) << lane;
    return found;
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
    if (instruction_moves_matrix(step->in) && !settings.direction.is_played)
        return settings.direction.base == BASE_LOCKSTEP ? lanes : lanes & warp->logged;
    bool accesses = instruction_accesses_memory(step->in) || op == OP_MBARRIER;
    const Allocation *allocation = accesses ? step_target(step, __builtin_ctz(lanes)).allocation : NULL;
    if (allocation && allocation->kind == MEMORY_HEAP)
        lanes &= ~private_lanes(step, lanes);
    return allocation && !(op == OP_LOAD && director_is_input(step_launch(step), allocation)) ? lanes : 0;
}

static bool move_player(ThreadPlayer *player, uint32_t option)
{
    if (instruction_accesses_memory(player_step(player).in) && cast_is_at_racing_access(&cast, player)) {
        bool is_second = cast.players[player == cast.players].has_accessed;
        option = settings.direction.reads_stale && is_second ? OPTION_OLDEST : option;
        player->has_accessed = true;
        player->racing_step = step_log_count();
    }
    direction.option = option;
    stepping_release(player->warp, 1U << player->lane);
    bool has_settled = stepping_settle(player->warp->block);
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

// The threads that must move for the player to pass its barrier or warp operation. None if it does not wait,
// or if the learner can move one of those threads.
static Movers awaited_by(const ThreadPlayer *player)
{
    const LaneGroup *group = player_group(player);
    if (!group || (group->state != GROUP_AT_BARRIER && group->state != GROUP_AT_WARP_OP))
        return (Movers){0};
    Block *block = player->warp->block;
    bool whole_block = group->state == GROUP_AT_BARRIER;
    for (const ThreadPlayer *other = cast.players; other < cast.players + cast.count; other++)
        if (player_is_held(other) &&
            (whole_block ? other->warp->block == block : other->warp == player->warp))
            return (Movers){0};
    return whole_block ? base_order_movers_among(block->warps, block->launch->checked->warps_per_block, &cast)
                       : base_order_movers_among(player->warp, 1, &cast);
}

// Otherwise a player would seem to wait for a slower player in another block, since the others follow that
// one.
static bool bring_awaited_threads(const Launch *launch)
{
    for (const ThreadPlayer *player = cast.players; player < cast.players + cast.count; player++)
        for (unsigned turns = 0; turns < MOST_TURNS && !launch->error; turns++) {
            Movers movers = awaited_by(player);
            if (!movers.count)
                break;
            for (size_t i = 0; i < movers.count; i++)
                if (!base_order_move(&movers.items[i]))
                    return false;
            if (!bring_to_accesses())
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
    return player_is_held(player) && !player_spins(player);
}

// One move of the learner's. Gives the player that made a step, if one did.
static bool ask_learner(Launch *launch, ThreadPlayer **moved)
{
    if (!bring_to_accesses() || !bring_awaited_threads(launch) || launch->error)
        return false;
    if (direction.running && (!can_be_moved(direction.running) || play_state_has_choice(direction.running) ||
                              ++direction.run_length > LONGEST_RUN))
        direction.running = NULL;
    bool anyone = false;
    for (size_t i = 0; i < cast.count; i++)
        anyone |= player_is_held(&cast.players[i]);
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
    if (direction.is_over || !player_is_held(player))
        return true;
    if (move.kind == PLAY_MOVE_RUN)
        direction.running = player, direction.run_length = 0;
    player->pace.lanes = 0;
    *moved = player;
    return move_player(player, move.option);
}

static bool take_turn(Launch *launch, Movers movers)
{
    unsigned due = 0;
    for (const Mover *mover = movers.items; mover < movers.items + movers.count; mover++)
        if (mover->player)
            due |= 1U << (mover->player - cast.players);
        else if (!base_order_move(mover))
            return false;
    EACH_LANE (index, due) {
        ThreadPlayer *player = &cast.players[index];
        bool is_learners = is_played() && player_step(player).in->op != OP_BRANCH;
        if (player->pace.lanes)
            player->pace.lanes = 0;
        else if (is_learners)
            continue;
        else if (!cast_must_let_other_go_first(&cast, player) && !move_player(player, 0))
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
        if (can_be_moved(player) && !cast_must_let_other_go_first(&cast, player))
            return is_played() ? ask_learner(launch, &moved) : move_player(player, 0);
    for (ThreadPlayer *player = cast.players; direction.launch && player < cast.players + cast.count;
         player++)
        if (player_is_held(player) && cast_must_let_other_go_first(&cast, player))
            return cast.gave_up = true;
    return false;
}

static void direct(Launch *launch)
{
    for (size_t b = 0; b < launch->resident.count; b++)
        if (!stepping_settle(launch->resident.items[b]))
            return;
    if (is_played())
        cast_replace_idle_players(&cast, launch);
    uint64_t changes = device.changes;
    for (unsigned turns = 0, idle_wakings = 0; turns < MOST_TURNS && !launch->error; turns++) {
        idle_wakings = changes == device.changes ? idle_wakings : 0;
        changes = device.changes;
        Movers movers = base_order_movers(launch, &cast);
        if (movers.count ? !take_turn(launch, movers) : !find_a_way_on(launch, idle_wakings++))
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
