#include "sim/check/idioms.h"

#include "sim/report/findings.h"

// --- The toolkit's own code ---

// Its headers use volatile as a relaxed atomic, as PTX allows. CUB's radix sort relies on that.
Order idiom_order(Order order, SiteId site)
{
    return order == ORDER_VOLATILE && site_owner(site) == OWNER_TOOLKIT ? ORDER_RELAXED : order;
}

bool idiom_is_toolkits(const Viewer *viewer, const Collision *collision)
{
    // Only the toolkit's code can reach reserved shared memory, and it lets all lanes store one value there.
    const PtxVariable *variable = collision->allocation->variable;
    if (variable && variable->is_reserved)
        return true;
    // A race within one of its kernels is not the user's, unless a line of the user's takes part.
    const CheckedLaunch *launch = viewer->launch;
    return launch && launch->in_toolkit && launch_has_actor(launch, collision->earlier.actor) &&
           !site_user_line(record_site(&collision->earlier)) &&
           !site_user_line(record_site(&collision->later));
}

// --- The load that seeds a compare-and-swap loop ---

static uint8_t load_uses[1 << SITE_BITS];

void check_note_load_use(SiteId site, LoadUse use)
{
    if (use > load_uses[site])
        load_uses[site] = use;
}

LoadUse check_load_use(SiteId site)
{
    return load_uses[site];
}

// The side that is a plain or volatile load, if the other side is atomic.
static const Party *load_against_atomic(const Race *race)
{
    const Party *load = race->earlier.writes ? &race->later : &race->earlier;
    const Party *other = race->earlier.writes ? &race->earlier : &race->later;
    return !load->writes && load->order <= ORDER_VOLATILE && other->order > ORDER_VOLATILE ? load : NULL;
}

// --- Volatile flags ---

// What has been seen of the accesses at a volatile site.
enum {
    SEEN_FENCED = 1,     // a write after a fence, or a tested read before one
    SEEN_AWAITED = 2,    // a write whose value another thread used
    SEEN_AFTER_WAIT = 4, // a read of the word that its thread last waited on
    SEEN_AS_DATA = 8,
};

static uint8_t volatile_uses[1 << SITE_BITS];

void idiom_note_volatile_read(VolatileUse *use, SiteId site, uint64_t address, bool steers)
{
    if (!steers) {
        volatile_uses[site] |= use->awaited == address ? SEEN_AFTER_WAIT : SEEN_AS_DATA;
        return;
    }
    if (site_flow(site) & FLOW_LOOP_EXIT)
        use->awaited = address;
    if (use->tested[0] != site) {
        use->tested[1] = use->tested[0];
        use->tested[0] = site;
    }
}

// A value that is read, tested and stored on before any fence is data, not a flag; unless the test is a wait.
void idiom_note_volatile_write(const VolatileUse *use, SiteId site, bool after_fence)
{
    for (size_t i = 0; i < COUNT_OF(use->tested); i++)
        if (use->tested[i] && !(site_flow(use->tested[i]) & FLOW_LOOP_EXIT))
            volatile_uses[use->tested[i]] |= SEEN_AS_DATA;
    volatile_uses[site] |= after_fence ? SEEN_FENCED : SEEN_AS_DATA;
}

void idiom_note_acquire_fence(VolatileUse *use)
{
    for (size_t i = 0; i < COUNT_OF(use->tested); i++) {
        volatile_uses[use->tested[i]] |= SEEN_FENCED;
        use->tested[i] = NO_SITE;
    }
}

void idiom_note_write_seen(SiteId volatile_write)
{
    volatile_uses[volatile_write] |= SEEN_AWAITED;
}

static bool has_volatile_side(const Race *race)
{
    return race->earlier.order != ORDER_WEAK && race->later.order != ORDER_WEAK &&
           (race->earlier.order == ORDER_VOLATILE || race->later.order == ORDER_VOLATILE);
}

