// How many different threads of a launch change each word with atomics or strong stores. One lock round
// everything shows as a word that every thread changes.
#pragma once
#include "sim/base/support.h"

typedef struct {
    Table counts;     // by word
    Table writers;    // by word and thread
    uint64_t most[2]; // on one global word, and on one shared word
} WordWriters;

// `block` is 0 for a global word.
void word_writers_add(WordWriters *words, uint64_t address, uint64_t block, uint64_t thread);
void word_writers_free(WordWriters *words);
