// Dynamic partial-order reduction with source sets and sleep sets (Abdulla and others, 2014), fitted to weak
// memory. A read chooses among the stores that are there, and a store chooses its place in coherence order.
// So the only thing that an earlier turn can take away is a store that does not exist yet, and the only pair
// to reverse is a read and a later write that does not depend on it. Two orders that give every read the
// same store, and every location the same coherence order, count as one.
#include "sim/schedule/systematic.h"

#include "sim/base/support.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_THREADS = 64, // a set of them is one word
    MOST_EVENTS = 2048,
    LONGEST_TURN = 32, // a thread that counts while it waits must not starve the others
    NOVELTY_LEVELS = 8,
    MOST_PREEMPTIONS = 63,
    ROOT = 0,
    AWAKE = UINT32_MAX,
};

typedef uint64_t ThreadSet;

// An answer in the tree of all attempts: a thread's number, or a candidate's index.
typedef struct {
    uint32_t parent, first_child, next_sibling;
    uint32_t answer, preemptions;
    bool is_reversal;
} Answer;

// A move of the present attempt. Events are numbered from 1.
typedef struct {
    Move move;
    uint32_t thread, node; // the node whose children are the threads that may make this move
    uint32_t offered_at;   // the first event that this one could have been
    ThreadSet awake;
    uint32_t last_at_location;
    bool wrote;
    uint16_t past[MOST_THREADS]; // each thread's last event that this one depends on
} Event;

typedef struct {
    uint64_t symmetry; // until it moves
    uint32_t last_event, offered_at;
    uint32_t slept_at; // events before it went to sleep; it may read only what later ones write
} ThreadProgress;

typedef struct {
    LIST(uint32_t) nodes;
    size_t taken;
} Queue;

typedef struct {
    LIST(Answer) tree;
    Queue queues[(MOST_PREEMPTIONS + 1) * NOVELTY_LEVELS];
    Table thread_numbers, times_queued;
    uint32_t thread_count;
    bool has_too_many_threads, left_some_out;

    LIST(uint32_t) path; // to the attempt's new answer, the last first
    uint32_t node, preemptions;
    Event events[MOST_EVENTS + 1];
    uint32_t event_count, turn_length, reads_after;
    ThreadProgress threads[MOST_THREADS];
    uint64_t symmetries[MOST_THREADS];
    Table last_events, last_writes; // by location
} Search;

static Search *search;

static uint32_t number_in(const Table *table, uint64_t key)
{
    return (uintptr_t)table_get(table, key, 0);
}

static void set_number(Table *table, uint64_t key, uint32_t number)
{
    *table_slot(table, key, 0) = (void *)(uintptr_t)number;
}

static void keep_value(void *value)
{
    (void)value;
}

static void clear_table(Table *table)
{
    table_free(table, keep_value);
    *table = (Table){0};
}

// Children stay in the order of their making: each puts the earlier ones to sleep.
static uint32_t add_child(uint32_t parent, uint32_t answer, uint32_t extra_preemptions)
{
    uint32_t child = search->tree.count,
             preemptions = search->tree.items[parent].preemptions + extra_preemptions;
    *LIST_ADD(search->tree) = (Answer){.parent = parent, .answer = answer, .preemptions = preemptions};
    uint32_t *link = &search->tree.items[parent].first_child;
    while (*link)
        link = &search->tree.items[*link].next_sibling;
    *link = child;
    return child;
}

// Among equals, a departure goes first if few like it have been queued: many threads run the same lines.
static void enqueue(uint32_t child, uint64_t likeness)
{
    uint32_t preemptions = search->tree.items[child].preemptions;
    likeness = hash_mix(likeness, preemptions);
    uint32_t times = number_in(&search->times_queued, likeness) + 1, novelty = 31 - __builtin_clz(times);
    set_number(&search->times_queued, likeness, times);
    size_t level =
        (size_t)(preemptions < MOST_PREEMPTIONS ? preemptions : MOST_PREEMPTIONS) * NOVELTY_LEVELS +
        (novelty < NOVELTY_LEVELS ? novelty : NOVELTY_LEVELS - 1);
    *LIST_ADD(search->queues[level].nodes) = child;
}

void systematic_begin(void)
{
    search = sim_zeroed(sizeof *search);
    *LIST_ADD(search->tree) = (Answer){0};
    *LIST_ADD(search->queues[0].nodes) = ROOT;
}

void systematic_end(void)
{
    for (size_t i = 0; i < COUNT_OF(search->queues); i++)
        free(search->queues[i].nodes.items);
    clear_table(&search->thread_numbers);
    clear_table(&search->times_queued);
    clear_table(&search->last_events);
    clear_table(&search->last_writes);
    free(search->tree.items);
    free(search->path.items);
    free(search);
    search = NULL;
}

static Queue *first_queue(void)
{
    for (Queue *queue = search->queues; queue < search->queues + COUNT_OF(search->queues); queue++)
        if (queue->taken < queue->nodes.count)
            return queue;
    return NULL;
}

