// The steps of chosen threads, in the words of the user's source. Witnesses, replay and the scheduling game
// are views of it.
#pragma once
#include "sim/check/causality.h"
#include "sim/exec/order/weak_memory.h"

#include <jansson.h>

enum { ELEMENT_TEXT = 120 };

typedef struct {
    uint32_t launch, company;
    uint64_t thread; // its warp's number in the launch times 32, plus its lane
    ThreadName who;
    Moment moment;
    SiteId site;
    Opcode op;
    uint64_t follows; // bit n: it happens after step n of the log

    // Of an access.
    MemoryTarget target;
    uint64_t location;
    WeakAccess access;
    char element[ELEMENT_TEXT];
    char newest[VALUE_TEXT], read[VALUE_TEXT], written[VALUE_TEXT];
    bool is_exchange;
} LoggedStep;

// Around a lane's access: before a stale store is put in memory, just before the access, and just after it.
void step_log_before(const Step *step, unsigned lane, MemoryTarget target);
void step_log_reading(const Step *step, unsigned lane, MemoryTarget target);
void step_log_after(const Step *step, unsigned lane, MemoryTarget target, const WeakAccess *access);

// An access of which only the value afterwards is known.
void step_log_whole(const Warp *warp, unsigned lane, SiteId site, Opcode op, bool wrote, MemoryTarget target);

// A barrier or a fence.
void step_log_other(const Step *step, unsigned lane);

size_t step_log_count(void);
const LoggedStep *step_log_at(size_t index);

uint64_t step_log_thread(const Warp *warp, unsigned lane);
void step_log_spell_value(MemoryTarget target, char text[VALUE_TEXT]);
void step_log_spell_element(MemoryTarget target, char text[ELEMENT_TEXT]);

// The update with this rank has been computed again: it read `read`, and wrote what memory now holds.
void step_log_revise(const Step *step, MemoryTarget target, double rank, const char read[VALUE_TEXT]);

bool step_log_changes_value(const LoggedStep *step);
// What an access did to its element, in the past tense.
const char *step_log_verb(const LoggedStep *step);

// {"who", "file", "line", "text"}; NULL outside the user's source. `is_stale`: say what the read missed.
json_t *step_log_json(const LoggedStep *step, bool is_stale);
