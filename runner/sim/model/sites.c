#include "sim/model/sites.h"

#include "finding/schema.h"
#include "sim/alu/alu.h"
#include "sim/base/support.h"
#include "sim/ptx/ptx.h"

#include <string.h>

typedef struct {
    SiteId caller;
    const Instruction *instruction;
    uintptr_t return_address;
    const SourceLine *line;
    uint8_t flow;
    uint8_t stored_flow;      // of a call: that of a value which the callee stores through a pointer argument
    bool drops_atomic_result; // of a call into libcu++'s atomics, or within them
    bool line_known, owner_known;
    Owner owner;
} SiteEntry;

static LIST(SiteEntry) sites;
static Table site_ids;
static HostLineFinder *find_host_line;

void sites_set_host_line_finder(HostLineFinder *finder)
{
    find_host_line = finder;
}

static SiteId intern(SiteId caller, uintptr_t place, SiteEntry site)
{
    void **slot = table_slot(&site_ids, caller, place);
    if (*slot)
        return (SiteId)(uintptr_t)*slot;
    if (!sites.count)
        *LIST_ADD(sites) = (SiteEntry){.line_known = true};
    if (sites.count >> SITE_BITS)
        sim_stop_at_limit(sim_format("The program has more than %d distinct call paths.", 1 << SITE_BITS),
                          false);
    *slot = (void *)sites.count;
    *LIST_ADD(sites) = site;
    return sites.count - 1;
}

SiteId site_on_host(SiteId caller, uintptr_t return_address)
{
    return intern(caller, return_address, (SiteEntry){.caller = caller, .return_address = return_address});
}

// The standard's updates that give the program nothing but the value that they return.
static bool is_library_update(const PtxFunction *function)
{
    static const char *const PREFIXES[] = {
        "fetch_",     "atomic_fetch_", "exchange",   "atomic_exchange", "operator++", "operator--",
        "operator+=", "operator-=",    "operator&=", "operator|=",      "operator^="};
    const char *file = function->where->file;
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++)
        if (!strncmp(function->name, PREFIXES[i], strlen(PREFIXES[i])))
            return file && strstr(file, "atomic") && settings_owner(file) == OWNER_TOOLKIT;
    return false;
}

// libcu++ hands an atomic's result up through pointers, so it always seems to escape.
static bool drops_atomic_result(SiteId caller, const Instruction *in)
{
    bool is_within = caller && sites.items[caller].drops_atomic_result;
    if (in->op == OP_ATOMIC)
        return is_within && !alu_atomic_is_compare_and_swap(in);
    return in->op == OP_CALL && in->call->callee &&
           (is_within || (!(in->flow & FLOW_RESULT_USED) && is_library_update(in->call->callee)));
}

SiteId site_on_device(SiteId caller, const Instruction *in)
{
    static struct {
        const Instruction *in;
        SiteId caller, site;
    } recent[256];
    size_t at = ((uintptr_t)in / sizeof *in + (size_t)caller * 37) % COUNT_OF(recent);
    if (LIKELY(recent[at].in == in && recent[at].caller == caller))
        return recent[at].site;

    unsigned callers = caller ? sites.items[caller].stored_flow : 0;
    unsigned flow = (in->flow & (FLOW_BRANCH | FLOW_LOOP_EXIT | FLOW_ESCAPES)) |
                    (in->flow & FLOW_RETURNED ? site_flow(caller) : 0) |
                    (in->flow & FLOW_STORED_FOR_CALLER ? callers : 0);
    bool drops = drops_atomic_result(caller, in);
    SiteEntry site = {.caller = caller,
                      .instruction = in,
                      .drops_atomic_result = drops,
                      .line = in->where,
                      .line_known = true,
                      .flow = drops && in->op == OP_ATOMIC ? 0 : flow,
                      .stored_flow = flow | (in->flow & FLOW_LENDS_POINTER ? callers : 0)};
    recent[at].in = in;
    recent[at].caller = caller;
    return recent[at].site = intern(caller, (uintptr_t)in, site);
}

SiteId site_caller(SiteId site)
{
    return site ? sites.items[site].caller : NO_SITE;
}

const Instruction *site_instruction(SiteId site)
{
    return site ? sites.items[site].instruction : NULL;
}

unsigned site_flow(SiteId site)
{
    return site ? sites.items[site].flow : 0;
}

const SourceLine *site_line(SiteId id)
{
    if (!id)
        return NULL;
    if (!sites.items[id].line_known) {
        sites.items[id].line_known = true;
        const SourceLine *line = find_host_line ? find_host_line(sites.items[id].return_address) : NULL;
        sites.items[id].line = line;
    }
    return sites.items[id].line;
}

Owner site_owner(SiteId site)
{
    if (!site)
        return OWNER_TOOLKIT;
    if (!sites.items[site].owner_known) {
        const SourceLine *line = site_line(site);
        sites.items[site].owner = settings_owner(line ? line->file : NULL);
        sites.items[site].owner_known = true;
    }
    return sites.items[site].owner;
}

static bool is_users(const SourceLine *line)
{
    return line->line && settings_owner(line->file) == OWNER_USER;
}

const SourceLine *site_user_line(SiteId site)
{
    for (; site; site = site_caller(site))
        for (const SourceLine *line = site_line(site); line; line = line->inlined_at)
            if (is_users(line))
                return line;
    return NULL;
}

bool site_is_in_collective(SiteId site)
{
    for (; site; site = site_caller(site))
        for (const SourceLine *line = site_line(site); line; line = line->inlined_at) {
            if (is_users(line))
                return false;
            if (line->file && (strstr(line->file, "/cooperative_groups") || strstr(line->file, "/cub/")))
                return true;
        }
    return false;
}

json_t *line_json(const SourceLine *line)
{
    if (!line || !line->file)
        return NULL;
    json_t *json = json_pack("{s:o, s:i}", "file", text_json(line->file), "line", line->line);
    if (line->column)
        json_object_set_new(json, "column", json_integer(line->column));
    if (line->function)
        json_object_set_new(json, "function", text_json(line->function));
    return json;
}
