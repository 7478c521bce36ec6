// A picture of a block, a warp or a grid with one mark for each member (docs/simulator-protocol.md).
#pragma once
#include "sim/report/findings.h"

json_t *map_new(const char *title, unsigned width, const char *cells);

// Does nothing unless the mark is in the picture.
void map_explain(json_t *map, char mark, const char *label, SiteId site);
