// Collects the collisions between each pair of sites. Those between tasks go to the runtime, and those within
// a launch become findings here. One that may turn out to be an idiom waits for the end of the run.
#include "sim/check/races.h"

#include "sim/check/explain/race_story.h"
#include "sim/check/idioms.h"
#include "sim/check/probe.h"
#include "sim/report/findings.h"

#include <stdlib.h>

enum { LAST_SAMPLED_COLLISION = 4096 };

// All the collisions between two sites.
typedef struct {
    RaceTraits traits;
    bool is_undecided;
    uint64_t own_count, *count;
    Finding *finding;

    // The rest is for two threads of one launch.
    const CheckedLaunch *launch; // of the latest samples
    LIST(RaceSample) samples;    // still to be explained
    uint64_t collisions;
    RaceSpan widest;
    RaceMap *map;
    Finding *story; // the best explanation so far, in a finding of its own
    Diagnosis diagnosis;
    bool has_other_order; // a sample had no handover that fixes the order
} SitePair;

// What the collisions show of one writing site.
typedef struct {
    SiteId read;    // where a thread read an element before it wrote it here
    bool is_shared; // two threads wrote one element here
} WritingSite;

static RaceHandler *handler;
static Table pairs_by_sites, writing_sites;
static LIST(SitePair *) pairs;
static uint64_t collisions;

void check_set_race_handler(RaceHandler *new_handler)
{
    handler = new_handler;
}

