// From two accesses that race to the finding that explains them.
#pragma once
#include "sim/check/records.h"
#include "sim/report/findings.h"

// `earlier` holds the lanes that race with the one lane of `later`.
typedef struct {
    Record earlier, later;
    Allocation *allocation;
    size_t offset, size;
} Collision;

void races_report(const Viewer *viewer, const Collision *collision);

// How many collisions there have been, reported or not.
uint64_t races_seen(void);

Party party_of(const Record *record);

// The rest concerns two threads of the viewer's launch.
const char *race_cause(const Viewer *viewer, const Collision *collision);

// All that a finding says of the race, as the keys of a JSON object.
json_t *race_describe(const Viewer *viewer, const Collision *collision);

// Who else takes part in the races between two sites: the threads of the first block, or the blocks of the
// grid.
typedef struct RaceMap RaceMap;
RaceMap *race_map_new(const Viewer *viewer,
                      const Collision *collision); // NULL if the grid is too large to draw
void race_map_add(RaceMap *map, const Collision *collision);
json_t *race_map_json(const RaceMap *map);
