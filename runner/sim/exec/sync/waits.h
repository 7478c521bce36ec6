// What each spinning thread polls, and who last wrote that word. A deadlock is explained from these.
#pragma once
#include "sim/exec/step.h"

typedef struct {
    const Allocation *allocation;
    size_t offset;
    uint64_t bits;
    SiteId site;
    uint8_t size;
    bool is_mbarrier; // whose test failed
} PolledWord;

// An atomic or volatile write that changed a word.
typedef struct {
    const Allocation *allocation;
    size_t offset;
    const CheckedLaunch *launch;
    uint32_t actor, lane;
    SiteId site;
    bool replaces_known_value;
    SiteId replaced_site;
    bool is_unawaited_phase; // of an mbarrier
    uint64_t bits, replaced_bits;
} WordWrite;

const PolledWord *polled_word(const Warp *warp, unsigned lane); // NULL unless the lane keeps polling one
bool phase_went_unawaited(const PolledWord *word);   // no test has succeeded since the mbarrier's last phase
const WordWrite *last_write(const PolledWord *word); // NULL if it is not known
