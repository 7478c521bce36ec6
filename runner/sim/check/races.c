// Sorts races: between tasks they go to the runtime, within a launch they become findings here. One that may
// turn out to be a fenced volatile flag, or a compare-and-swap's first guess, waits for the end of the run.
#include "sim/check/races.h"

#include "sim/check/release.h"

#include <stdlib.h>

// All the races between two sites.
typedef struct {
    Race race;
    const char *kind;
    const void *subject;
    json_t *description; // NULL between tasks
    RaceMap *map;
    Finding *finding;
    uint64_t own_count, *count;
    bool undecided, always_same_value;
} SitePair;

static RaceHandler *handler;
static Table pairs_by_sites;
static LIST(SitePair *) pairs;
static uint64_t collisions;
static uint8_t load_uses[1 << SITE_BITS];

void check_set_race_handler(RaceHandler *new_handler)
{
    handler = new_handler;
}

uint64_t races_seen(void)
{
    return collisions;
}

void check_note_load_use(SiteId site, LoadUse use)
{
    if (use > load_uses[site])
        load_uses[site] = use;
}

LoadUse check_load_use(SiteId site)
{
    return load_uses[site];
}

static void split_index(uint64_t index, const uint32_t size[3], uint32_t place[3])
{
    place[0] = index % size[0];
    place[1] = index / size[0] % size[1];
    place[2] = index / size[0] / size[1];
}

Party party_of(const Record *record)
{
    const Activity *activity = activity_of(record->actor);
    const CheckedLaunch *launch = activity->launch;
    Party party = {
        .agent = activity->agent,
        .time = activity->time,
        .site = record_site(record),
        .writes = record->what & WHAT_WRITES,
        .order = record->what & WHAT_VOLATILE ? ORDER_VOLATILE
                 : record_scope(record)       ? ORDER_RELAXED
                                              : ORDER_WEAK,
        .scope = record_scope(record),
        .in_kernel = launch,
    };
    if (launch) {
        uint32_t warp = record->actor - launch->first_actor;
        split_index(warp / launch->warps_per_block, launch->grid, party.block);
        split_index(warp % launch->warps_per_block * WARP_SIZE + __builtin_ctz(record->lanes), launch->block,
                    party.thread);
    }
    return party;
}

static bool leaves_same_value(const Collision *collision)
{
    const Record *write = collision->later.what & WHAT_WRITES ? &collision->later : &collision->earlier;
    return write->what & WHAT_SILENT;
}

// The optimiser hoists such a load out of its loop, which then never ends.
static bool is_plain_wait(const Party *party)
{
    return party->order == ORDER_WEAK && !party->writes && site_flow(party->site) & FLOW_LOOP_EXIT;
}

static void open_finding(SitePair *pair)
{
    const Party *earlier = &pair->race.earlier, *later = &pair->race.later;
    Finding *finding = finding_open(pair->kind, SEVERITY_ERROR, earlier->site, later->site);
    if (finding) {
        json_auto_t *json = json_pack("{ss}", "kind", pair->kind);
        json_object_update(json, pair->description);
        Finding *told = finding_from_json(json);
        told->anchors = finding->anchors;
        told->consequence_of = finding->consequence_of;
        told->root = finding->root;
        *finding = *told;
        finding->subject = pair->subject;
        finding->count = 0;
        pair->finding = finding;
    }
    Finding *shared = finding ? finding : finding_last_repeated();
    shared->count += pair->own_count - !finding;
    pair->count = &shared->count;
    shared->steers |= (site_flow(earlier->site) | site_flow(later->site)) & FLOW_BRANCH;
    if (is_plain_wait(earlier) || is_plain_wait(later))
        finding_set_hazard(shared);
}

static void report_pair(SitePair *pair)
{
    if (pair->description) {
        open_finding(pair);
        return;
    }
    uint64_t *count = handler ? handler(&pair->race) : NULL;
    if (count)
        pair->count = count;
}

static bool is_flag_side(const Party *party)
{
    return party->order != ORDER_VOLATILE || volatile_site_is_flag(party->site, party->writes);
}

static Finding *open_note(const SitePair *pair)
{
    const Race *race = &pair->race;
    bool with_host = !race->earlier.in_kernel || !race->later.in_kernel;
    const char *kind = pair->description ? pair->kind : with_host ? "host-race" : "stream-race";
    return finding_open(kind, SEVERITY_NOTE, race->earlier.site, race->later.site);
}

static void note_flag(SitePair *pair)
{
    const Race *race = &pair->race;
    Finding *finding = open_note(pair);
    if (!finding)
        return;
    finding_label(finding, race->earlier.site, "%s the flag", race->earlier.writes ? "sets" : "reads");
    finding_label(finding, race->later.site, "%s the flag", race->later.writes ? "sets" : "reads");
    finding_say(finding, "message",
                "A volatile variable serves as a flag. With a fence on both sides it does order the data.");
    finding_say(
        finding, "cause",
        "CUDA C++ does not count volatile accesses as atomic; cuda::atomic_ref with release and acquire "
        "says the same thing by the rules.");
}

