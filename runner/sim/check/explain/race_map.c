#include "sim/check/explain/race_story.h"
#include "sim/report/findings.h"

#include <ctype.h>
#include <stdlib.h>

enum { LARGEST_MAP = 1024, AS_EARLIER = 1, AS_LATER = 2 };

struct RaceMap {
    const CheckedLaunch *launch;
    bool of_grid;
    uint32_t first_actor, actor_count;
    size_t cell_count;
    uint8_t roles[];
};

static bool holds(const RaceMap *map, const Record *record)
{
    return record->actor - map->first_actor < map->actor_count;
}

static size_t cell_of(const RaceMap *map, uint32_t actor, unsigned lane)
{
    size_t warp = actor - map->first_actor;
    return map->of_grid ? warp / map->launch->warps_per_block : warp * WARP_SIZE + lane;
}

RaceMap *race_map_new(const CheckedLaunch *launch, const RaceSample *sample)
{
    bool of_grid = sample->span == SPAN_BLOCKS;
    const uint32_t *size = of_grid ? launch->grid : launch->block;
    size_t cells = (size_t)size[0] * size[1] * size[2];
    if (cells > LARGEST_MAP)
        return NULL;
    RaceMap *map = sim_zeroed(sizeof *map + cells);
    *map = (RaceMap){
        .launch = launch,
        .of_grid = of_grid,
        .first_actor =
            of_grid ? launch->first_actor : first_actor_of_block(launch, sample->collision.later.actor),
        .actor_count = of_grid ? launch->actor_count : launch->warps_per_block,
        .cell_count = cells,
    };
    return map;
}

bool race_map_fits(const RaceMap *map, const CheckedLaunch *launch, const RaceSample *sample)
{
    return map->launch == launch && holds(map, &sample->collision.earlier) &&
           holds(map, &sample->collision.later);
}

static void mark(RaceMap *map, const Record *record, unsigned role)
{
    EACH_LANE (lane, holds(map, record) ? record->lanes : 0)
        map->roles[cell_of(map, record->actor, lane)] |= role;
}

void race_map_add(RaceMap *map, const Collision *collision)
{
    mark(map, &collision->earlier, AS_EARLIER);
    mark(map, &collision->later, AS_LATER);
}

static uint32_t line_of(const Record *record)
{
    const SourceLine *line = site_user_line(record_site(record));
    return line ? line->line : 0;
}

// A mark stands for one line, so the second of two writes on different lines gets a letter of its own.
void race_map_draw(const RaceMap *map, const RaceSample *sample, Finding *finding)
{
    const Record *sides[] = {&sample->collision.earlier, &sample->collision.later};
    if (!race_map_fits(map, map->launch, sample))
        return;
    char marks[] = {sides[0]->what & WHAT_WRITES ? 'w' : 'r', sides[1]->what & WHAT_WRITES ? 'w' : 'r'};
    if (marks[0] == marks[1] && line_of(sides[0]) != line_of(sides[1]))
        marks[1] = 'v';
    const char by_role[] = {'.', marks[0], marks[1], (char)(marks[0] == marks[1] ? marks[0] : 'b')};
    char *cells = sim_zeroed(map->cell_count + 1);
    for (size_t i = 0; i < map->cell_count; i++)
        cells[i] = by_role[map->roles[i]];
    for (size_t i = 0; i < 2; i++)
        cells[cell_of(map, sides[i]->actor, __builtin_ctz(sides[i]->lanes))] = (char)toupper(marks[i]);
    finding_set_map(
        finding, map->of_grid ? "Blocks of the grid that race here" : "Threads of the block that race here",
        map_width(map->of_grid ? map->launch->grid : map->launch->block), cells);
    free(cells);

    const size_t order[] = {marks[0] == 'r', marks[0] != 'r'}, sides_shown = marks[0] == marks[1] ? 1 : 2;
    for (const size_t *i = order; i < order + sides_shown; i++)
        finding_explain_mark(
            finding, (char)toupper(marks[*i]),
            sides_shown == 1 ? "the two threads named above"
                             : finding_text(finding, "%s %s", finding->parties[*i].who, verb_of(sides[*i])),
            record_site(sides[*i]));
    for (const size_t *i = order; i < order + sides_shown; i++)
        finding_explain_mark(finding, marks[*i], finding_text(finding, "also %s", verb_of(sides[*i])),
                             record_site(sides[*i]));
    finding_explain_mark(finding, 'b', "does both", NO_SITE);
}
