// Clocks are big-endian Patricia trees. Operations return one of their inputs, or a part of it, wherever they
// can, and skip the parts that two trees share.
#include "sim/check/clock.h"

#include "sim/base/support.h"

#include <stdlib.h>

struct Clock {
    uint64_t key; // of a branch: the bits above `bit` that all its keys have
    uint64_t bit; // the one on which the children differ; 0 in a leaf
    Clock *child[2];
    uint32_t time;
    uint32_t users;
};

// A node with this `bit` puts the tree child[0] as layer `key` above the clock child[1].
#define LAYER_NODE UINT64_MAX

static unsigned top_layer(const Clock *clock)
{
    return clock && clock->bit == LAYER_NODE ? clock->key : LAYER_ORDERED;
}

Clock *clock_below(Clock *clock, unsigned layer)
{
    while (top_layer(clock) >= layer)
        clock = clock->child[1];
    return clock;
}

Clock *clock_layer(const Clock *clock, unsigned layer)
{
    Clock *top = clock_below((Clock *)clock, layer + 1);
    return layer == LAYER_ORDERED ? top : top_layer(top) == layer ? top->child[0] : NULL;
}

Clock *clock_keep(Clock *clock)
{
    if (clock)
        clock->users++;
    return clock;
}

// Every release copies a path of the tree and drops another, so nodes are used again. Linked by child[0].
static Clock *spare_nodes;

static void node_free(Clock *node)
{
    for (size_t i = 0; i < COUNT_OF(node->child); i++)
        if (node->child[i] && !--node->child[i]->users)
            node_free(node->child[i]);
    node->child[0] = spare_nodes;
    spare_nodes = node;
}

void clock_drop(Clock *clock)
{
    if (clock && !--clock->users)
        node_free(clock);
}

ALWAYS_INLINE Clock *node_new(Clock value)
{
    Clock *node = spare_nodes ? spare_nodes : sim_zeroed(sizeof *node);
    spare_nodes = node->child[0];
    *node = value;
    node->users = 1;
    return node;
}

static uint64_t above(uint64_t key, uint64_t bit)
{
    return key & ~(bit | (bit - 1));
}

static bool can_hold(const Clock *branch, uint64_t key)
{
    return above(key, branch->bit) == branch->key;
}

uint32_t clock_get(const Clock *clock, uint64_t key)
{
    clock = clock_layer(clock, LAYER_ORDERED);
    while (clock && clock->bit)
        clock = clock->child[(key & clock->bit) != 0];
    return clock && clock->key == key ? clock->time : 0;
}

bool clock_includes(const Clock *clock, const Clock *part)
{
    clock = clock_layer(clock, LAYER_ORDERED);
    part = clock_layer(part, LAYER_ORDERED);
    if (clock == part || !part)
        return true;
    if (!part->bit)
        return clock_get(clock, part->key) >= part->time;
    if (!clock || clock->bit < part->bit || !can_hold(clock, part->key))
        return false;
    if (clock->bit > part->bit)
        return clock_includes(clock->child[(part->key & clock->bit) != 0], part);
    return clock_includes(clock->child[0], part->child[0]) && clock_includes(clock->child[1], part->child[1]);
}

// Takes the children.
static Clock *branch_like(Clock *a, Clock *b, Clock *low, Clock *high)
{
    Clock *same = b && b->child[0] == low && b->child[1] == high ? b
                  : a->child[0] == low && a->child[1] == high    ? a
                                                                 : NULL;
    if (!same)
        return node_new((Clock){.key = a->key, .bit = a->bit, .child = {low, high}});
    low->users--;
    high->users--;
    return clock_keep(same);
}

static Clock *side_by_side(Clock *a, Clock *b)
{
    uint64_t bit = UINT64_C(1) << (63 - __builtin_clzll(a->key ^ b->key));
    Clock *low = a->key & bit ? b : a, *high = a->key & bit ? a : b;
    return node_new(
        (Clock){.key = above(a->key, bit), .bit = bit, .child = {clock_keep(low), clock_keep(high)}});
}

