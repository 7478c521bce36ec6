// A site is a place in the program together with the calls that led there.
#pragma once
#include "sim/base/instruction.h"
#include "sim/model/settings.h"

#include <jansson.h>

typedef uint32_t SiteId;
enum { NO_SITE = 0, SITE_BITS = 21 };

// Gives the line of a host return address, with its inlined callers; NULL if unknown. Called only for
// reports.
typedef const SourceLine *HostLineFinder(uintptr_t return_address);
void sites_set_host_line_finder(HostLineFinder *finder);

// The same arguments give the same site. `caller` is the site of the enclosing call, or NO_SITE.
SiteId site_on_host(SiteId caller, uintptr_t return_address);
SiteId site_on_device(SiteId caller, const Instruction *in);

SiteId site_caller(SiteId site);
const Instruction *site_instruction(SiteId site); // NULL on the host
Owner site_owner(SiteId site);                    // of its innermost line

// Where the value that a device site yields can go: Instruction.flow, followed out through the callers.
unsigned site_flow(SiteId site);

// Its own line, with the inlined calls that led there; NULL if unknown.
const SourceLine *site_line(SiteId id);

// The innermost line of the user's own source on the path, or NULL.
const SourceLine *site_user_line(SiteId site);

// Whether the path leads through Cooperative Groups or CUB after it leaves the user's source.
bool site_is_in_collective(SiteId site);

// As the protocol has it; NULL for an unknown line.
json_t *line_json(const SourceLine *line);
