#include "sim/ptx/arena.h"

#include <stdlib.h>

struct ArenaChunk {
    struct ArenaChunk *earlier;
};

// Under AddressSanitizer each request is an allocation of its own, so that overruns show.
#if defined(__SANITIZE_ADDRESS__) || defined(FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
enum { CHUNK_BYTES = 0 };
#else
enum { CHUNK_BYTES = 32 * 1024 };
#endif

static size_t padding_for(const char *address, size_t alignment)
{
    return -(uintptr_t)address & (alignment - 1);
}

static char *add_chunk(Arena *arena, size_t size)
{
    struct ArenaChunk *chunk = sim_zeroed(sizeof *chunk + size);
    chunk->earlier = arena->chunks;
    arena->chunks = chunk;
    return (char *)(chunk + 1);
}

void *arena_zeroed(Arena *arena, size_t size)
{
    size_t alignment = size % 64 == 0 ? 64 : 8, most = size + alignment - 8;
    if (size + alignment > CHUNK_BYTES / 4) {
        char *own = add_chunk(arena, most);
        return own + padding_for(own, alignment);
    }
    if (size + alignment > arena->left) {
        arena->next = add_chunk(arena, CHUNK_BYTES);
        arena->left = CHUNK_BYTES;
    }
    size_t padding = padding_for(arena->next, alignment);
    char *memory = arena->next + padding;
    arena->next = memory + size;
    arena->left -= padding + size;
    return memory;
}

void *arena_copy(Arena *arena, const void *source, size_t size)
{
    void *copy = arena_zeroed(arena, size);
    return size ? memcpy(copy, source, size) : copy;
}

char *arena_string(Arena *arena, TextSpan text)
{
    char *copy = arena_zeroed(arena, text.length + 1);
    return text.length ? memcpy(copy, text.start, text.length) : copy;
}

void arena_free(Arena *arena)
{
    while (arena->chunks) {
        struct ArenaChunk *chunk = arena->chunks;
        arena->chunks = chunk->earlier;
        free(chunk);
    }
    *arena = (Arena){0};
}

static uint64_t hash_text(TextSpan text)
{
    uint64_t hash = 0, word = 0;
    size_t at = 0;
    for (; at + sizeof word <= text.length; at += sizeof word) {
        memcpy(&word, text.start + at, sizeof word);
        hash = hash_mix(hash, word);
    }
    for (word = 0; at < text.length; at++)
        word = word << 8 | (uint8_t)text.start[at];
    return hash_mix(hash, word);
}

static Name *among(Name *name, TextSpan text)
{
    while (name && text.length && memcmp(name->text.start, text.start, text.length) != 0)
        name = name->collision;
    return name;
}

Name *name_entry(Table *names, Arena *arena, TextSpan text)
{
    void **slot = table_slot(names, hash_text(text), text.length);
    Name *name = among(*slot, text);
    if (!name) {
        name = ARENA_NEW(arena, Name);
        *name = (Name){.text = text, .collision = *slot};
        *slot = name;
    }
    return name;
}

void *name_value(const Table *names, TextSpan text)
{
    Name *name = among(table_get(names, hash_text(text), text.length), text);
    return name ? name->value : NULL;
}
