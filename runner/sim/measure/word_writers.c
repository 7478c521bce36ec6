#include "sim/measure/word_writers.h"

// Counting then stops, so that a large launch pays little for it.
enum { MOST_WRITERS = 1 << 14 };

void word_writers_add(WordWriters *words, uint64_t address, uint64_t block, uint64_t thread)
{
    if (words->writers.used >= MOST_WRITERS)
        return;
    void **writer = table_slot(&words->writers, address, thread);
    if (*writer)
        return;
    *writer = words;
    void **count = table_slot(&words->counts, address, block);
    uintptr_t threads = (uintptr_t)*count + 1;
    *count = (void *)threads;
    if (threads > words->most[block != 0])
        words->most[block != 0] = threads;
}

void word_writers_free(WordWriters *words)
{
    table_free(&words->counts, NULL);
    table_free(&words->writers, NULL);
}
