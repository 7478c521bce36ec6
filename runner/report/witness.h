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

// The first step that has a part in the fault, in the order that goes wrong if there is one.
WitnessCursor witness_start(const Finding *finding);

// Adds both orders with the cursor's step marked, and the source at that step, in about `height` rows.
void witness_render_at(Text *text, const Verdict *verdict, const Finding *finding, WitnessCursor cursor,
                       int height);

// Adds every step of both orders, each with its line of source.
void witness_render_whole(Text *text, const Verdict *verdict, const Finding *finding);
