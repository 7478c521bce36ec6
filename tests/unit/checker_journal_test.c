// Holds the journal to a list of every access to each byte, on seeded traces of the accesses that it is made
// for: whole warps over arrays, launch after launch. A trace is race-free up to its last access.
#include "sim/check/observer.h"
#include "sim/check/pages.h"
#include "sim/check/races.h"

#include <glib.h>

enum { BYTES = 1024, STREAMS = 2, BLOCKS = 3, WARPS = 2, MOST_STEPS = 12, TASKS = 8 };

typedef enum { READS, WRITES, UPDATES } Action;

typedef struct {
    int task, block, thread, barriers;
    Action action;
} Use;

typedef struct {
    Allocation *allocation;
    GArray *uses[BYTES];
} Array;

// One statement of a kernel. Thread t of block b is at element start + t * step + b * block_step.
typedef struct {
    bool is_barrier, is_shared, is_scattered;
    int array, start, step, block_step;
    unsigned size;
    LaneMask lanes;
    Action action;
} Statement;

static struct {
    GRand *random;
    Agent *streams[STREAMS];
    Array globals[2], shared[BLOCKS];
    int task;
    unsigned follows[STREAMS]; // a bit for each task that the stream's next one comes after
    int patience;              // racing accesses to pass over before one is made
    bool raced;
} trace;

static unsigned journal_only_arrays;

static int draw(int bound)
{
    return g_rand_int_range(trace.random, 0, bound);
}

static SiteId the_site(void)
{
    static const SourceLine where = {"trace.cu", "kernel", 1, 1, NULL};
    static const Instruction access = {.where = &where};
    return site_on_device(NO_SITE, &access);
}

static bool races(const Use *earlier, const Use *later, unsigned follows)
{
    if (earlier->action == later->action && later->action != WRITES)
        return false;
    if (earlier->task != later->task)
        return !(follows >> earlier->task & 1);
    return earlier->block != later->block ||
           (earlier->thread != later->thread && earlier->barriers == later->barriers);
}

static bool add_use(Array *array, uint64_t offset, size_t size, Use use, unsigned follows)
{
    bool has_race = false;
    for (GArray **uses = array->uses + offset; uses < array->uses + offset + size; uses++) {
        for (guint i = 0; i < (*uses)->len; i++)
            has_race |= races(&g_array_index(*uses, Use, i), &use, follows);
        g_array_append_val(*uses, use);
    }
    return has_race;
}

static void take_back(Array *array, uint64_t offset, size_t size)
{
    for (GArray **uses = array->uses + offset; uses < array->uses + offset + size; uses++)
        g_array_set_size(*uses, (*uses)->len - 1);
}

static void empty(Array *array)
{
    for (int byte = 0; byte < BYTES; byte++)
        array->uses[byte] = array->uses[byte] ? g_array_set_size(array->uses[byte], 0)
                                              : g_array_new(FALSE, FALSE, sizeof(Use));
}

static Statement draw_statement(const Statement *before)
{
    Statement statement = {
        .is_shared = !draw(3),
        .is_scattered = !draw(8),
        .array = draw(2),
        .start = draw(3) ? 0 : draw(64),
        .step = (int[]){1, 1, 1, 0, 2, -1}[draw(6)],
        .block_step = draw(4) ? WARPS * WARP_SIZE : 0,
        .size = draw(5) ? 4 : 1U << draw(5),
        .lanes = draw(4)   ? UINT32_MAX
                 : draw(2) ? 1U << draw(WARP_SIZE)
                           : g_rand_int(trace.random) | 1,
    };
    if (before && !draw(3))
        statement = *before;
    statement.is_barrier = !draw(6);
    statement.action = draw(3) ? READS : statement.size == 4 && !draw(3) ? UPDATES : WRITES;
    return statement;
}

static bool is_regular(const uint64_t offsets[WARP_SIZE])
{
    uint64_t step = offsets[1] - offsets[0];
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        if (offsets[lane] != offsets[lane & 16] + lane % 16 * step)
            return false;
    return step <= INT16_MAX;
}

static void run_statement(const Statement *statement, CheckedWarp *warp, Use use, unsigned follows)
{
    Array *array = statement->is_shared ? &trace.shared[use.block] : &trace.globals[statement->array];
    uint64_t offsets[WARP_SIZE];
    bool has_race = false;
    use.action = statement->action;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++, use.thread++) {
        unsigned element =
            statement->start + use.thread * statement->step + use.block * statement->block_step;
        offsets[lane] =
            (statement->is_scattered ? element ^ element >> 2 : element) * statement->size % BYTES;
        if (statement->lanes >> lane & 1)
            has_race |= add_use(array, offsets[lane], statement->size, use, follows);
    }
    if (has_race && --trace.patience >= 0) {
        EACH_LANE (lane, statement->lanes)
            take_back(array, offsets[lane], statement->size);
        return;
    }
    AccessEvent event = {
        .source = {.checked = warp, .site = the_site(), .lanes = statement->lanes},
        .kind = (AccessKind[]){ACCESS_LOAD, ACCESS_STORE, ACCESS_UPDATE}[use.action],
        .allocation = array->allocation,
        .offsets = offsets,
        .size = statement->size,
        .element_size = statement->size,
        .order = use.action == UPDATES ? ORDER_RELAXED : ORDER_WEAK,
        .scope = SCOPE_GPU,
        .is_regular = is_regular(offsets),
    };
    uint64_t before = races_seen();
    RACE_CHECKER.access(&event);
    g_assert_cmpint(races_seen() != before, ==, has_race);
    trace.raced = has_race;
}