// The side that is a load by a kernel, if the other is atomic and the load is not known to be trusted.
static const Party *possible_guess(const Race *race)
{
    const Party *load = race->earlier.writes ? &race->later : &race->earlier;
    const Party *other = race->earlier.writes ? &race->earlier : &race->later;
    bool fits = !load->writes && load->order <= ORDER_VOLATILE && other->order > ORDER_VOLATILE;
    return fits && check_load_use(load->site) != LOAD_TRUSTED ? load : NULL;
}

static void note_guess(SitePair *pair, const Party *guess)
{
    Finding *finding = open_note(pair);
    if (!finding)
        return;
    const Race *race = &pair->race;
    finding_label(finding, guess->site, "reads a first guess");
    finding_label(finding, (guess == &race->earlier ? race->later : race->earlier).site, "changes it");
    finding_say(
        finding, "message",
        "A compare-and-swap loop begins with a load that is not atomic. The swap checks that guess, so a "
        "stale one only costs a turn.");
    finding_say(finding, "cause",
                "CUDA C++ counts the load as a race all the same; a relaxed load through cuda::atomic_ref is "
                "within the rules.");
}

static bool may_be_flag(const Race *race)
{
    return race->earlier.order != ORDER_WEAK && race->later.order != ORDER_WEAK &&
           (race->earlier.order == ORDER_VOLATILE || race->later.order == ORDER_VOLATILE);
}

static void decide(SitePair *pair)
{
    const Race *race = &pair->race;
    const Party *guess = possible_guess(race);
    if (guess && check_load_use(guess->site) == LOAD_GUESS)
        note_guess(pair, guess);
    else if (may_be_flag(race) && is_flag_side(&race->earlier) && is_flag_side(&race->later))
        note_flag(pair);
    else
        report_pair(pair);
}

static void finish(void)
{
    for (size_t i = 0; i < pairs.count; i++) {
        SitePair *pair = pairs.items[i];
        if (pair->undecided)
            decide(pair);
        if (!pair->finding)
            continue;
        json_t *json = pair->finding->json;
        if (pair->map)
            json_object_set_new(json, "map", race_map_json(pair->map));
        if (pair->always_same_value) {
            json_object_set_new(json, "same_value", json_true());
            finding_say(pair->finding, "message",
                        "%s The write stores the same value that was already there.", pair->finding->message);
        }
    }
}

static SitePair *pair_new(const Viewer *viewer, const Collision *collision, bool within_launch)
{
    SitePair *pair = sim_zeroed(sizeof *pair);
    Party earlier = party_of(&collision->earlier), later = party_of(&collision->later);
    *pair = (SitePair){
        .race = {earlier, later, collision->allocation, collision->offset, collision->size},
        .kind = collision->allocation->kind == MEMORY_SHARED ? "shared-race" : "global-race",
        .subject = memory_subject(collision->allocation),
        .own_count = 1,
        .count = &pair->own_count,
        .always_same_value = leaves_same_value(collision),
    };
    if (within_launch && viewer->warp->block->launch->in_toolkit && !site_user_line(earlier.site) &&
        !site_user_line(later.site))
        return pair;
    if (within_launch) {
        pair->description = race_describe(viewer, collision);
        pair->map = race_map_new(viewer, collision);
    }
    bool can_swap = !within_launch || viewer->warp->block->launch->can_swap;
    pair->undecided = may_be_flag(&pair->race) || (can_swap && possible_guess(&pair->race));
    if (!pairs.count)
        report_before_writing(finish);
    *LIST_ADD(pairs) = pair;
    if (!pair->undecided)
        report_pair(pair);
    return pair;
}

void races_report(const Viewer *viewer, const Collision *collision)
{
    // Only the toolkit's code can reach reserved shared memory, and it lets all lanes store one value there.
    if (collision->allocation->variable && collision->allocation->variable->is_reserved)
        return;
    collisions++;
    const Record *earlier = &collision->earlier, *later = &collision->later;
    bool within_launch = viewer->warp && launch_has_actor(viewer->warp->block->launch, earlier->actor);
    const uint32_t kept = ~(uint32_t)(WHAT_BYTES | WHAT_SILENT);
    uint64_t sites = (uint64_t)(earlier->what & kept) << 32 | (later->what & kept);
    uint64_t parties = within_launch
                           ? collision->allocation->kind == MEMORY_SHARED
                           : (uint64_t)(activity_of(earlier->actor)->agent->id + 1) << 32 | viewer->agent->id;
    SitePair *pair = table_get(&pairs_by_sites, sites, parties);
    if (!pair) {
        pair = pair_new(viewer, collision, within_launch);
        *table_slot(&pairs_by_sites, sites, parties) = pair;
        return;
    }
    ++*pair->count;
    pair->always_same_value &= leaves_same_value(collision);
    if (pair->map)
        race_map_add(pair->map, collision);
}
