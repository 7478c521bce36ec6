// Finds what the user's source calls a stream, an event or a buffer: the variable that holds its handle.
//
// When the handle is passed to CUDA, we note the places on the stack that hold it. The debug information is
// read only if a name is asked for.
#pragma once
#include "sim/runtime/stack.h"

// Zeroed at first.
typedef struct {
    LIST(struct NameClue) clues;
    SiteId searched_at[8];
    unsigned searches;
    const char *text;
    size_t element_size;       // of a buffer; 0 if its type does not say
    unsigned element_encoding; // a DW_ATE_ number if its elements are numbers, else 0
} SourceName;

// `site` is that of the running thread's call.
void source_name_note(SourceName *name, uintptr_t handle, SiteId site);

// Such as "upload" or "streams[1]"; NULL if no variable is known to hold the handle. No two get the same.
const char *source_name_of(SourceName *name, uintptr_t handle);