static void run_kernel(int stream, const Statement *code, int length)
{
    static const PtxFunction kernel;
    bool has_barrier = false;
    for (int i = 0; i < length; i++)
        has_barrier |= code[i].is_barrier;
    CheckedLaunch *launch = check_launch_begin((CheckedLaunch){.agent = trace.streams[stream],
                                                               .grid = {BLOCKS, 1, 1},
                                                               .block = {WARPS * WARP_SIZE, 1, 1},
                                                               .has_barrier = has_barrier,
                                                               .has_release = !draw(4),
                                                               .kernel = &kernel});
    CheckedBlock blocks[BLOCKS] = {0};
    int next[BLOCKS] = {0}, barriers[BLOCKS] = {0};
    for (int b = 0; b < BLOCKS; b++) {
        check_block_begin(&blocks[b], launch, b);
        memory_reset_shared(trace.shared[b].allocation);
        empty(&trace.shared[b]);
    }
    for (int turn = 0; turn < BLOCKS * length && !trace.raced; turn++) {
        int b = draw(BLOCKS);
        while (next[b] == length)
            b = (b + 1) % BLOCKS;
        const Statement *statement = &code[next[b]++];
        if (statement->is_barrier)
            check_block_barrier(&blocks[b], (LaneMask[]){UINT32_MAX, UINT32_MAX}, NO_SITE), barriers[b]++;
        for (int w = 0; w < WARPS && !statement->is_barrier && !trace.raced; w++)
            run_statement(statement, &blocks[b].warps[w],
                          (Use){trace.task, b, w * WARP_SIZE, barriers[b], READS}, trace.follows[stream]);
    }
    for (int b = 0; b < BLOCKS; b++) {
        check_block_end(&blocks[b]);
        check_block_free(&blocks[b]);
    }
    check_launch_end(launch);
}

static void run_copy(int stream)
{
    Array *array = &trace.globals[draw(2)];
    size_t size = draw(4) ? BYTES : 1 + draw(BYTES);
    bool writes = draw(2);
    bool has_race = add_use(array, 0, size, (Use){trace.task, .action = writes}, trace.follows[stream]);
    if (has_race && --trace.patience >= 0) {
        take_back(array, 0, size);
        return;
    }
    uint64_t before = races_seen();
    agent_access(trace.streams[stream], array->allocation, 0, size, writes, the_site());
    g_assert_cmpint(races_seen() != before, ==, has_race);
    trace.raced = has_race;
}

static void wait_for_other(int stream)
{
    Clock *clock = agent_release(trace.streams[!stream]);
    agent_acquire(trace.streams[stream], clock);
    clock_drop(clock);
    trace.follows[stream] |= trace.follows[!stream];
}

static void run_trace(void)
{
    Statement kernels[2][MOST_STEPS];
    int lengths[2] = {1 + draw(3), 1 + draw(MOST_STEPS)};
    for (int k = 0; k < 2; k++) {
        for (int i = 0; i < lengths[k]; i++)
            kernels[k][i] = draw_statement(i ? &kernels[k][i - 1] : NULL);
        trace.globals[k].allocation = memory_allocate(MEMORY_DEVICE, BYTES, NO_SITE);
        empty(&trace.globals[k]);
        trace.follows[k] = 0;
    }
    trace.patience = draw(2) ? draw(4) : draw(40);
    trace.raced = false;
    for (trace.task = 0; trace.task < TASKS && !trace.raced; trace.task++) {
        int stream = trace.task > 2 && !draw(3), kernel = draw(3);
        if (!draw(3))
            wait_for_other(stream);
        if (kernel < 2)
            run_kernel(stream, kernels[kernel], lengths[kernel]);
        else
            run_copy(stream);
        clock_drop(agent_release(trace.streams[stream]));
        trace.follows[stream] |= 1U << trace.task;
    }
    for (int k = 0; k < 2; k++) {
        const Shadow *shadow = trace.globals[k].allocation->shadow;
        journal_only_arrays += shadow && !shadow->pages[0].cells;
        wait_for_other(k);
        memory_free(trace.globals[k].allocation, NO_SITE);
    }
}

static void journal_hides_no_race(void)
{
    static const PtxVariable tile = {.name = "tile", .space = SPACE_SHARED, .size = BYTES};
    unsigned traces = g_test_thorough() ? 50000 : 2000, racy = 0;
    trace.random = g_rand_new_with_seed(1);
    for (int s = 0; s < STREAMS; s++)
        trace.streams[s] = agent_new(NULL);
    for (int b = 0; b < BLOCKS; b++)
        trace.shared[b].allocation = memory_new_shared(&tile, BYTES);
    for (unsigned i = 0; i < traces; i++) {
        run_trace();
        racy += trace.raced;
    }
    g_test_message("%u of %u traces ended in a race; %u arrays needed no cells", racy, traces,
                   journal_only_arrays);
    g_assert_cmpuint(racy, >, traces / 4);
    g_assert_cmpuint(racy, <, traces);
    g_assert_cmpuint(journal_only_arrays, >, traces / 8);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/checker/journal-hides-no-race", journal_hides_no_race);
    return g_test_run();
}