uint64_t races_seen(void)
{
    return collisions;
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
        .updates = record_strength(record) == STRENGTH_SYSTEM_UPDATE,
        .order = record_is_volatile(record) ? ORDER_VOLATILE
                 : record_scope(record)     ? ORDER_RELAXED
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

static FindingKind kind_of(const SitePair *pair)
{
    const Race *race = &pair->traits.race;
    if (pair->launch)
        return pair->traits.in_shared_memory ? KIND_SHARED_RACE : KIND_GLOBAL_RACE;
    return race->earlier.in_kernel && race->later.in_kernel ? KIND_STREAM_RACE : KIND_HOST_RACE;
}

// The optimiser hoists such a load out of its loop, which then never ends.
static bool is_plain_wait(const Party *party)
{
    return party->order == ORDER_WEAK && !party->writes && site_flow(party->site) & FLOW_LOOP_EXIT;
}

// A value that a helper also passes to a call is said to reach every branch of its callers, so there only the
// helper's own branches count.
static bool steers(const Party *party)
{
    unsigned own = site_instruction(party->site)->flow;
    return (own & FLOW_ESCAPES ? own : site_flow(party->site)) & FLOW_BRANCH;
}

// Its words come at the end of the run, from the best explanation of all the pairs that share it.
static void open_finding(SitePair *pair)
{
    const Party *earlier = &pair->traits.race.earlier, *later = &pair->traits.race.later;
    Finding *finding = finding_open(kind_of(pair), SEVERITY_ERROR, earlier->site, later->site);
    if (finding)
        finding->subject = pair->traits.subject;
    else
        finding = finding_last_repeated();
    pair->finding = finding;
    finding->count += pair->own_count - 1;
    pair->count = &finding->count;
    finding->steers |= steers(earlier) || steers(later);
    finding->hazard |= is_plain_wait(earlier) || is_plain_wait(later);
}

static void report_pair(SitePair *pair)
{
    probe_note_race(&pair->traits.race, pair->traits.in_shared_memory);
    if (pair->launch) {
        open_finding(pair);
        return;
    }
    uint64_t *count = handler ? handler(&pair->traits.race) : NULL;
    if (count)
        pair->count = count;
}

static void decide(SitePair *pair)
{
    const Race *race = &pair->traits.race;
    CauseId idiom = idiom_of(&pair->traits);
    if (idiom == CAUSE_NONE) {
        report_pair(pair);
        return;
    }
    Finding *note = finding_open(kind_of(pair), SEVERITY_NOTE, race->earlier.site, race->later.site);
    if (note)
        idiom_describe(note, idiom, race);
}

// A fix must cover the widest pair of threads, so that comes before the evidence.
static bool explains_better(RaceSpan span, const Diagnosis *diagnosis, const SitePair *pair)
{
    return !pair->story || span > pair->story->between ||
           (span == pair->story->between && diagnosis->rank > pair->diagnosis.rank);
}

// Whether `write` ends an update that several threads make to one element, and `other` is a half of that
// update.
static bool is_in_shared_update(const Record *write, const Record *other)
{
    const WritingSite *site = table_get(&writing_sites, record_site(write), 0);
    return site && site->is_shared && site->read &&
           (record_site(other) == site->read || record_site(other) == record_site(write));
}

static void note_write(const Collision *collision)
{
    bool is_shared = record_site(&collision->earlier) == record_site(&collision->later);
    if (!is_shared && !collision->own_read)
        return;
    void **slot = table_slot(&writing_sites, record_site(&collision->later), 0);
    WritingSite *site = *slot = *slot ? *slot : sim_zeroed(sizeof *site);
    site->is_shared |= is_shared;
    site->read = site->read ? site->read : collision->own_read;
}

static void explain_sample(SitePair *pair, RaceSample *sample)
{
    const Record *earlier = &sample->collision.earlier, *later = &sample->collision.later;
    sample->is_update = is_in_shared_update(earlier, later) || is_in_shared_update(later, earlier);
    const ThreadAccess sides[] = {thread_access_of(pair->launch, earlier),
                                  thread_access_of(pair->launch, later)};
    Handover handover;
    Diagnosis diagnosis = race_diagnose(sample, sides, &handover);
    pair->has_other_order |= !handover.signal;
    if (!explains_better(sample->span, &diagnosis, pair))
        return;
    finding_free(pair->story);
    pair->story = finding_create(kind_of(pair), SEVERITY_ERROR);
    pair->diagnosis = diagnosis;
    race_describe(pair->story, sample, sides, &diagnosis, &handover);
    if (pair->map)
        race_map_draw(pair->map, sample, pair->story);
}

static void explain_samples(SitePair *pair)
{
    for (size_t i = 0; i < pair->samples.count; i++)
        explain_sample(pair, &pair->samples.items[i]);
    pair->samples.count = 0;
    free(pair->map);
    pair->map = NULL;
}

void races_end_launch(const CheckedLaunch *launch)
{
    for (size_t i = 0; i < pairs.count; i++)
        if (pairs.items[i]->launch == launch)
            explain_samples(pairs.items[i]);
}

// Gives the finding the best story of its pairs, and returns that pair.
static const SitePair *tell_story(Finding *finding)
{
    const SitePair *best = NULL;
    bool same_value = true, has_other_order = false;
    for (size_t i = 0; i < pairs.count; i++) {
        const SitePair *pair = pairs.items[i];
        if (pair->finding != finding)
            continue;
        same_value &= pair->traits.same_value;
        has_other_order |= pair->has_other_order;
        if (!best || explains_better(pair->story->between, &pair->diagnosis, best))
            best = pair;
    }
    finding_take_story(finding, best->story);
    finding->one_order &= !has_other_order;
    finding->same_value = same_value;
    if (same_value)
        finding_set_message(finding, "%s The write stores the same value that was already there.",
                            finding->message);
    return best;
}

static bool explains(const SitePair *root, const SitePair *pair, bool root_came_first)
{
    if (root->finding->consequence_of != NO_ROOT || root->launch->kernel != pair->launch->kernel)
        return false;
    // A race on a value that steers threads can be why one of them missed a barrier.
    if (pair->diagnosis.cause == CAUSE_EXITED_BEFORE_BARRIER &&
        root->diagnosis.cause != pair->diagnosis.cause && root->finding->steers && root_came_first)
        return true;
    RaceSpan span = pair->finding->between, roots_span = root->finding->between;
    bool leads = roots_span > span || (roots_span == span && root_came_first);
    return diagnosis_leads_to(&root->diagnosis, &pair->diagnosis) ||
           (leads && root->finding->kind == pair->finding->kind &&
            diagnoses_share_remedy(&root->diagnosis, &pair->diagnosis,
                                   root->traits.subject == pair->traits.subject));
}

// One cause gives one root finding: the first of those between the widest pairs.
static void tell_stories(void)
{
    LIST(const SitePair *) told = {0};
    for (size_t i = 0; i < pairs.count; i++) {
        Finding *finding = pairs.items[i]->finding;
        if (finding && finding->between == SPAN_NONE)
            *LIST_ADD(told) = tell_story(finding);
    }
    for (size_t i = 0; i < told.count; i++)
        for (size_t j = 0; j < told.count; j++)
            if (explains(told.items[j], told.items[i], j < i))
                finding_fold(told.items[i]->finding, told.items[j]->finding);
    free(told.items);
}

void races_finish(void)
{
    static bool is_finished;
    if (is_finished)
        return;
    is_finished = true;
    for (size_t i = 0; i < pairs.count; i++) {
        explain_samples(pairs.items[i]);
        if (pairs.items[i]->is_undecided)
            decide(pairs.items[i]);
    }
    tell_stories();
}

static RaceSpan span_of(const Viewer *viewer, const Record *earlier)
{
    return earlier->actor == viewer->actor            ? SPAN_LANES
           : in_viewers_block(viewer, earlier->actor) ? SPAN_WARPS
                                                      : SPAN_BLOCKS;
}

// Collisions 1, 8, 64, ... are kept, since the early ones may come before any handover was tried.
static bool is_sampled(uint64_t number)
{
    return number <= LAST_SAMPLED_COLLISION && !(number & (number - 1)) && __builtin_ctzll(number) % 3 == 0;
}

static void sample(SitePair *pair, const Viewer *viewer, const Collision *collision)
{
    const CheckedBlock *block = viewer->warp->block;
    RaceSpan span = span_of(viewer, &collision->earlier);
    note_write(collision);
    bool is_wider = span > pair->widest;
    if (is_wider)
        pair->widest = span, pair->collisions = 0;
    if (span == pair->widest && (is_wider || pair->launch == block->launch) &&
        is_sampled(++pair->collisions)) {
        if (is_wider)
            pair->samples.count = 0;
        pair->launch = block->launch;
        RaceSample *kept = LIST_ADD(pair->samples);
        *kept = (RaceSample){*collision, *collision->allocation, span,
                             .missed_barrier = span != SPAN_BLOCKS && collision->earlier.time < block->floor};
        if (is_wider && !(pair->map && race_map_fits(pair->map, block->launch, kept))) {
            free(pair->map);
            pair->map = race_map_new(block->launch, kept);
        }
    }
    if (pair->map)
        race_map_add(pair->map, collision);
}

static SitePair *pair_new(const Viewer *viewer, const Collision *collision, bool within_launch)
{
    SitePair *pair = sim_zeroed(sizeof *pair);
    const CheckedLaunch *launch = within_launch ? viewer->launch : NULL;
    *pair = (SitePair){
        .traits = race_traits(collision),
        .own_count = 1,
        .count = &pair->own_count,
        .launch = launch,
    };
    pair->is_undecided = idiom_is_possible(&pair->traits, !launch || launch->has_cas);
    if (!pairs.count)
        report_before_writing(races_finish);
    *LIST_ADD(pairs) = pair;
    if (!pair->is_undecided)
        report_pair(pair);
    return pair;
}

void races_report(const Viewer *viewer, const Collision *collision)
{
    if (idiom_is_toolkits(viewer, collision))
        return;
    collisions += !collision->ordered_by_sc;
    const Record *earlier = &collision->earlier, *later = &collision->later;
    bool within_launch = viewer->warp && launch_has_actor(viewer->launch, earlier->actor);
    const uint32_t kept = ~(uint32_t)(WHAT_BYTES | WHAT_SILENT);
    uint64_t sites = (uint64_t)(earlier->what & kept) << 32 | (later->what & kept) |
                     collision->lacks_proxy_fence << 1 | collision->ordered_by_sc;
    uint64_t parties = within_launch
                           ? collision->allocation->kind == MEMORY_SHARED
                           : (uint64_t)(activity_of(earlier->actor)->agent->id + 1) << 32 | viewer->agent->id;
    SitePair *pair = table_get(&pairs_by_sites, sites, parties);
    if (pair) {
        ++*pair->count;
        race_traits_add(&pair->traits, collision);
    } else {
        pair = pair_new(viewer, collision, within_launch);
        *table_slot(&pairs_by_sites, sites, parties) = pair;
    }
    if (within_launch && !collision->ordered_by_sc)
        sample(pair, viewer, collision);
}
