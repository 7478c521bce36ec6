// A finding's witness: an order of steps that goes wrong, beside one that goes right.
#pragma once

#include "judge/verdict/verdict.h"
#include "report/text.h"

typedef enum { ORDER_WRONG, ORDER_RIGHT } WitnessOrder;

typedef struct {
    WitnessOrder order;
    int step;
} WitnessCursor;

// 0 if the finding has no such order.
int witness_step_count(const Finding *finding, WitnessOrder order);

// What the first harmful order among the verdict's witnesses does, such as "hangs"; or NULL.
const char *witness_harm(const Verdict *verdict);

// The line of this step of the order that goes wrong; 0 if it is not in `file`.
int witness_line(const Finding *finding, int step, const char *file);

// Whether a step of the order that goes wrong reads memory that has no value yet.
bool witness_reads_undefined(const Finding *finding);

// The first step that has a part in the fault, in the order that goes wrong if there is one.
WitnessCursor witness_start(const Finding *finding);

// Adds both orders with the cursor's step marked, and the source at that step, in about `height` rows.
void witness_render_at(Text *text, const Verdict *verdict, const Finding *finding, WitnessCursor cursor,
                       int height);

// Adds every step of both orders, each with its line of source.
void witness_render_whole(Text *text, const Verdict *verdict, const Finding *finding);