bool systematic_next_attempt(void)
{
    Queue *queue = first_queue();
    if (!queue || search->has_too_many_threads)
        return false;
    uint32_t target = queue->nodes.items[queue->taken++];
    search->preemptions = search->tree.items[target].preemptions;
    search->path.count = 0;
    for (uint32_t node = target; node != ROOT; node = search->tree.items[node].parent)
        *LIST_ADD(search->path) = node;
    search->node = ROOT;
    search->event_count = search->turn_length = 0;
    for (size_t i = 0; i < MOST_THREADS; i++)
        search->threads[i] = (ThreadProgress){.slept_at = AWAKE};
    clear_table(&search->last_events);
    clear_table(&search->last_writes);
    return true;
}

bool systematic_is_complete(void)
{
    return !first_queue() && !search->has_too_many_threads && !search->left_some_out;
}

uint32_t systematic_preemptions(void)
{
    return search->preemptions;
}

static bool find_thread(uint64_t key, uint32_t *thread)
{
    if (!number_in(&search->thread_numbers, key) && search->thread_count < MOST_THREADS)
        set_number(&search->thread_numbers, key, ++search->thread_count);
    *thread = number_in(&search->thread_numbers, key) - 1;
    return *thread < MOST_THREADS;
}

// An order in which a spin goes round in vain adds nothing to the one in which it is tried later.
static bool is_awake(const Move *move, const ThreadProgress *thread)
{
    if (move->repeats)
        return false;
    return thread->slept_at == AWAKE ||
           (move->kind != MOVE_STORE && number_in(&search->last_writes, move->location) > thread->slept_at);
}

// A store commutes with everything, so it goes first and is never delayed. Otherwise a thread keeps its turn.
static uint32_t usual_thread(ThreadSet awake, ThreadSet storing)
{
    uint32_t last = search->event_count ? search->events[search->event_count].thread : 0;
    ThreadSet chosen = storing && search->turn_length < LONGEST_TURN ? storing : awake;
    ThreadSet later = chosen & ~UINT64_C(0) << last;
    if (search->turn_length >= LONGEST_TURN)
        later &= ~(UINT64_C(1) << last);
    return __builtin_ctzll(later ? later : chosen);
}

static uint32_t follow_path(void)
{
    search->node = search->path.items[--search->path.count];
    return search->tree.items[search->node].answer;
}

static void put_earlier_children_to_sleep(uint32_t parent)
{
    const Answer *tree = search->tree.items;
    for (uint32_t child = tree[parent].first_child; child != search->node; child = tree[child].next_sibling)
        search->threads[tree[child].answer].slept_at = search->event_count;
}

static void begin_event(const Move *move, uint32_t thread, uint32_t node, ThreadSet awake)
{
    ThreadProgress *progress = &search->threads[thread];
    bool keeps_turn = search->event_count && search->events[search->event_count].thread == thread;
    search->turn_length = keeps_turn ? search->turn_length + 1 : 0;
    Event *event = &search->events[++search->event_count];
    *event = (Event){
        .move = *move, .thread = thread, .node = node, .offered_at = progress->offered_at, .awake = awake};
    memcpy(event->past, search->events[progress->last_event].past, sizeof event->past);
    search->reads_after = progress->slept_at;
    *progress = (ThreadProgress){.last_event = search->event_count, .slept_at = AWAKE};
}

static uint32_t choose_thread(const Candidates *candidates)
{
    uint32_t indexes[MOST_THREADS];
    ThreadSet awake = 0, storing = 0;
    for (uint32_t i = 0, thread; i < candidates->count; i++) {
        const Move *move = &candidates->moves[i];
        search->has_too_many_threads |= !find_thread(move->thread, &thread);
        if (search->has_too_many_threads)
            return ANSWER_ABANDON;
        ThreadProgress *progress = &search->threads[thread];
        if (!progress->offered_at)
            progress->offered_at = search->event_count + 1;
        if (!progress->last_event)
            search->symmetries[thread] = move->symmetry;
        indexes[thread] = i;
        awake |= (ThreadSet)is_awake(move, progress) << thread;
        storing |= (ThreadSet)(move->kind == MOVE_STORE) << thread;
    }
    search->left_some_out |= search->event_count == MOST_EVENTS;
    if (!awake || search->event_count == MOST_EVENTS)
        return ANSWER_ABANDON;
    uint32_t parent = search->node;
    if (!search->path.count)
        *LIST_ADD(search->path) = add_child(parent, usual_thread(awake, storing & awake), 0);
    uint32_t thread = follow_path();
    if (!(awake >> thread & 1)) { // the launch has not repeated itself
        search->left_some_out = true;
        return ANSWER_ABANDON;
    }
    put_earlier_children_to_sleep(parent);
    begin_event(&candidates->moves[indexes[thread]], thread, parent, awake);
    return indexes[thread];
}

// The thread that was to go on has nothing new to read, but another may yet write something for it.
static void queue_substitute(const Event *event)
{
    ThreadSet untried = event->awake;
    for (uint32_t child = search->tree.items[event->node].first_child; child;
         child = search->tree.items[child].next_sibling)
        untried &= ~(UINT64_C(1) << search->tree.items[child].answer);
    if (untried)
        enqueue(add_child(event->node, __builtin_ctzll(untried), 0), event->move.site);
}

