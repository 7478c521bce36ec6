// Holds the checker to the naive one on seeded random traces. A trace is race-free up to its last access, so
// both must be silent all the way, and agree on that one.
#include "naive_checker.h"
#include "sim/check/observer.h"
#include "sim/check/pages.h"
#include "sim/check/races.h"
#include "sim/report/findings.h"

#include <string.h>

enum {
    STREAMS = 2,
    MOST_BLOCKS = 4,
    BLOCK_THREADS = 35, // a whole warp and a short one
    WARPS = 2,
    DATA_START = SIGNAL_WORDS * 4 + 4,
    DATA_BYTES = 24,
    MBARRIER_OFFSET = 64,
    MEMORY_BYTES = 1024, // a page of the shadow, so that a range can cover one
    MOST_ASYNC = 4,
    EVENTS = 400,
};

typedef struct {
    Allocation *allocation;
    NaiveMemory naive;
} TestMemory;

typedef struct TestBlock {
    CheckedBlock checked;
    struct TestBlock *peer; // the other block of its cluster, or itself
    TestMemory shared;
    int first_thread;
    LaneMask live[WARPS];
    AsyncId async_ids[MOST_ASYNC];
    int async_threads[MOST_ASYNC], async_count;
} TestBlock;

typedef struct {
    Agent *agent;
    int thread;
    CheckedLaunch *launch;
    TestBlock blocks[MOST_BLOCKS];
    int block_count;
} TestAgent;

typedef struct {
    GRand *random;
    Naive naive;
    TestMemory global;
    TestAgent agents[STREAMS + 1]; // the last is a host thread
    int blocks_made;
    int patience; // racing accesses to pass over before one is made
    bool raced;
} Trace;

static Trace trace;

// How often the traces came to the rarer rules.
static struct {
    unsigned volatile_races, shared_races, mbarrier_waits, observed_writes, remembered_proofs, seeds,
        cluster_barriers, async_waits;
} reached;

static int draw(int bound)
{
    return g_rand_int_range(trace.random, 0, bound);
}

static SiteId site_with(unsigned flow)
{
    static const SourceLine where = {"trace.cu", "kernel", 1, 1, NULL};
    static Instruction code[2][3];
    Instruction *in = &code[flow != 0][draw(G_N_ELEMENTS(code[0]))];
    in->where = &where;
    in->flow = flow;
    return site_on_device(NO_SITE, in);
}

static SiteId draw_site(void)
{
    return site_with(0);
}

// A load that seeds a compare-and-swap, on a line of its own so that its finding is no repeat.
static SiteId new_seed_site(void)
{
    static struct {
        SourceLine where;
        Instruction load;
    } seeds[2000];
    g_assert_cmpuint(reached.seeds, <, G_N_ELEMENTS(seeds));
    seeds[reached.seeds].where = (SourceLine){"trace.cu", "kernel", 2 + reached.seeds, 1, NULL};
    seeds[reached.seeds].load.where = &seeds[reached.seeds].where;
    SiteId site = site_on_device(NO_SITE, &seeds[reached.seeds++].load);
    check_note_load_use(site, LOAD_GUESS);
    return site;
}

// Mostly a few lanes, so that the same threads meet again.
static LaneMask draw_lanes(LaneMask live, int whole_one_in)
{
    return live & (draw(whole_one_in) ? (LaneMask)draw(16) : UINT32_MAX);
}

static NaiveClock *clock_of(int thread)
{
    return &trace.naive.threads[thread].clock;
}

static int thread_of(const TestBlock *block, int warp, unsigned lane)
{
    return block->first_thread + warp * WARP_SIZE + (int)lane;
}

// Races with a single earlier access are the ones that a lost record would hide, so those are preferred.
static bool may_make(const NaiveOutcome *outcome)
{
    return !outcome->uncertain && (!outcome->races || (trace.patience -= outcome->races == 1 ? 8 : 1) < 0);
}

static void expect_agreement(uint64_t seen_before, const TestMemory *memory, const NaiveOutcome *outcome)
{
    g_assert_cmpint(races_seen() != seen_before, ==, outcome->races != 0);
    trace.raced = outcome->races != 0;
    reached.observed_writes += outcome->observed && !trace.raced;
    reached.shared_races += trace.raced && memory != &trace.global;
    reached.volatile_races += trace.raced && outcome->racing.is_volatile;
}

