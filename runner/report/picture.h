// The diagrams of a finding. Each adds nothing if the finding lacks its data.
#pragma once

#include "judge/verdict/verdict.h"
#include "report/text.h"

// Two threads, from their last common synchronisation to the two accesses, or along the chain of
// release and acquire between them.
void picture_two_threads(Text *text, const Verdict *verdict, const Finding *finding);
// An order of steps that goes wrong beside one that goes right, or the statement that none went wrong.
void picture_witness(Text *text, const Verdict *verdict, const Finding *finding);
// The locks that the threads of a deadlock hold, and the words that they wait for.
void picture_waits(Text *text, const Finding *finding);
// A lane for each host thread and stream, with the edges between them.
void picture_lanes(Text *text, const Finding *finding);
// What each thread of a block, or lane of a warp, did.
void picture_map(Text *text, const Finding *finding);
// Expected values beside actual ones.
void picture_mismatch(Text *text, const Finding *finding);

// "tile[3][17]", or as near to that as is known.
static inline const char *picture_element(const Finding *finding)
{
    const FindingObject *object = finding->object;
    return object && *object->element ? object->element : object && object->name ? object->name : "the value";
}

// 0 if there is no site.
static inline int picture_line(const FindingSite *site)
{
    return site ? MAX(site->line, 0) : 0;
}
