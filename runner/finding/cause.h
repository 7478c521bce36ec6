// Why a finding happened. Each cause has a stable name (`cause_id` in the JSON), one wording, and a page in
// content/causes/AREA/NAME.md.
//
// The causes_*.def files list them as CAUSE(constant, name, wording). In a wording, {who} stands for the
// member of Cause with that name. Text between [[ and ]] is left out if a member in it is NULL or 0.
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef enum {
    CAUSE_NONE,
#define CAUSE(constant, name, wording) constant,
#include "finding/causes.def"
#undef CAUSE
    CAUSE_COUNT
} CauseId;

// A cause with the facts that its wording needs.
typedef struct {
    CauseId id;
    const char *who, *other; // threads, streams or kernels
    const char *what;        // a variable, an element or a measure
    const char *call;        // a function, or a flag
    const char *detail;
    int64_t number, limit, line;
} Cause;

extern const char *const cause_names[CAUSE_COUNT];

const char *cause_name(CauseId id);        // NULL for CAUSE_NONE
CauseId cause_from_name(const char *name); // CAUSE_NONE for NULL or an unknown name

// Writes the cause's sentences, as snprintf would.
void cause_spell(const Cause *cause, char *text, size_t room);
