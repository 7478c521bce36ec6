// A compare-and-swap loop may begin with a plain load, as the Programming Guide's own does. That load races,
// but it is only a guess, which the swap then checks. Here such loads are told from those that are trusted.
#include "sim/exec/access.h"

enum { LOADS_REMEMBERED = 8 };

typedef struct {
    SiteId site; // NO_SITE once it is settled
    const Allocation *allocation;
    size_t offset, size;
    uint64_t bits;
} Load;

typedef struct Guesses {
    Load loads[WARP_SIZE][LOADS_REMEMBERED];
    unsigned counts[WARP_SIZE];
} Guesses;

static void settle(Load *load, LoadUse use)
{
    if (load->site)
        check_note_load_use(load->site, use);
    load->site = NO_SITE;
}

void guesses_note_load(const Batch *batch)
{
    const Step *step = batch->step;
    SiteId site = step_site(step);
    if (check_load_use(site) == LOAD_TRUSTED || batch->size > sizeof(uint64_t))
        return;
    if (!step->warp->guesses)
        step->warp->guesses = sim_zeroed(sizeof(Guesses));
    Guesses *guesses = step->warp->guesses;
    EACH_LANE (lane, batch->lanes) {
        Load *load = &guesses->loads[lane][guesses->counts[lane]++ % LOADS_REMEMBERED];
        settle(load, LOAD_TRUSTED);
        *load = (Load){site, batch->region.allocation, batch->offsets[lane], batch->size, 0};
        memcpy(&load->bits, load->allocation->bytes + load->offset, load->size);
    }
}

void guesses_note_swap(const Batch *batch, unsigned lane, uint64_t expected)
{
    Guesses *guesses = batch->step->warp->guesses;
    if (!guesses || !(site_flow(step_site(batch->step)) & FLOW_LOOP_EXIT))
        return;
    for (Load *load = guesses->loads[lane]; load < guesses->loads[lane] + LOADS_REMEMBERED; load++)
        if (load->site && load->allocation == batch->region.allocation &&
            load->offset == batch->offsets[lane] && load->size == batch->size && load->bits == expected)
            settle(load, LOAD_GUESS);
}

void guesses_finish(Warp *warp, LaneMask lanes)
{
    EACH_LANE (lane, lanes)
        for (unsigned i = 0; i < LOADS_REMEMBERED; i++)
            settle(&warp->guesses->loads[lane][i], LOAD_TRUSTED);
}
