// Puts a race between two threads of a launch into words.
#include "sim/check/races.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int spell_place(const uint32_t place[3], const uint32_t size[3], char *text, size_t room)
{
    if (size[2] > 1)
        return snprintf(text, room, "(%u,%u,%u)", place[0], place[1], place[2]);
    if (size[1] > 1)
        return snprintf(text, room, "(%u,%u)", place[0], place[1]);
    return snprintf(text, room, "%u", place[0]);
}

void check_spell_thread(const CheckedLaunch *launch, uint32_t actor, unsigned lane, char *text, size_t room)
{
    Party party = party_of(&(Record){.actor = actor, .lanes = 1U << lane});
    char thread[40], block[40];
    spell_place(party.thread, launch->block, thread, sizeof thread);
    spell_place(party.block, launch->grid, block, sizeof block);
    if (launch->actor_count > launch->warps_per_block)
        snprintf(text, room, "thread %s of block %s", thread, block);
    else
        snprintf(text, room, "thread %s", thread);
}

typedef struct {
    Party party;
    char who[96];
    const char *verb, *action;
} Side;

static Side side_of(const CheckedLaunch *launch, const Record *record)
{
    Side side = {.party = party_of(record)};
    check_spell_thread(launch, record->actor, __builtin_ctz(record->lanes), side.who, sizeof side.who);
    bool atomic = side.party.order == ORDER_RELAXED, writes = side.party.writes;
    side.verb = atomic ? (writes ? "atomically updates" : "atomically reads") : writes ? "writes" : "reads";
    side.action = atomic ? "atomic" : writes ? "write" : "read";
    return side;
}

static void add_side(json_t *description, const Side *side, const char *element)
{
    const Party *party = &side->party;
    char *label = sim_format("%s %s %s", side->who, side->verb, element);
    json_array_append_new(json_object_get(description, "sites"), site_json(party->site, label));
    json_array_append_new(json_object_get(description, "parties"),
                          json_pack("{s:s, s:s, s:o*, s:[iii], s:[iii]}", "who", side->who, "action",
                                    side->action, "site", site_json(party->site, label), "block",
                                    party->block[0], party->block[1], party->block[2], "thread",
                                    party->thread[0], party->thread[1], party->thread[2]));
    free(label);
}

static json_t *last_sync_json(const Viewer *viewer, const Collision *collision)
{
    const CheckedWarp *warp = viewer->warp;
    const CheckedBlock *block = warp->block;
    const Record *earlier = &collision->earlier;
    LaneMask both = (earlier->lanes & -earlier->lanes) | collision->later.lanes;
    SiteId site = NO_SITE;
    if (earlier->actor == warp->actor && (warp->last_sync_lanes & both) == both)
        site = warp->last_sync;
    else if (in_viewers_block(viewer, earlier->actor) && earlier->time >= block->floor)
        site = block->last_barrier;
    const Instruction *in = site_instruction(site);
    if (!in)
        return json_pack("{s:s}", "what", "the start of the kernel");
    const char *what = in->op == OP_WARP ? "__syncwarp()"
                       : in->aligned     ? "__syncthreads()"
                                         : "a block barrier";
    return json_pack("{s:s, s:o*}", "what", what, "site", site_json(site, NULL));
}

// Read back by the interpreter's replay. Sites are numbered as they are met, so it names lines instead.
static json_t *replay_key_json(const CheckedLaunch *launch, const Collision *collision)
{
    char key[256];
    int length = snprintf(key, sizeof key, "%u %u %" PRIu64 " %zu", settings.schedule, launch->serial,
                          collision->allocation->address + collision->offset, collision->size);
    const Record *records[] = {&collision->earlier, &collision->later};
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        const SourceLine *line = site_user_line(record_site(records[i]));
        if (!line)
            return NULL;
        length += snprintf(key + length, sizeof key - length, " %u %d %u %u %d",
                           records[i]->actor - launch->first_actor, __builtin_ctz(records[i]->lanes),
                           records[i]->time, line->line, (records[i]->what & WHAT_WRITES) != 0);
    }
    return json_string(key);
}

json_t *race_describe(const Viewer *viewer, const Collision *collision)
{
    const CheckedLaunch *launch = viewer->warp->block->launch;
    Side earlier = side_of(launch, &collision->earlier), later = side_of(launch, &collision->later);
    char element[200];
    memory_spell_element(collision->allocation, (int64_t)collision->offset, collision->size, element,
                         sizeof element);

    const Side *writer = later.party.writes ? &later : &earlier,
               *other = writer == &later ? &earlier : &later;
    char *message = other->verb == writer->verb
                        ? sim_format("%s %s %s, and so does %s, in no set order.", other->who, other->verb,
                                     element, writer->who)
                        : sim_format("%s %s %s, which %s %s, in no set order.", other->who, other->verb,
                                     element, writer->who, writer->verb);
    message[0] = (char)toupper(message[0]);
    json_t *description = json_pack(
        "{s:o, s:s, s:[], s:[], s:o, s:o, s:o*}", "message", text_json(message), "cause",
        race_cause(viewer, collision), "sites", "parties", "object",
        memory_object_json(collision->allocation, (int64_t)collision->offset, collision->size), "last_sync",
        last_sync_json(viewer, collision), "replay_key", replay_key_json(launch, collision));
    free(message);
    add_side(description, &earlier, element);
    add_side(description, &later, element);
    return description;
}
