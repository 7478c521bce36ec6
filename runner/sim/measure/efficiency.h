// Counts bank conflicts, sectors and divergent branches, at each site (docs/efficiency.md). It observes only
// in a run whose settings ask for it.
#pragma once

void efficiency_observe(void);
