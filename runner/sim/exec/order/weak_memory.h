// Weak memory (PTX ISA chapter 8). A read may see any store that coherence and happens-before allow, and a
// write may take any such place in coherence order. A read never sees a store that has yet to run, so load
// buffering is left out.
#pragma once
#include "sim/exec/order/target.h"

// Once on, it holds for every launch, since launches may overlap. Unless it is `exact`, no thread makes two
// stale reads in a row at one line, so that a spin ends; and it turns itself off in a long run.
void weak_memory_start(bool exact);
void weak_memory_note_block_start(const Launch *launch);
void weak_memory_stop(void);
extern bool weak_memory_is_on;

// What one lane's access did.
typedef struct {
    bool wrote;
    uint32_t source;    // how many moves had been made once the store that it read was there
    uint64_t bits;      // that it read
    double source_rank; // the place in coherence order of the store that it read or followed
    double rank;        // ... and of the one that it made
    bool is_stale;      // a later store was there already
} WeakAccess;

// Strong accesses have weak memory. So have the plain ones that a witness or the learner follows.
bool weak_memory_applies(const Step *step);

// Runs a load, store or atomic, a lane at a time. True if the lanes should let others run.
bool weak_memory_access(const Step *step);
const WeakAccess *weak_memory_last_access(void);

// Runs a fence.
void weak_memory_fence(const Step *step);

// Whether it has a fence.sc that some threads do not take part in. In a lone block, all do.
bool weak_memory_has_block_fences(const Launch *launch);

// Stores are stamped with this, for the systematic policy.
void weak_memory_set_move_count(uint32_t moves);

// The values that the lane's access may read, in the order of CHOICE_STORE_READ. Gives how many.
enum { VALUE_TEXT = 48 };
unsigned weak_memory_spell_choices(const Step *step, unsigned lane, char values[][VALUE_TEXT], unsigned room);
