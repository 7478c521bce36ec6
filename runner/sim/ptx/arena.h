// Memory that is released all at once, and names kept in it.
#pragma once
#include "sim/base/support.h"

#include <stdbool.h>
#include <string.h>

// A piece of somebody else's string.
typedef struct {
    const char *start;
    size_t length;
} TextSpan;

static inline TextSpan text_of(const char *string)
{
    return (TextSpan){string, strlen(string)};
}

static inline bool text_is(TextSpan text, const char *string)
{
    return text.length == strlen(string) &&
           (text.length == 0 || memcmp(text.start, string, text.length) == 0);
}

static inline bool text_starts(TextSpan text, const char *prefix)
{
    return text.length >= strlen(prefix) && memcmp(text.start, prefix, strlen(prefix)) == 0;
}

// A zeroed Arena is empty.
typedef struct {
    struct ArenaChunk *chunks;
    char *next;
    size_t left;
} Arena;

void *arena_zeroed(Arena *arena, size_t size); // aligned for a Row if `size` is a multiple of 64
void *arena_copy(Arena *arena, const void *source, size_t size);
char *arena_string(Arena *arena, TextSpan text);
void arena_free(Arena *arena);

#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_zeroed(arena, (size_t)(count) * sizeof(Type)))
#define ARENA_NEW(arena, Type) ARENA_ARRAY(arena, Type, 1)

// An entry in a Table whose keys are text. It stays where it is as the table grows.
typedef struct Name {
    TextSpan text; // not copied
    void *value;
    struct Name *collision;
} Name;

Name *name_entry(Table *names, Arena *arena, TextSpan text); // adds it if need be
void *name_value(const Table *names, TextSpan text);         // NULL if absent
