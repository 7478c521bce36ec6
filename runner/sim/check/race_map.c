#include "sim/check/map.h"
#include "sim/check/races.h"

#include <stdlib.h>

enum { LARGEST_MAP = 1024, AS_EARLIER = 1, AS_LATER = 2 };

struct RaceMap {
    const CheckedLaunch *launch;
    bool of_grid;
    uint32_t first_actor, actor_count;
    Collision named;
    size_t cell_count;
    uint8_t roles[];
};

static size_t cell_of(const RaceMap *map, uint32_t actor, unsigned lane)
{
    size_t warp = actor - map->first_actor;
    return map->of_grid ? warp / map->launch->warps_per_block : warp * WARP_SIZE + lane;
}

RaceMap *race_map_new(const Viewer *viewer, const Collision *collision)
{
    const CheckedLaunch *launch = viewer->warp->block->launch;
    bool of_grid = !in_viewers_block(viewer, collision->earlier.actor);
    const uint32_t *size = of_grid ? launch->grid : launch->block;
    size_t cells = (size_t)size[0] * size[1] * size[2];
    if (cells > LARGEST_MAP)
        return NULL;
    RaceMap *map = sim_zeroed(sizeof *map + cells);
    *map = (RaceMap){
        .launch = launch,
        .of_grid = of_grid,
        .first_actor = of_grid ? launch->first_actor : viewer->block_first,
        .actor_count = of_grid ? launch->actor_count : viewer->block_warps,
        .named = *collision,
        .cell_count = cells,
    };
    race_map_add(map, collision);
    return map;
}

static void mark(RaceMap *map, const Record *record, unsigned role)
{
    if (record->actor - map->first_actor < map->actor_count)
        EACH_LANE (lane, record->lanes)
            map->roles[cell_of(map, record->actor, lane)] |= role;
}

void race_map_add(RaceMap *map, const Collision *collision)
{
    mark(map, &collision->earlier, AS_EARLIER);
    mark(map, &collision->later, AS_LATER);
}

json_t *race_map_json(const RaceMap *map)
{
    const Record *sides[] = {&map->named.earlier, &map->named.later};
    bool writes[] = {sides[0]->what & WHAT_WRITES, sides[1]->what & WHAT_WRITES};
    const char by_role[] = {'.', writes[0] ? 'w' : 'r', writes[1] ? 'w' : 'r',
                            writes[0] && writes[1] ? 'w' : 'b'};
    char *cells = sim_zeroed(map->cell_count + 1);
    for (size_t i = 0; i < map->cell_count; i++)
        cells[i] = by_role[map->roles[i]];
    for (size_t i = 0; i < 2; i++)
        cells[cell_of(map, sides[i]->actor, __builtin_ctz(sides[i]->lanes))] = writes[i] ? 'W' : 'R';

    json_t *json =
        map_new(map->of_grid ? "Blocks of the grid that race here" : "Threads of the block that race here",
                map_width(map->of_grid ? map->launch->grid : map->launch->block), cells);
    free(cells);
    SiteId write = record_site(sides[writes[1]]), read = record_site(sides[!writes[1]]);
    map_explain(json, 'W', "the writer named above", write);
    map_explain(json, 'R', "the reader named above", read);
    map_explain(json, 'w', "writes", write);
    map_explain(json, 'r', "reads", read);
    map_explain(json, 'b', "does both", NO_SITE);
    return json;
}
