// A compare-and-swap loop may begin with a plain load, as the Programming Guide's own does. That load races,
// but its value only seeds the loop: the swap checks it.
#include "sim/exec/memory/cas_seeds.h"
#include "sim/exec/access.h"
#include "sim/exec/instructions.h"

enum { LOADS_REMEMBERED = 8 };

typedef struct {
    SiteId site; // NO_SITE once it is settled
    const Allocation *allocation;
    size_t offset, size;
    uint64_t bits;
} RecentLoad;

typedef struct CasSeeds {
    RecentLoad loads[WARP_SIZE][LOADS_REMEMBERED];
    unsigned counts[WARP_SIZE];
} CasSeeds;

static void settle(RecentLoad *load, LoadUse use)
{
    if (load->site)
        check_note_load_use(load->site, use);
    load->site = NO_SITE;
}

void cas_seeds_note_load(const AccessBatch *batch)
{
    const Step *step = batch->step;
    SiteId site = step_site(step);
    if (check_load_use(site) == LOAD_TRUSTED || batch->size > sizeof(uint64_t))
        return;
    if (!step->warp->cas_seeds)
        step->warp->cas_seeds = sim_zeroed(sizeof(CasSeeds));
    CasSeeds *cas_seeds = step->warp->cas_seeds;
    EACH_LANE (lane, batch->lanes) {
        RecentLoad *load = &cas_seeds->loads[lane][cas_seeds->counts[lane]++ % LOADS_REMEMBERED];
        settle(load, LOAD_TRUSTED);
        *load = (RecentLoad){site, batch->region.allocation, batch->offsets[lane], batch->size, 0};
        memcpy(&load->bits, load->allocation->bytes + load->offset, load->size);
    }
}

void cas_seeds_note_swap(const AccessBatch *batch, unsigned lane, uint64_t expected)
{
    CasSeeds *cas_seeds = batch->step->warp->cas_seeds;
    if (!cas_seeds || !(site_flow(step_site(batch->step)) & FLOW_LOOP_EXIT))
        return;
    for (RecentLoad *load = cas_seeds->loads[lane]; load < cas_seeds->loads[lane] + LOADS_REMEMBERED; load++)
        if (load->site && load->allocation == batch->region.allocation &&
            load->offset == batch->offsets[lane] && load->size == batch->size && load->bits == expected)
            settle(load, LOAD_GUESS);
}

void cas_seeds_finish(Warp *warp, LaneMask lanes)
{
    EACH_LANE (lane, lanes)
        for (unsigned i = 0; i < LOADS_REMEMBERED; i++)
            settle(&warp->cas_seeds->loads[lane][i], LOAD_TRUSTED);
}