// In any memory: every access at the site was one side of a flag with a fence on both sides.
static bool is_fenced_side(const Party *party)
{
    unsigned seen = volatile_uses[party->site];
    return party->order != ORDER_VOLATILE || (party->writes ? seen == (SEEN_FENCED | SEEN_AWAITED)
                                                            : seen == SEEN_FENCED || seen == SEEN_AFTER_WAIT);
}

// In global memory, with or without fences: a load that steers a branch, or stores of one value.
static bool is_relaxed_flag(const RaceTraits *traits)
{
    const Party *earlier = &traits->race.earlier, *later = &traits->race.later;
    if (traits->in_shared_memory || !traits->strong_in_ptx)
        return false;
    if (earlier->writes && later->writes)
        return traits->same_value && earlier->order == ORDER_VOLATILE && later->order == ORDER_VOLATILE;
    const Party *load = earlier->writes ? later : earlier;
    return load->order > ORDER_VOLATILE || site_flow(load->site) & FLOW_BRANCH ||
           volatile_uses[load->site] == SEEN_AFTER_WAIT;
}

// --- The decision ---

RaceTraits race_traits(const Collision *collision)
{
    RaceTraits traits = {
        .race = {party_of(&collision->earlier), party_of(&collision->later), collision->allocation,
                 collision->offset, collision->size},
        .subject = memory_subject(collision->allocation),
        .in_shared_memory = collision->allocation->kind == MEMORY_SHARED,
        .same_value = true,
        .strong_in_ptx = true,
        .ordered_by_sc = true,
    };
    race_traits_add(&traits, collision);
    return traits;
}

void race_traits_add(RaceTraits *traits, const Collision *collision)
{
    const Record *write = collision->later.what & WHAT_WRITES ? &collision->later : &collision->earlier;
    traits->same_value &= (write->what & WHAT_SILENT) != 0;
    traits->strong_in_ptx &= collision->strong_in_ptx;
    traits->ordered_by_sc &= collision->ordered_by_sc;
}

bool idiom_is_possible(const RaceTraits *traits, bool has_cas)
{
    const Party *load = load_against_atomic(&traits->race);
    return traits->ordered_by_sc || has_volatile_side(&traits->race) ||
           (has_cas && load && check_load_use(load->site) != LOAD_TRUSTED);
}

CauseId idiom_of(const RaceTraits *traits)
{
    const Race *race = &traits->race;
    const Party *load = load_against_atomic(race);
    if (traits->ordered_by_sc)
        return CAUSE_FENCE_BEYOND_BARRIER;
    if (load && check_load_use(load->site) == LOAD_GUESS)
        return CAUSE_CAS_SEED;
    if (has_volatile_side(race) &&
        ((is_fenced_side(&race->earlier) && is_fenced_side(&race->later)) || is_relaxed_flag(traits)))
        return CAUSE_VOLATILE_FLAG;
    return CAUSE_NONE;
}

void idiom_describe(Finding *note, CauseId idiom, const Race *race)
{
    static const struct {
        CauseId idiom;
        const char *message, *labels[2]; // of a read and of a write
    } notes[] = {
        {CAUSE_CAS_SEED,
         "A compare-and-swap loop begins with a load that is not atomic. The swap checks that guess, so a "
         "stale "
         "value only costs one more try.",
         {"reads a first guess", "changes it"}},
        {CAUSE_VOLATILE_FLAG,
         "A volatile variable is used like a relaxed atomic. It orders other data only with a fence on both "
         "sides.",
         {"reads the flag", "sets the flag"}},
        {CAUSE_FENCE_BEYOND_BARRIER,
         "These accesses are ordered by fences that a barrier separates from their signal.",
         {"reads the data", "writes the data"}},
    };
    for (size_t i = 0; i < COUNT_OF(notes); i++) {
        if (notes[i].idiom != idiom)
            continue;
        finding_set_message(note, "%s", notes[i].message);
        finding_set_cause(note, (Cause){.id = idiom});
        finding_label(note, race->earlier.site, "%s", notes[i].labels[race->earlier.writes]);
        finding_label(note, race->later.site, "%s", notes[i].labels[race->later.writes]);
    }
}