// A thread that has slept has been tried with the stores that were there before.
static uint32_t choose_store(ChoiceKind kind, const Candidates *candidates)
{
    if (search->path.count) {
        uint32_t answer = follow_path();
        search->left_some_out |= answer >= candidates->count;
        return answer < candidates->count ? answer : ANSWER_ABANDON;
    }
    const Event *event = &search->events[search->event_count];
    uint32_t parent = search->node;
    for (uint32_t i = 0; i < candidates->count; i++) {
        if (kind == CHOICE_STORE_READ && search->reads_after != AWAKE &&
            candidates->made_by[i] <= search->reads_after)
            continue;
        if (search->node == parent)
            search->node = add_child(parent, i, 0);
        else
            enqueue(add_child(parent, i, 1), hash_mix(event->move.site, i + 1 == candidates->count));
    }
    if (search->node != parent)
        return search->tree.items[search->node].answer;
    if (!search->tree.items[parent].is_reversal)
        queue_substitute(event);
    return ANSWER_ABANDON;
}

uint32_t policy_systematic(ChoiceKind kind, const Candidates *candidates)
{
    switch (kind) {
    case CHOICE_LAUNCH_MODE:
        return MODE_THREADS;
    case CHOICE_THREAD:
        return choose_thread(candidates);
    case CHOICE_STORE_READ:
    case CHOICE_STORE_BEFORE:
        return choose_store(kind, candidates);
    default:
        return candidates->usual;
    }
}

static bool had_moved(uint32_t thread, uint32_t before)
{
    for (uint32_t number = 1; number < before; number++)
        if (search->events[number].thread == thread)
            return true;
    return false;
}

// Of two threads that are alike and have not moved yet, trying one stands for both.
static bool stands_for(uint32_t tried, uint32_t thread, uint32_t at)
{
    return tried == thread ||
           (search->symmetries[thread] && search->symmetries[tried] == search->symmetries[thread] &&
            !had_moved(tried, at) && !had_moved(thread, at));
}

static void try_instead(uint32_t at, uint32_t thread, uint64_t likeness)
{
    const Event *event = &search->events[at];
    if (!(event->awake >> thread & 1))
        return;
    for (uint32_t child = search->tree.items[event->node].first_child; child;
         child = search->tree.items[child].next_sibling)
        if (stands_for(search->tree.items[child].answer, thread, at))
            return;
    uint32_t child = add_child(event->node, thread, 1);
    search->tree.items[child].is_reversal = true;
    enqueue(child, likeness);
}

// Lets the last event come before event `at`, by starting there with the first event that it depends on.
static void reverse(uint32_t at)
{
    const Event *read = &search->events[at], *write = &search->events[search->event_count];
    uint32_t first = at + 1;
    while (first < search->event_count && write->past[search->events[first].thread] < first)
        first++;
    uint64_t likeness =
        hash_mix(hash_mix(read->move.site, write->move.site), read->move.block == write->move.block);
    if (search->events[first].offered_at <= at) {
        try_instead(at, search->events[first].thread, likeness);
        return;
    }
    // It was waiting at a barrier then, and we do not know for whom.
    for (uint32_t thread = 0; thread < search->thread_count; thread++)
        try_instead(at, thread, likeness);
}

static void depend_on(Event *event, uint32_t number)
{
    for (uint32_t thread = 0; thread < search->thread_count; thread++)
        if (search->events[number].past[thread] > event->past[thread])
            event->past[thread] = search->events[number].past[thread];
}

static bool can_be_reversed(uint32_t at, const Event *later)
{
    const Event *earlier = &search->events[at];
    return later->past[earlier->thread] < at && !(earlier->move.block == later->move.block &&
                                                  earlier->move.barrier_phase != later->move.barrier_phase);
}

void systematic_note_move(uint32_t source, bool wrote)
{
    uint32_t number = search->event_count;
    Event *event = &search->events[number];
    uint64_t location = event->move.location;
    if (event->move.kind == MOVE_ORDERED)
        source = number_in(&search->last_writes, location), wrote = true;
    event->wrote = wrote;
    event->last_at_location = number_in(&search->last_events, location);
    // Only one update can follow a store, so an update might have taken the place of the one that it read.
    // What the attempt repeats has been looked at before.
    bool is_new = !search->path.count;
    if (is_new && source && event->move.kind >= MOVE_UPDATE &&
        search->events[source].move.kind >= MOVE_UPDATE && can_be_reversed(source, event))
        reverse(source);
    depend_on(event, source);
    for (uint32_t at = is_new && wrote ? event->last_at_location : 0; at;
         at = search->events[at].last_at_location)
        if (search->events[at].move.kind != MOVE_STORE && can_be_reversed(at, event))
            reverse(at);
    event->past[event->thread] = number;
    set_number(&search->last_events, location, number);
    if (wrote)
        set_number(&search->last_writes, location, number);
}
