// Holds the checker to the naive one on seeded random traces. A trace is race-free up to its last access, so
// both must be silent all the way, and agree on that one.
#include "naive_checker.h"
#include "sim/check/pages.h"
#include "sim/check/races.h"

#include <string.h>

enum {
    STREAMS = 2,
    MOST_BLOCKS = 3,
    BLOCK_THREADS = 35, // a whole warp and a short one
    WARPS = 2,
    DATA_START = SIGNAL_WORDS * 4 + 4,
    DATA_BYTES = 24,
    MEMORY_BYTES = 1024, // a page of the shadow, so that a range can cover one
    EVENTS = 400,
};

typedef struct {
    CheckedBlock checked;
    int first_thread;
    LaneMask live[WARPS];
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
    Allocation *memory;
    TestAgent agents[STREAMS + 1]; // the last is a host thread
    int blocks_made;
    int patience; // racing accesses to pass over before one is made
    bool raced;
} Trace;

static Trace trace;

static int draw(int bound)
{
    return g_rand_int_range(trace.random, 0, bound);
}

static SiteId draw_site(void)
{
    static const SourceLine where = {"trace.cu", "kernel", 1, 1, NULL};
    static Instruction code[3];
    Instruction *in = &code[draw(G_N_ELEMENTS(code))];
    in->where = &where;
    return site_on_device(NO_SITE, in);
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
static bool may_make(unsigned races)
{
    return !races || (trace.patience -= races == 1 ? 8 : 1) < 0;
}

static void expect_agreement(uint64_t seen_before, unsigned races)
{
    g_assert_cmpint(races_seen() != seen_before, ==, races != 0);
    trace.raced = races != 0;
}

static void note_plain_write(const NaiveAccess *access)
{
    for (unsigned word = 0; access->writes && word < SIGNAL_WORDS; word++)
        if (access->offset < word * 4 + 4 && word * 4 < access->offset + access->size)
            trace.naive.last_writer[word] = -1;
}

static void plain_access(TestBlock *block, int warp)
{
    Access access = {.allocation = trace.memory,
                     .site = draw_site(),
                     .size = draw(3) ? 4 : 1U << draw(4),
                     .writes = !draw(4)};
    LaneMask lanes = draw_lanes(block->live[warp], 30);
    uint64_t offsets[WARP_SIZE] = {0};
    bool is_uniform = draw(2);
    unsigned races = 0, offset = 0, recorded = trace.naive.accesses->len;
    EACH_LANE (lane, lanes) {
        if (!offset || !is_uniform)
            offset = DATA_START + draw(DATA_BYTES) / access.size * access.size;
        offsets[lane] = offset;
        NaiveAccess naive = {thread_of(block, warp, lane), 0, offset, access.size, access.writes, SCOPE_NONE};
        races += naive_races(&trace.naive, &naive, clock_of(naive.thread));
        naive_record(&trace.naive, naive);
    }
    if (!lanes || !may_make(races)) {
        g_array_set_size(trace.naive.accesses, recorded);
        return;
    }
    uint64_t before = races_seen();
    check_plain(&block->checked.warps[warp], &access, lanes, offsets);
    expect_agreement(before, races);
}

typedef struct {
    NaiveAccess access;
    bool reads, acquires, releases;
    int word; // a signal word, or -1 for data
    unsigned races;
} Strong;

static Order order_of(const Strong *strong)
{
    return strong->acquires ? (strong->releases ? ORDER_ACQ_REL : ORDER_ACQUIRE)
                            : (strong->releases ? ORDER_RELEASE : ORDER_RELAXED);
}

// Draws a strong access and, unless it is passed over, makes it in the naive checker.
static bool draw_strong(Strong *strong, int thread, Scope scope, bool can_release, bool may_touch_data)
{
    Naive *naive = &trace.naive;
    int kind = draw(4), word = may_touch_data && !draw(4) ? -1 : draw(SIGNAL_WORDS);
    unsigned size = word < 0 && !draw(4) ? 8 : 4;
    unsigned offset = word < 0 ? DATA_START + draw(DATA_BYTES) / size * size : word * 4U;
    *strong = (Strong){{thread, 0, offset, size, kind != 0, scope}, .reads = kind != 1, .word = word};
    strong->acquires = word >= 0 && strong->reads && draw(2);
    strong->releases = word >= 0 && strong->access.writes && can_release && draw(2);

    NaiveClock clock = *clock_of(thread);
    if (strong->acquires)
        naive_acquire(naive, thread, naive->sequences[word], scope, &clock);
    strong->races = naive_races(naive, &strong->access, &clock);
    if (!may_make(strong->races))
        return false;
    *clock_of(thread) = clock;
    naive_record(naive, strong->access);
    if (word >= 0 && strong->reads)
        append_narrowed(naive->threads[thread].observed, naive->sequences[word], scope);
    if (word >= 0 && strong->access.writes)
        naive_strong_write(naive, thread, word, strong->reads, strong->releases, scope);
    return true;
}

static Scope draw_scope(void)
{
    return (Scope[]){SCOPE_CTA, SCOPE_GPU, SCOPE_GPU, SCOPE_GPU, SCOPE_SYS, SCOPE_SYS}[draw(6)];
}

// Data words stay out of release sequences, which the naive checker keeps for the signal words alone.
static void strong_access(TestBlock *block, int warp, unsigned lane)
{
    int thread = thread_of(block, warp, lane);
    Strong strong;
    if (!draw_strong(&strong, thread, draw_scope(), block->checked.launch->can_release,
                     !trace.naive.threads[thread].fences->len))
        return;
    Access access = {.allocation = trace.memory,
                     .site = draw_site(),
                     .size = strong.access.size,
                     .writes = strong.access.writes};
    uint64_t before = races_seen();
    check_strong(&block->checked.warps[warp], &access, 1U << lane, strong.access.offset, strong.reads,
                 order_of(&strong), strong.access.scope);
    expect_agreement(before, strong.races);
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

static void kernel_event(TestAgent *stream)
{
    TestBlock *block = &stream->blocks[draw(stream->block_count)];
    int warp = draw(WARPS), event = draw(40);
    LaneMask lanes = draw_lanes(block->live[warp], 100);
    if (!lanes)
        return;
    unsigned lane = __builtin_ctz(lanes);
    if (event < 20) {
        plain_access(block, warp);
    } else if (event < 30) {
        strong_access(block, warp, lane);
    } else if (event < 34 && stream->launch->can_release) {
        Scope scope = draw_scope();
        check_fence(&block->checked.warps[warp], 1U << lane, ORDER_ACQ_REL, scope);
        naive_fence(&trace.naive, thread_of(block, warp, lane), scope);
    } else if (event < 39 && stream->launch->can_meet) {
        meet(block, warp);
    } else if (event == 39 && !draw(3)) {
        block->live[warp] &= ~(1U << lane);
    }
}

static void begin_launch(TestAgent *stream)
{
    stream->block_count = 1 + draw(MOST_BLOCKS);
    if (trace.naive.thread_count + stream->block_count * BLOCK_THREADS > MOST_THREADS)
        return;
    clock_drop(agent_release(stream->agent)); // as every task of a stream ends
    stream->launch = check_launch_begin((CheckedLaunch){.agent = stream->agent,
                                                        .grid = {stream->block_count, 1, 1},
                                                        .block = {BLOCK_THREADS, 1, 1},
                                                        .can_release = draw(3),
                                                        .can_meet = draw(4)});
    NaiveClock start = {0};
    naive_publish(&trace.naive, stream->thread, &start);
    for (int b = 0; b < stream->block_count; b++, trace.blocks_made++) {
        TestBlock *block = &stream->blocks[b];
        check_block_begin(&block->checked, stream->launch, b);
        block->first_thread = trace.naive.thread_count;
        for (int warp = 0; warp < WARPS; warp++)
            block->live[warp] = block->checked.warps[warp].present;
        for (int t = 0; t < BLOCK_THREADS; t++)
            naive_join(clock_of(naive_thread(&trace.naive, trace.blocks_made)), &start);
    }
}

static void end_launch(TestAgent *stream)
{
    for (int b = 0; b < stream->block_count; b++) {
        check_block_end(&stream->blocks[b].checked);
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
    NaiveAccess access = {who->thread, 0,         offset, is_whole ? MEMORY_BYTES : 1 + draw(9),
                          !draw(3),    SCOPE_NONE};
    unsigned races = naive_races(&trace.naive, &access, clock_of(who->thread));
    if (!may_make(races))
        return;
    naive_record(&trace.naive, access);
    note_plain_write(&access);
    uint64_t before = races_seen();
    agent_access(who->agent, trace.memory, offset, access.size, access.writes, draw_site());
    expect_agreement(before, races);
}

static void host_atomic(const TestAgent *host)
{
    Strong strong;
    if (!draw_strong(&strong, host->thread, SCOPE_SYS, true, false))
        return;
    AtomicKind kind = !strong.access.writes ? ATOMIC_LOAD : strong.reads ? ATOMIC_UPDATE : ATOMIC_STORE;
    uint64_t before = races_seen();
    agent_atomic(host->agent, trace.memory, trace.memory->address + strong.access.offset, 4, kind,
                 order_of(&strong), draw_site());
    expect_agreement(before, strong.races);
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
    trace.memory = memory_allocate(MEMORY_DEVICE, MEMORY_BYTES, NO_SITE);
    trace.patience = draw(400);
    trace.raced = false;
    naive_begin(&trace.naive);
    for (TestAgent *who = trace.agents; who <= trace.agents + STREAMS; who++) {
        who->agent = who->agent ? who->agent : agent_new(NULL);
        who->thread = naive_thread(&trace.naive, ON_HOST);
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
    memory_free(trace.memory, NO_SITE);
    g_rand_free(trace.random);
    return trace.raced;
}

static void agrees_with_the_naive_checker(void)
{
    guint32 traces = g_test_thorough() ? 100000 : 4000, racy = 0;
    for (guint32 seed = 1; seed <= traces; seed++)
        racy += run_trace(seed);
    g_test_message("%u of %u traces ended in a race", racy, traces);
    g_assert_cmpuint(racy, >, traces / 4);
    g_assert_cmpuint(racy, <, traces);
}

static void clocks_behave_as_arrays(void)
{
    enum { CLOCKS = 6, KEYS = 48 };
    trace.random = g_rand_new_with_seed(1);
    Clock *clocks[CLOCKS] = {0};
    uint32_t expected[CLOCKS][KEYS] = {0};
    uint64_t keys[KEYS];
    for (int k = 0; k < KEYS; k++)
        keys[k] = (uint64_t)draw(4) << draw(40) << 6 | k;
    for (uint32_t round = 1; round < 20000; round++) {
        int to = draw(CLOCKS), from = draw(CLOCKS), key = draw(KEYS), event = draw(20);
        if (event < 14) {
            uint32_t time = 1 + draw((int)round);
            clock_raise(&clocks[to], keys[key], time);
            expected[to][key] = MAX(expected[to][key], time);
        } else if (event < 19) {
            clock_join(&clocks[to], clocks[from]);
            for (int k = 0; k < KEYS; k++)
                expected[to][k] = MAX(expected[to][k], expected[from][k]);
        } else {
            clock_assign(&clocks[to], NULL);
            memset(expected[to], 0, sizeof expected[to]);
        }
        for (int c = 0; c < CLOCKS; c++)
            for (int k = 0; k < KEYS; k++)
                g_assert_cmpuint(clock_get(clocks[c], keys[k]), ==, expected[c][k]);
        for (int c = 0; c < CLOCKS; c++) {
            bool includes = true;
            for (int k = 0; k < KEYS; k++)
                includes &= expected[to][k] >= expected[c][k];
            g_assert_cmpint(clock_includes(clocks[to], clocks[c]), ==, includes);
        }
    }
    for (int c = 0; c < CLOCKS; c++)
        clock_drop(clocks[c]);
    g_rand_free(trace.random);
}

// Runs of every stride, with stray records and lists among them.
static void draw_cells(Cell cells[PAGE_WORDS])
{
    memset(cells, 0, PAGE_WORDS * sizeof *cells);
    for (int layer = 0, layers = 3 + draw(3); layer < layers; layer++)
        for (int word = 0; word < PAGE_WORDS;) {
            Record record = {1 + draw(3), draw(2), 1U << draw(WARP_SIZE) | draw(2),
                             WHAT_BYTES | draw(2) * WHAT_WRITES};
            bool is_absent = layer >= 3 && draw(2);
            for (int i = 0, length = 1 + draw(70), stride = 1 << draw(8); i < length && word < PAGE_WORDS;
                 word++) {
                Record *inline_records[] = {&cells[word].write, &cells[word].read, &cells[word].other_read};
                if (layer < 3)
                    *inline_records[layer] = record;
                else if (!is_absent)
                    records_restore_plain(&cells[word].plain, &record);
                record.lanes <<= ++i % stride == 0;
            }
        }
}

static void packing_loses_nothing(void)
{
    trace.random = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        Cell cells[PAGE_WORDS], back[PAGE_WORDS];
        draw_cells(cells);
        struct PackedCells *packed = cells_pack(cells);
        g_assert_nonnull(packed);
        cells_unpack(packed, back);
        for (int word = 0; word < PAGE_WORDS; word++) {
            Records *was = cells[word].plain, *is = back[word].plain;
            g_assert_cmpmem(&cells[word], offsetof(Cell, plain), &back[word], offsetof(Cell, plain));
            g_assert_cmpmem(was, was ? sizeof *was + was->count * sizeof(Record) : 0, is,
                            is ? sizeof *is + is->count * sizeof(Record) : 0);
            free(was);
            free(is);
        }
        free(packed);
    }
    g_rand_free(trace.random);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/checker/agrees-with-the-naive-checker", agrees_with_the_naive_checker);
    g_test_add_func("/checker/clocks-behave-as-arrays", clocks_behave_as_arrays);
    g_test_add_func("/checker/packing-loses-nothing", packing_loses_nothing);
    return g_test_run();
}