static TestMemory *draw_memory(TestBlock *block)
{
    return draw(4) ? &trace.global : draw(3) ? &block->shared : &block->peer->shared;
}

// Against an atomic, a seed is no error; against any other write of its launch, it is.
static void check_as_seed(CheckedWarp *warp, Access *access, LaneMask lanes, const uint64_t offsets[],
                          const NaiveAccess *racing)
{
    size_t findings = findings_count();
    access->site = new_seed_site();
    check_plain(warp, access, lanes, offsets);
    g_assert_cmpuint(findings_count() - findings, ==, racing->scope == SCOPE_NONE || racing->is_volatile);
}

// With a `word`, one lane accesses that signal word; otherwise some lanes access the data.
static void plain_access(TestBlock *block, int warp, LaneMask lanes, TestMemory *memory, int word)
{
    Access access = {memory->allocation, draw_site(), word >= 0 || draw(3) ? 4 : 1U << draw(4),
                     .writes = !draw(4)};
    uint64_t offsets[WARP_SIZE] = {0};
    bool is_uniform = draw(2);
    unsigned offset = 0, recorded = memory->naive.accesses->len;
    NaiveOutcome outcome = {0};
    EACH_LANE (lane, lanes) {
        if (!offset || !is_uniform)
            offset = word >= 0 ? word * 4U : DATA_START + draw(DATA_BYTES) / access.size * access.size;
        offsets[lane] = offset;
        NaiveAccess naive = {thread_of(block, warp, lane), 0, offset, access.size, .writes = access.writes};
        naive_judge(&trace.naive, &memory->naive, &naive, clock_of(naive.thread), &outcome);
        naive_record(&trace.naive, &memory->naive, naive);
    }
    if (!lanes || !may_make(&outcome)) {
        g_array_set_size(memory->naive.accesses, recorded);
        return;
    }
    uint64_t before = races_seen();
    bool races_in_block =
        outcome.races == 1 && (unsigned)(outcome.racing.thread - block->first_thread) < BLOCK_THREADS;
    if (races_in_block && !access.writes && access.size <= 4 && reached.seeds < 1000)
        check_as_seed(&block->checked.warps[warp], &access, lanes, offsets, &outcome.racing);
    else
        check_plain(&block->checked.warps[warp], &access, lanes, offsets);
    expect_agreement(before, memory, &outcome);
}

typedef struct {
    TestMemory *memory;
    NaiveAccess access;
    bool reads, acquires, releases;
    int word; // a signal word, or -1 for data
    NaiveOutcome outcome;
} Strong;

static Order order_of(const Strong *strong)
{
    if (strong->access.is_volatile)
        return ORDER_VOLATILE;
    return strong->acquires ? (strong->releases ? ORDER_ACQ_REL : ORDER_ACQUIRE)
                            : (strong->releases ? ORDER_RELEASE : ORDER_RELAXED);
}

static Strong draw_strong(TestMemory *memory, int thread, Scope scope, bool can_release, bool may_touch_data)
{
    int kind = draw(4), word = may_touch_data && !draw(4) ? -1 : draw(SIGNAL_WORDS);
    unsigned size = word < 0 && !draw(4) ? 8 : 4;
    unsigned offset = word < 0 ? DATA_START + draw(DATA_BYTES) / size * size : word * 4U;
    bool is_volatile = kind < 2 && !draw(6), orders = word >= 0 && !is_volatile;
    Strong strong = {
        memory,
        {thread, 0, offset, size, kind != 0, is_volatile ? SCOPE_SYS : scope, .is_volatile = is_volatile},
        .reads = kind != 1,
        .word = word};
    strong.acquires = orders && strong.reads && draw(2);
    strong.releases = orders && strong.access.writes && can_release && draw(2);
    return strong;
}

// Makes the access in the naive checker, unless it is passed over.
static bool make_naively(Strong *strong)
{
    Naive *naive = &trace.naive;
    NaiveMemory *memory = &strong->memory->naive;
    int thread = strong->access.thread, word = strong->word;
    Scope scope = strong->access.scope;
    NaiveClock clock = *clock_of(thread);
    if (strong->acquires)
        naive_acquire(naive, thread, memory->sequences[word], NULL, scope, &clock);
    if (strong->acquires && naive->threads[thread].block != ON_HOST)
        naive_acquire(naive, thread, naive->threads[thread].observed, memory->sequences[word], scope, &clock);
    naive_judge(naive, memory, &strong->access, &clock, &strong->outcome);
    if (!may_make(&strong->outcome))
        return false;
    *clock_of(thread) = clock;
    naive_record(naive, memory, strong->access);
    if (word >= 0 && strong->reads)
        append_narrowed(naive->threads[thread].observed, memory->sequences[word], memory->sequences[word],
                        scope);
    if (word >= 0 && strong->access.writes)
        naive_strong_write(naive, memory, thread, word, strong->reads, strong->releases, scope);
    return true;
}

