#include "sim/measure/efficiency.h"

#include "finding/warp_access.h"
#include "sim/events/events.h"
#include "sim/report/findings.h"

typedef enum { BANK_CONFLICTS, GLOBAL_SECTORS, DIVERGENT_BRANCHES, MEASURE_COUNT } Measure;
static const char *const MEASURE_NAMES[] = {"bank_conflicts", "global_sectors", "divergent_branches"};

// One instruction of a warp, in one allocation. For a branch, only `access.lanes` and `taken` are set.
typedef struct {
    WarpAccess access;
    LaneMask taken;
    bool writes;
} Request;

typedef struct {
    SiteId site;
    Measure measure;
    uint64_t total;
    uint64_t excess; // the part of the total that the best arrangement of the same lanes would not have
    uint64_t worst_excess;
    Request worst;
} SiteCost;

static Table cost_by_site;
static LIST(SiteCost *) costs;

// The interpreter gives an atomic's lanes one event each, so events are collected until the instruction ends.
static struct {
    EventSource source;
    const Allocation *allocation; // only compared: it may have been freed since
    bool is_shared;
    Request request;
} pending;

static void charge(SiteId site, Measure measure, uint64_t amount, uint64_t excess, const Request *request)
{
    if (!amount)
        return;
    void **slot = table_slot(&cost_by_site, site, measure);
    if (!*slot)
        *LIST_ADD(costs) = *slot = sim_zeroed(sizeof(SiteCost));
    SiteCost *cost = *slot;
    if (!cost->total || excess > cost->worst_excess) {
        cost->worst = *request;
        cost->worst_excess = excess;
    }
    cost->site = site;
    cost->measure = measure;
    cost->total += amount;
    cost->excess += excess;
}

static void end_request(void)
{
    const WarpAccess *access = &pending.request.access;
    if (!access->lanes)
        return;
    if (pending.is_shared) {
        unsigned conflicts = warp_access_conflicts(access);
        charge(pending.source.site, BANK_CONFLICTS, conflicts, conflicts, &pending.request);
    } else {
        uint64_t sectors = warp_access_sectors(access);
        charge(pending.source.site, GLOBAL_SECTORS, sectors, sectors - warp_access_least_sectors(access),
               &pending.request);
    }
    pending.request.access.lanes = 0;
}

static bool continues_request(const AccessEvent *event)
{
    return event->source.warp == pending.source.warp && event->source.site == pending.source.site &&
           event->allocation == pending.allocation && !(event->source.lanes & pending.request.access.lanes);
}

static void on_access(const AccessEvent *event)
{
    const Allocation *allocation = event->allocation;
    bool is_shared = allocation->kind == MEMORY_SHARED;
    // Anything wider than a lane can access is a bulk copy, which goes through no lanes.
    if (allocation->kind == MEMORY_CONSTANT || event->by_library || event->completes_copy || !event->size ||
        (is_shared && event->size > WIDEST_LANE_BYTES))
        return;
    if (!continues_request(event))
        end_request();

    pending.source = event->source;
    pending.allocation = allocation;
    pending.is_shared = is_shared;
    Request *request = &pending.request;
    request->writes = event->kind != ACCESS_LOAD;
    request->access.size = event->size;
    request->access.lanes |= event->source.lanes;
    uint64_t start = is_shared ? 0 : allocation->address % SECTOR_BYTES;
    EACH_LANE (lane, event->source.lanes)
        request->access.offsets[lane] = start + event->offsets[lane];
    if (event->kind == ACCESS_LOAD || event->kind == ACCESS_STORE)
        end_request();
}

static void on_divergence(const EventSource *source, LaneMask taken)
{
    end_request();
    charge(source->site, DIVERGENT_BRANCHES, 1, 1, &(Request){.access.lanes = source->lanes, .taken = taken});
}

static json_t *request_json(const Request *request, Measure measure)
{
    json_t *lanes = json_array(), *offsets = json_array();
    EACH_LANE (lane, request->access.lanes) {
        json_array_append_new(lanes, json_integer(lane));
        if (measure != DIVERGENT_BRANCHES)
            json_array_append_new(offsets, json_integer((json_int_t)request->access.offsets[lane]));
    }
    return json_pack("{so so sI sb sI}", "lanes", lanes, "offsets", offsets, "size",
                     (json_int_t)request->access.size, "writes", request->writes, "taken",
                     (json_int_t)request->taken);
}

static void write_costs(void)
{
    end_request();
    json_t *list = json_array();
    for (size_t i = 0; i < costs.count; i++) {
        const SiteCost *cost = costs.items[i];
        measure_add(MEASURE_NAMES[cost->measure], (int64_t)cost->total);
        json_t *json = line_json(site_user_line(cost->site));
        if (!json)
            continue;
        json_object_update_new(json,
                               json_pack("{ss sI sI so}", "measure", MEASURE_NAMES[cost->measure], "total",
                                         (json_int_t)cost->total, "excess", (json_int_t)cost->excess, "worst",
                                         request_json(&cost->worst, cost->measure)));
        json_array_append_new(list, json);
    }
    report_set("efficiency", list);
}

void efficiency_observe(void)
{
    static const Observer OBSERVER = {.access = on_access, .divergence = on_divergence};
    events_add_observer(&OBSERVER);
    report_before_writing(write_costs);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        measure_add(MEASURE_NAMES[measure], 0);
}