// Ties go to `b`, so that clocks which learn from one source come to share its nodes.
static Clock *joined(Clock *a, Clock *b)
{
    if (a == b || !a || !b)
        return clock_keep(b ? b : a);
    if (a->bit == b->bit && a->key == b->key) {
        if (!a->bit)
            return clock_keep(a->time > b->time ? a : b);
        return branch_like(a, b, joined(a->child[0], b->child[0]), joined(a->child[1], b->child[1]));
    }
    Clock *wide = a->bit > b->bit ? a : b, *narrow = wide == a ? b : a;
    if (wide->bit == narrow->bit || !can_hold(wide, narrow->key))
        return side_by_side(a, b);
    bool high = narrow->key & wide->bit;
    Clock *part = wide == a ? joined(a->child[high], b) : joined(a, b->child[high]);
    Clock *rest = clock_keep(wide->child[!high]);
    return branch_like(wide, NULL, high ? rest : part, high ? part : rest);
}

void clock_assign(Clock **clock, Clock *other)
{
    clock_keep(other);
    clock_drop(*clock);
    *clock = other;
}

static bool has_parts(const Clock *clock, unsigned layer, const Clock *tree, const Clock *below)
{
    return top_layer(clock) == layer && clock->child[0] == tree && clock->child[1] == below;
}

static void join_layers(Clock **clock, Clock *other)
{
    unsigned layer = top_layer(*clock) > top_layer(other) ? top_layer(*clock) : top_layer(other);
    Clock *tree = clock_keep(clock_layer(*clock, layer)), *below = clock_keep(clock_below(*clock, layer));
    clock_join(&below, clock_below(other, layer));
    clock_join(&tree, clock_layer(other, layer));
    if (has_parts(other, layer, tree, below) || has_parts(*clock, layer, tree, below)) {
        clock_assign(clock, has_parts(other, layer, tree, below) ? other : *clock);
        clock_drop(tree);
        clock_drop(below);
        return;
    }
    clock_drop(*clock);
    *clock = node_new((Clock){.key = layer, .bit = LAYER_NODE, .child = {tree, below}});
}

static Clock *with_layer(Clock *clock, unsigned layer, Clock *part)
{
    unsigned top = top_layer(clock);
    if (top > layer)
        return node_new(
            (Clock){.key = top,
                    .bit = LAYER_NODE,
                    .child = {clock_keep(clock->child[0]), with_layer(clock->child[1], layer, part)}});
    if (layer == LAYER_ORDERED)
        return clock_keep(part);
    return node_new((Clock){
        .key = layer, .bit = LAYER_NODE, .child = {clock_keep(part), clock_keep(clock_below(clock, layer))}});
}

void clock_set_layer(Clock **clock, unsigned layer, Clock *part)
{
    if (clock_layer(*clock, layer) == part)
        return;
    Clock *changed = with_layer(*clock, layer, part);
    clock_drop(*clock);
    *clock = changed;
}

void clock_join_layer(Clock **clock, unsigned layer, Clock *part)
{
    if (!part)
        return;
    Clock *tree = clock_keep(clock_layer(*clock, layer));
    clock_join(&tree, part);
    clock_set_layer(clock, layer, tree);
    clock_drop(tree);
}

// A warp's lanes mostly ask for the same join one after another, so recent answers are kept.
void clock_join(Clock **clock, Clock *other)
{
    static struct {
        Clock *a, *b, *joined;
    } recent[16];
    if (!other || *clock == other)
        return;
    if (!*clock) {
        *clock = clock_keep(other);
        return;
    }
    if (top_layer(*clock) || top_layer(other)) {
        join_layers(clock, other);
        return;
    }
    size_t at = hash_mix(hash_mix(0, (uintptr_t)*clock), (uintptr_t)other) % COUNT_OF(recent);
    if (recent[at].a != *clock || recent[at].b != other) {
        clock_assign(&recent[at].a, *clock);
        clock_assign(&recent[at].b, other);
        clock_drop(recent[at].joined);
        recent[at].joined = joined(*clock, other);
    }
    clock_assign(clock, recent[at].joined);
}

void clock_raise(Clock **clock, uint64_t key, uint32_t time)
{
    if (clock_get(*clock, key) >= time)
        return;
    Clock *leaf = node_new((Clock){.key = key, .time = time}),
          *raised = joined(clock_layer(*clock, LAYER_ORDERED), leaf);
    clock_set_layer(clock, LAYER_ORDERED, raised);
    clock_drop(raised);
    clock_drop(leaf);
}
