// What this machine has for judging, tried rather than assumed, and how to mend what it lacks.
#pragma once
#include "book/book.h"
#include "judge/judge.h"

typedef enum {
    HEALTH_GOOD,
    HEALTH_LACKING, // judging works without it
    HEALTH_BROKEN,
} Health;

typedef void (*CheckupReport)(const char *part, Health health, const char *words, void *data);

// The book may be NULL.
void checkup(const JudgeOptions *options, const Book *book, CheckupReport report, void *data);