static Scope draw_scope(void)
{
    return (Scope[]){
        SCOPE_CTA, SCOPE_CLUSTER, SCOPE_GPU, SCOPE_GPU, SCOPE_GPU, SCOPE_SYS, SCOPE_SYS}[draw(7)];
}

static void make_strong(TestBlock *block, int warp, unsigned lane, Strong strong)
{
    if (trace.raced || !make_naively(&strong))
        return;
    Access access = {strong.memory->allocation, site_with(strong.access.observes ? FLOW_BRANCH : 0),
                     strong.access.size, .writes = strong.access.writes};
    uint64_t before = races_seen();
    check_strong(&block->checked.warps[warp], &access, 1U << lane, strong.access.offset, strong.reads,
                 order_of(&strong), strong.access.scope);
    expect_agreement(before, strong.memory, &strong.outcome);
}

// Data words stay out of release sequences, which the naive checker keeps for the signal words alone.
static void strong_access(TestBlock *block, int warp, unsigned lane)
{
    int thread = thread_of(block, warp, lane);
    Strong strong = draw_strong(draw_memory(block), thread, draw_scope(), block->checked.launch->has_release,
                                !trace.naive.threads[thread].fences->len);
    strong.access.observes = strong.word >= 0 && strong.reads && draw(2);
    make_strong(block, warp, lane, strong);
}

// A wait acquires the arrivals of the phases that are over, and no later one.
static void use_mbarrier(TestBlock *block, int warp, unsigned lane)
{
    TestMemory *shared = draw(3) ? &block->shared : &block->peer->shared;
    NaiveMemory *memory = &shared->naive;
    MbarrierEvent event = {
        .source = {.checked = &block->checked.warps[warp], .site = draw_site(), .lanes = 1U << lane},
        .allocation = shared->allocation,
        .offset = MBARRIER_OFFSET,
        .arrives = draw(2),
    };
    event.completes_phase = event.arrives && !draw(3);
    event.test_succeeds = !event.arrives && draw(3);
    if (event.arrives)
        naive_publish(&trace.naive, thread_of(block, warp, lane), &memory->arrived);
    if (event.completes_phase)
        memory->completed = memory->arrived;
    if (event.test_succeeds)
        naive_join(clock_of(thread_of(block, warp, lane)), &memory->completed);
    reached.mbarrier_waits += event.test_succeeds;
    uint64_t before = races_seen();
    RACE_CHECKER.mbarrier(&event);
    g_assert_cmpuint(races_seen(), ==, before);
}

static void naive_meet(const TestBlock *block, const LaneMask arriving[WARPS], const LaneMask waiting[WARPS])
{
    NaiveClock met = {0};
    for (int warp = 0; warp < WARPS; warp++)
        EACH_LANE (lane, arriving[warp])
            naive_publish(&trace.naive, thread_of(block, warp, lane), &met);
    for (int warp = 0; warp < WARPS; warp++)
        EACH_LANE (lane, waiting[warp])
            naive_join(clock_of(thread_of(block, warp, lane)), &met);
}

static void meet(TestBlock *block, int warp)
{
    LaneMask own[WARPS] = {0};
    CheckedWarp *warps = block->checked.warps;
    int kind = draw(5);
    if (kind < 2) {
        check_block_barrier(&block->checked, block->live, NO_SITE);
        naive_meet(block, block->live, block->live);
    } else if (kind < 4) {
        own[warp] = draw_lanes(block->live[warp], 3);
        check_warp_barrier(&warps[warp], own[warp], NO_SITE);
        naive_meet(block, own, own);
    } else {
        Clock *barrier = NULL;
        own[warp] = block->live[warp];
        for (int each = 0; each < WARPS; each++)
            if (block->live[each])
                check_arrive(&warps[each], block->live[each], &barrier);
        check_depart(&warps[warp], own[warp], barrier, NO_SITE);
        clock_drop(barrier);
        naive_meet(block, block->live, own);
    }
}

