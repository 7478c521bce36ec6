// Finds accesses to memory that an asynchronous copy is still using. Barriers can order such an access after
// the copy's issue and before its wait, so happens-before does not see it. Where it does, the race checker
// has already reported the same two lines, and this adds only to that finding's count.
#include "sim/exec/instructions.h"
#include "sim/exec/memory/async_copy.h"

typedef struct {
    const AccessEvent *access;
    unsigned lane;
    const AsyncCopy *copy;
    unsigned copy_lane;
} CopyConflict;

static const CopySignal *signal_for(const AsyncCopy *copy, unsigned lane)
{
    const AsyncCopies *copies = copy->step.warp->async_copies;
    for (const CopySignal *signal = copies->signals.items;
         signal < copies->signals.items + copies->signals.count; signal++)
        if (signal->lanes >> lane & 1 && copy->serial < signal->serial)
            return signal;
    return NULL;
}

static int64_t line_of(SiteId site)
{
    const SourceLine *line = site_user_line(site);
    return line ? line->line : 0;
}

// The threads of a block usually number their groups alike, so the accessing thread's waits say what it
// meant.
static Cause cause_of(const Finding *finding, const CopyConflict *conflict)
{
    const AsyncCopy *copy = conflict->copy;
    const CopySignal *signal = signal_for(copy, conflict->copy_lane);
    if (signal)
        return (Cause){CAUSE_ASYNC_COPY_BARRIER_NOT_WAITED, .what = memory_name(signal->allocation, 0)};
    const AsyncCopies *others = conflict->access->source.warp->async_copies;
    const LaneCopies *issuer = &copy->step.warp->async_copies->lanes[conflict->copy_lane];
    const LaneCopies *accessor = others ? &others->lanes[conflict->lane] : issuer;
    uint32_t group = copy->groups[conflict->copy_lane];
    if (accessor->complete_groups > group)
        return (Cause){CAUSE_ASYNC_COPY_OF_ANOTHER_THREAD, .who = finding->parties[1].who,
                       .other = finding->parties[0].who};
    const LaneCopies *waiter = accessor->open_group > group ? accessor : issuer;
    if (waiter->open_group_at_wait > group)
        return (Cause){CAUSE_ASYNC_COPY_WAIT_COUNT, .line = line_of(waiter->last_wait),
                       .number = site_instruction(waiter->last_wait)->target};
    if (issuer->open_group == group && issuer->serial_at_wait > copy->serial)
        return (Cause){CAUSE_ASYNC_COPY_NOT_COMMITTED, .line = line_of(issuer->last_wait)};
    return (Cause){.id = CAUSE_ASYNC_COPY_NOT_WAITED};
}

static void add_party(Finding *finding, const Warp *warp, unsigned lane, SiteId site, PartyAction action)
{
    FindingParty *party = FINDING_APPEND(finding, finding->parties, finding->party_count);
    *party = (FindingParty){
        .who = finding_text(finding, "%s", thread_name(warp, 1U << lane).text),
        .action = action,
        .site = finding_site(finding, site),
        .in_kernel = true,
    };
    for (unsigned axis = 0; axis < 3; axis++) {
        party->block[axis] = (int)warp->block->place[axis];
        party->thread[axis] = (int)warp->block->launch->thread_places[warp->index][axis].lane[lane];
    }
}

static void report(const CopyConflict *conflict)
{
    const AccessEvent *access = conflict->access;
    const Step *issue = &conflict->copy->step;
    bool is_destination = access->allocation == conflict->copy->to, reads = access->kind == ACCESS_LOAD;
    Finding *finding = finding_open(is_destination ? KIND_SHARED_RACE : KIND_GLOBAL_RACE, SEVERITY_ERROR,
                                    step_site(issue), access->source.site);
    if (!finding)
        return;
    finding_set_object(finding, access->allocation, (int64_t)access->offsets[conflict->lane], access->size);
    add_party(finding, issue->warp, conflict->copy_lane, step_site(issue),
              is_destination ? PARTY_WRITES : PARTY_READS);
    add_party(finding, access->source.warp, conflict->lane, access->source.site,
              reads ? PARTY_READS : PARTY_WRITES);
    const char *element = finding->object->element, *issuer = finding->parties[0].who,
               *accessor = finding->parties[1].who;
    const char *verb = reads ? "reads" : "writes", *direction = is_destination ? "into" : "from";
    finding_set_message(finding, "In a kernel, %s %s %s while an asynchronous copy %s it is still in flight.",
                        accessor, verb, element, direction);
    finding_label(finding, step_site(issue), "%s starts the copy %s %s", issuer, direction, element);
    finding_label(finding, access->source.site, "%s %s %s", accessor, verb, element);
    finding_set_cause(finding, cause_of(finding, conflict));
}

static bool find_conflict(CopyConflict *conflict, uint64_t low, uint64_t high)
{
    const AccessEvent *access = conflict->access;
    const AsyncCopy *copy = conflict->copy;
    bool is_destination = access->allocation == copy->to;
    if (is_destination ? high <= copy->to_low || copy->to_high <= low
                       : access->allocation != copy->from || high <= copy->from_low || copy->from_high <= low)
        return false;
    const uint64_t *offsets = is_destination ? copy->to_offsets : copy->from_offsets;
    size_t size = is_destination ? copy->step.in->size : copy->source_bytes;
    EACH_LANE (lane, access->source.lanes)
        EACH_LANE (other, copy->step.lanes)
            if (access->offsets[lane] < offsets[other] + size &&
                offsets[other] < access->offsets[lane] + access->size) {
                conflict->lane = lane;
                conflict->copy_lane = other;
                return true;
            }
    return false;
}

static void check_against_block(const AccessEvent *access, const Block *block, uint64_t low, uint64_t high)
{
    for (const Warp *warp = block->warps; warp < block->warps + block->launch->checked->warps_per_block;
         warp++)
        for (size_t i = 0; warp->async_copies && i < warp->async_copies->in_flight.count; i++) {
            CopyConflict conflict = {.access = access, .copy = &warp->async_copies->in_flight.items[i]};
            if (find_conflict(&conflict, low, high))
                report(&conflict);
        }
}

static void on_access(const AccessEvent *access)
{
    bool is_shared = access->allocation->kind == MEMORY_SHARED;
    bool writes = access->kind == ACCESS_STORE || access->kind == ACCESS_UPDATE;
    if (LIKELY(!access->allocation->copies_in_flight) || access->completes_copy || !(is_shared || writes))
        return;
    uint64_t low, high;
    offset_bounds(access->offsets, access->source.lanes, access->size, &low, &high);
    const Block *own = access->source.warp->block;
    const Launch *launch = own->launch;
    if (is_shared)
        check_against_block(access, own, low, high);
    else
        for (size_t b = 0; b < launch->resident.count; b++)
            check_against_block(access, launch->resident.items[b], low, high);
}

const Observer ASYNC_COPY_CHECKER = {.access = on_access};
