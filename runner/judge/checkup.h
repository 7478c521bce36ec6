// What this machine has for judging, tried rather than assumed, and how to fix what is missing.
#pragma once
#include "book/book.h"
#include "judge/judge.h"

typedef enum {
    HEALTH_GOOD,
    HEALTH_LACKING, // judging works without it
    HEALTH_BROKEN,
} Health;

typedef void (*CheckupReport)(const char *part, Health health, const char *message, void *data);

// The book may be NULL.
void checkup(const JudgeOptions *options, const Book *book, CheckupReport report, void *data);
// Only nvcc and the host compiler.
void checkup_compilers(const JudgeOptions *options, CheckupReport report, void *data);

// Whether this judge, in its sandbox if it has one, builds and passes a small, correct program.
bool checkup_sample_passes(Judge *judge, GError **error);