// As at a grid-wide barrier: many threads release one word, and then a whole block reads it plainly.
static void gather(TestAgent *stream, TestBlock *block)
{
    int word = draw(SIGNAL_WORDS);
    for (int arrival = 0; arrival <= 40; arrival++) {
        TestBlock *from = arrival < 40 ? &stream->blocks[draw(stream->block_count)] : block;
        unsigned lane = draw(WARP_SIZE);
        NaiveAccess update = {thread_of(from, 0, lane), 0, word * 4U, 4, arrival < 40, .scope = SCOPE_GPU};
        if (from->live[0] >> lane & 1)
            make_strong(from, 0, lane,
                        (Strong){&trace.global, update, true, arrival == 40, arrival < 40, .word = word});
    }
    check_block_barrier(&block->checked, block->live, NO_SITE);
    naive_meet(block, block->live, block->live);
    for (int read = 0; read < 3 && !trace.raced; read++) {
        plain_access(block, 0, block->live[0] & 1U << draw(WARP_SIZE), &trace.global, word);
        const Records *updates = cell_at(shadow_of(trace.global.allocation), word)->strong;
        reached.remembered_proofs += updates && updates->proof;
    }
}

static void meet_in_cluster(TestBlock *block)
{
    TestBlock *const blocks[] = {block, block->peer};
    Clock *arrivals = NULL;
    NaiveClock met = {0};
    for (int half = 0; half < 2; half++)
        for (int w = 0; w < 2 * WARPS; w++) {
            TestBlock *member = blocks[w / WARPS];
            EventSource source = {.checked = &member->checked.warps[w % WARPS],
                                  .lanes = member->live[w % WARPS]};
            if (half == 0 && source.lanes)
                RACE_CHECKER.cluster_arrive(&source, &arrivals, false);
            else if (source.lanes)
                RACE_CHECKER.cluster_wait(&source, arrivals);
            EACH_LANE (lane, source.lanes)
                if (half == 0)
                    naive_publish(&trace.naive, thread_of(member, w % WARPS, lane), &met);
                else
                    naive_join(clock_of(thread_of(member, w % WARPS, lane)), &met);
        }
    clock_drop(arrivals);
    reached.cluster_barriers++;
}

// To the naive checker an asynchronous read is a new thread, which begins with what its issuer knows.
static void start_async_read(TestBlock *block, int warp, unsigned lane)
{
    TestMemory *memory = draw_memory(block);
    int issuer = thread_of(block, warp, lane);
    uint64_t offsets[WARP_SIZE] = {0};
    offsets[lane] = DATA_START + draw(DATA_BYTES) / 4 * 4;
    if (block->async_count == MOST_ASYNC || trace.naive.thread_count == MOST_THREADS)
        return;
    NaiveAccess read = {naive_thread(&trace.naive, trace.naive.threads[issuer].block, 0), 0, offsets[lane], 4,
                        .writes = false};
    NaiveOutcome outcome = {0};
    naive_judge(&trace.naive, &memory->naive, &read, clock_of(issuer), &outcome);
    RACE_CHECKER.restricted_fence(&(EventSource){.checked = &block->checked.warps[warp], .lanes = 1U << lane},
                                  FENCE_PROXY_ASYNC, SPACE_GENERIC);
    if (!may_make(&outcome))
        return;
    naive_record(&trace.naive, &memory->naive, read);
    Access access = {memory->allocation, draw_site(), 4,
                     .async = check_async_begin(&block->checked.warps[warp])};
    block->async_threads[block->async_count] = read.thread;
    block->async_ids[block->async_count++] = access.async;
    uint64_t before = races_seen();
    check_plain(&block->checked.warps[warp], &access, 1U << lane, offsets);
    expect_agreement(before, memory, &outcome);
}

static void wait_for_async(TestBlock *block, int warp, LaneMask lanes)
{
    if (!block->async_count)
        return;
    int which = draw(block->async_count);
    check_async_wait(&block->checked.warps[warp], lanes, block->async_ids[which]);
    EACH_LANE (lane, lanes)
        naive_join(clock_of(thread_of(block, warp, lane)), clock_of(block->async_threads[which]));
    reached.async_waits++;
}

