// Puts a race between two threads of a launch into words and pictures.
#pragma once
#include "sim/check/explain/race_cause.h"

// Fills in a new finding: everything but the map.
void race_describe(Finding *finding, const RaceSample *sample, const ThreadAccess sides[2],
                   const Diagnosis *diagnosis, const Handover *handover);

const char *verb_of(const Record *record); // "reads", "atomically updates"

// Who else takes part in the races between two sites: the threads of one block, or the blocks of the grid.
typedef struct RaceMap RaceMap;
RaceMap *race_map_new(const CheckedLaunch *launch, const RaceSample *sample); // NULL if too large to draw
bool race_map_fits(const RaceMap *map, const CheckedLaunch *launch, const RaceSample *sample);
void race_map_add(RaceMap *map, const Collision *collision);
void race_map_draw(const RaceMap *map, const RaceSample *sample, Finding *finding); // if it holds the sample
