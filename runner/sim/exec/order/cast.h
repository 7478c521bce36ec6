// The players of a directed launch: who they are, and where each one stands.
#pragma once
#include "sim/exec/order/step_log.h"

enum { MOST_PLAYERS = 6 };

typedef struct {
    uint64_t thread;
    Warp *warp; // NULL outside the launch
    unsigned lane;
    unsigned vain_polls; // in a row, with nothing changed
    uint64_t changes_seen;
    SiteId polled_at;
    LaneGroup pace; // where the others take it to be, if it has gone on ahead of its turn; else no lanes

    // One side of the race, if there is one.
    uint32_t time, line;
    bool writes, has_accessed;
    size_t racing_step; // in the log
} ThreadPlayer;

typedef struct {
    ThreadPlayer players[MOST_PLAYERS];
    size_t count;
    uint32_t launch;
    uint64_t address, size; // that they race on, or 0
    bool gave_up;           // the race's order could not be had
} Cast;

// The two sides of the race that a finding's key names.
void cast_load_race(Cast *cast, const char *key);

// All of a few threads; else the first threads of a few blocks or warps; else a warp's first lanes.
void cast_choose_players(Cast *cast, const Launch *launch);

// Gives each player its warp and lane. False if one is not in the launch.
bool cast_find_players(Cast *cast, Launch *launch);

ThreadPlayer *cast_player_at(Cast *cast, const Warp *warp, unsigned lane);
// A player that has ended without a step gives its place to a thread that has one, or else leaves, unless all
// do.
void cast_replace_idle_players(Cast *cast, const Launch *launch);

bool player_is_at_racing_line(const ThreadPlayer *player, const SourceLine *line, bool advances_time);
bool cast_is_at_racing_access(const Cast *cast, const ThreadPlayer *player);
bool cast_must_let_other_go_first(const Cast *cast, const ThreadPlayer *player);

// The group that the player is in, or NULL if it has ended.
const LaneGroup *player_group(const ThreadPlayer *player);
bool player_is_held(const ThreadPlayer *player);
Step player_step(const ThreadPlayer *player);
bool player_has_polled_in_vain(const ThreadPlayer *player, unsigned times);
bool player_spins(const ThreadPlayer *player);