static void kernel_event(TestAgent *stream)
{
    TestBlock *block = &stream->blocks[draw(stream->block_count)];
    int warp = draw(WARPS), event = draw(48);
    LaneMask lanes = draw_lanes(block->live[warp], 100);
    if (!lanes)
        return;
    unsigned lane = __builtin_ctz(lanes);
    if (event < 17) {
        plain_access(block, warp, draw_lanes(block->live[warp], 30), draw_memory(block), -1);
    } else if (event < 19) {
        plain_access(block, warp, 1U << lane, draw_memory(block), draw(SIGNAL_WORDS));
    } else if (event < 30) {
        strong_access(block, warp, lane);
    } else if (event < 34 && stream->launch->has_release) {
        Scope scope = draw_scope();
        check_fence(&block->checked.warps[warp], 1U << lane, ORDER_ACQ_REL, scope, false, draw_site());
        naive_fence(&trace.naive, thread_of(block, warp, lane), scope);
    } else if (event >= 44 && stream->launch->has_release) {
        if (event == 44)
            start_async_read(block, warp, lane);
        else if (event < 47)
            wait_for_async(block, warp, lanes);
        else if (block->peer != block)
            meet_in_cluster(block);
    } else if (event >= 40 && stream->launch->has_release) {
        if (stream->launch->has_barrier && !draw(30))
            gather(stream, block);
        else
            use_mbarrier(block, warp, lane);
    } else if (event < 39 && stream->launch->has_barrier) {
        meet(block, warp);
    } else if (event == 39 && !draw(3)) {
        block->live[warp] &= ~(1U << lane);
    }
}

static void begin_launch(TestAgent *stream)
{
    // The blocks of a cluster have different addresses.
    static const PtxVariable tiles[] = {
        {.name = "tile", .space = SPACE_SHARED, .size = MEMORY_BYTES},
        {.name = "tile", .space = SPACE_SHARED, .size = MEMORY_BYTES, .address = MEMORY_BYTES}};
    static const PtxFunction kernel;
    stream->block_count = 1 + draw(MOST_BLOCKS);
    if (trace.naive.thread_count + stream->block_count * BLOCK_THREADS > MOST_THREADS)
        return;
    int cluster_size = stream->block_count % 2 == 0 && draw(2) ? 2 : 1;
    clock_drop(agent_release(stream->agent)); // as every task of a stream ends
    stream->launch = check_launch_begin((CheckedLaunch){.agent = stream->agent,
                                                        .grid = {stream->block_count, 1, 1},
                                                        .block = {BLOCK_THREADS, 1, 1},
                                                        .cluster = {cluster_size, 1, 1},
                                                        .kernel = &kernel,
                                                        .has_cas = true,
                                                        .has_release = draw(3),
                                                        .has_barrier = draw(4)});
    NaiveClock start = {0};
    naive_publish(&trace.naive, stream->thread, &start);
    for (int b = 0; b < stream->block_count; b++, trace.blocks_made++) {
        TestBlock *block = &stream->blocks[b];
        check_block_begin(&block->checked, stream->launch, b);
        block->shared.allocation = memory_new_shared(&tiles[b % cluster_size], MEMORY_BYTES);
        block->peer = &stream->blocks[b ^ (cluster_size - 1)];
        naive_memory_begin(&block->shared.naive);
        block->async_count = 0;
        block->first_thread = trace.naive.thread_count;
        for (int warp = 0; warp < WARPS; warp++)
            block->live[warp] = block->checked.warps[warp].present;
        for (int t = 0; t < BLOCK_THREADS; t++)
            naive_join(
                clock_of(naive_thread(&trace.naive, trace.blocks_made, trace.blocks_made - b % cluster_size)),
                &start);
    }
}

static void end_launch(TestAgent *stream)
{
    for (int b = 0; b < stream->block_count; b++) {
        check_block_end(&stream->blocks[b].checked);
        naive_memory_end(&stream->blocks[b].shared.naive);
        memory_free(stream->blocks[b].shared.allocation, NO_SITE);
        free(stream->blocks[b].shared.allocation);
        for (int i = 0; i < stream->blocks[b].async_count; i++)
            naive_join(clock_of(stream->thread), clock_of(stream->blocks[b].async_threads[i]));
        for (int t = 0; t < BLOCK_THREADS; t++)
            naive_join(clock_of(stream->thread), clock_of(stream->blocks[b].first_thread + t));
    }
    check_launch_end(stream->launch);
    stream->launch = NULL;
    clock_drop(agent_release(stream->agent));
}

static void range_access(const TestAgent *who)
{
    bool is_whole = !draw(4);
    unsigned offset = is_whole ? 0 : DATA_START + draw(DATA_BYTES);
    NaiveAccess access = {who->thread, 0, offset, is_whole ? MEMORY_BYTES : 1 + draw(9), .writes = !draw(3)};
    NaiveMemory *memory = &trace.global.naive;
    NaiveOutcome outcome = {0};
    naive_judge(&trace.naive, memory, &access, clock_of(who->thread), &outcome);
    if (!may_make(&outcome))
        return;
    naive_record(&trace.naive, memory, access);
    uint64_t before = races_seen();
    agent_access(who->agent, trace.global.allocation, offset, access.size, access.writes, draw_site());
    expect_agreement(before, &trace.global, &outcome);
}

static void host_atomic(const TestAgent *host)
{
    Strong strong = draw_strong(&trace.global, host->thread, SCOPE_SYS, true, false);
    if (!make_naively(&strong))
        return;
    AtomicKind kind = !strong.access.writes ? ATOMIC_LOAD : strong.reads ? ATOMIC_UPDATE : ATOMIC_STORE;
    Allocation *allocation = trace.global.allocation;
    uint64_t before = races_seen();
    agent_atomic(host->agent, allocation, allocation->address + strong.access.offset, 4, kind,
                 order_of(&strong), draw_site());
    expect_agreement(before, &trace.global, &strong.outcome);
}

static void hand_over(const TestAgent *from, const TestAgent *to)
{
    if (from->launch || from == to)
        return;
    Clock *clock = agent_release(from->agent);
    agent_acquire(to->agent, clock);
    clock_drop(clock);
    naive_publish(&trace.naive, from->thread, clock_of(to->thread));
}

static void next_event(void)
{
    int which = draw(6) ? draw(3) == 0 : STREAMS, event = draw(8);
    TestAgent *who = &trace.agents[which];
    if (who->launch && draw(60))
        kernel_event(who);
    else if (who->launch)
        end_launch(who);
    else if (event < 4)
        hand_over(&trace.agents[draw(STREAMS + 1)], who);
    else if (event == 4)
        range_access(who);
    else if (which == STREAMS)
        host_atomic(who);
    else if (event == 5)
        begin_launch(who);
}

static bool run_trace(guint32 seed)
{
    trace.random = g_rand_new_with_seed(seed);
    trace.global.allocation = memory_allocate(MEMORY_DEVICE, MEMORY_BYTES, NO_SITE);
    trace.patience = draw(400);
    trace.raced = false;
    naive_memory_begin(&trace.global.naive);
    for (TestAgent *who = trace.agents; who <= trace.agents + STREAMS; who++) {
        who->agent = who->agent ? who->agent : agent_new(NULL);
        who->thread = naive_thread(&trace.naive, ON_HOST, ON_HOST);
    }

    for (int event = 0; event < EVENTS && !trace.raced; event++)
        next_event();

    // The agents live on into the next trace, as after a device-wide wait.
    for (TestAgent *who = trace.agents; who <= trace.agents + STREAMS; who++)
        if (who->launch)
            end_launch(who);
    for (int pair = 0; pair < (STREAMS + 1) * (STREAMS + 1); pair++)
        hand_over(&trace.agents[pair / (STREAMS + 1)], &trace.agents[pair % (STREAMS + 1)]);
    naive_end(&trace.naive);
    naive_memory_end(&trace.global.naive);
    memory_free(trace.global.allocation, NO_SITE);
    g_rand_free(trace.random);
    return trace.raced;
}

static void agrees_with_the_naive_checker(void)
{
    guint32 traces = g_test_thorough() ? 100000 : 1500, racy = 0;
    for (guint32 seed = 1; seed <= traces; seed++)
        racy += run_trace(seed);
    g_test_message("%u of %u traces ended in a race", racy, traces);
    g_assert_cmpuint(racy, >, traces / 4);
    g_assert_cmpuint(racy, <, traces);
    const unsigned counts[] = {reached.volatile_races,   reached.shared_races,      reached.mbarrier_waits,
                               reached.observed_writes,  reached.remembered_proofs, reached.seeds,
                               reached.cluster_barriers, reached.async_waits};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_test_message("rule %zu was reached %u times", i, counts[i]);
        g_assert_cmpuint(counts[i], >, 20);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/checker/agrees-with-the-naive-checker", agrees_with_the_naive_checker);
    return g_test_run();
}
