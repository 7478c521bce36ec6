// The common part of GCC's OpenMP library: parallel regions, loops, sections, barriers and locks. libgomp
// itself waits in system calls that we cannot see, so it is not linked, and what is missing here fails to
// link by name.
#include "sim/runtime/scheduler.h"

#include <stdlib.h>

// A loop or a set of sections that a team shares out.
typedef struct {
    long next, end, step, chunk;
} WorkShare;

typedef struct {
    void (*body)(void *);
    void *data;
    unsigned size, busy;
    pthread_barrier_t barrier;
    Clock *begun, *ended;
    LIST(WorkShare) shares; // in the order that every member meets them
    unsigned singles;
} Team;

typedef struct TeamMember {
    Team *team;
    unsigned number, shares_met, singles_met;
    struct TeamMember *outer;
} TeamMember;

// Workers stay between regions, and with them their thread-local variables and default streams.
static __thread LIST(TeamMember *) workers;
static __thread TeamMember *member;
static __thread int wanted_size;

static pthread_mutex_t critical_lock = PTHREAD_MUTEX_INITIALIZER, atomic_lock = PTHREAD_MUTEX_INITIALIZER;

static TeamMember *current(void)
{
    static __thread Team alone = {.size = 1};
    static __thread TeamMember outside;
    outside.team = &alone;
    return member ? member : &outside;
}

EXPORT int omp_in_parallel(void)
{
    const TeamMember *at = member;
    while (at && at->team->size == 1)
        at = at->outer;
    return at != NULL;
}

EXPORT int omp_get_thread_num(void)
{
    return (int)current()->number;
}

EXPORT int omp_get_num_threads(void)
{
    return (int)current()->team->size;
}

EXPORT int omp_get_num_procs(void)
{
    return HOST_PROCESSORS;
}

EXPORT int omp_get_max_threads(void)
{
    return wanted_size > 0 ? wanted_size : HOST_PROCESSORS;
}

EXPORT void omp_set_num_threads(int count)
{
    wanted_size = count;
}

// It only allows teams to be smaller than asked for, which ours never are.
EXPORT void omp_set_dynamic(int allowed)
{
    (void)allowed;
}

EXPORT double omp_get_wtime(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool has_team(const void *worker)
{
    return ((const TeamMember *)worker)->team != NULL;
}

static void *work(void *own)
{
    member = own;
    while (scheduler_wait(&(Wait){has_team, own, NO_DEADLINE, NULL, 0})) {
        Team *team = member->team;
        agent_acquire(running->agent, team->begun);
        team->body(team->data);
        thread_release_into(&team->ended);
        member->team = NULL;
        team->busy--;
    }
    return NULL;
}

static void start_workers(unsigned count)
{
    while (workers.count < count) {
        pthread_t handle;
        TeamMember *worker = sim_zeroed(sizeof *worker);
        *LIST_ADD(workers) = worker;
        pthread_create(&handle, NULL, work, worker);
    }
}

static bool is_finished(const void *team)
{
    return ((const Team *)team)->busy == 0;
}

// `share` is the loop or the sections that the region was combined with, if any.
static void run_region(void (*body)(void *), void *data, unsigned size, const WorkShare *share,
                       uintptr_t caller)
{
    size = omp_in_parallel() ? 1 : size ? size : (unsigned)omp_get_max_threads();
    start_workers(size - 1);
    Team team = {.body = body, .data = data, .size = size, .busy = size - 1};
    pthread_barrier_init(&team.barrier, NULL, size);
    if (share)
        *LIST_ADD(team.shares) = *share;
    thread_release_into(&team.begun);
    for (unsigned i = 1; i < size; i++)
        *workers.items[i - 1] = (TeamMember){.team = &team, .number = i, .shares_met = share != NULL};
    TeamMember master = {.team = &team, .shares_met = share != NULL, .outer = member};
    member = &master;
    scheduler_offer_turn();
    body(data);
    scheduler_wait(&(Wait){is_finished, &team, NO_DEADLINE, "at the end of a parallel region", caller});
    agent_acquire(running->agent, team.ended);
    member = master.outer;
    clock_drop(team.begun);
    clock_drop(team.ended);
    free(team.shares.items);
}

EXPORT void GOMP_parallel(void (*body)(void *), void *data, unsigned size)
{
    run_region(body, data, size, NULL, CALLER);
}

EXPORT void GOMP_barrier(void)
{
    if (current()->team->size > 1)
        pthread_barrier_wait(&current()->team->barrier);
}

EXPORT bool GOMP_single_start(void)
{
    TeamMember *self = current();
    bool is_first = self->singles_met++ == self->team->singles;
    self->team->singles += is_first;
    return is_first;
}

static void meet_share(WorkShare share)
{
    TeamMember *self = current();
    if (self->shares_met++ == self->team->shares.count)
        *LIST_ADD(self->team->shares) = share;
}

// Members take turns, or the first would take every piece and no race between pieces could show.
static bool next_piece(long *first, long *end)
{
    scheduler_yield();
    const TeamMember *self = current();
    WorkShare *share = &self->team->shares.items[self->shares_met - 1];
    long left = (share->end - share->next + share->step - (share->step > 0 ? 1 : -1)) / share->step;
    if (left <= 0)
        return false;
    // Many pieces in a row may fall to one member, which saves a switch for each.
    long taken = share->chunk * (1 + left / share->chunk / (4 * (long)self->team->size));
    *first = share->next;
    *end = share->next = taken < left ? share->next + taken * share->step : share->end;
    return true;
}

static WorkShare loop(long first, long end, long step, long chunk)
{
    return (WorkShare){first, end, step, chunk > 0 ? chunk : 1};
}

#define SCHEDULED_LOOP(kind)                                                                                 \
    EXPORT bool GOMP_loop_##kind##_start(long from, long to, long step, long chunk, long *first, long *end)  \
    {                                                                                                        \
        meet_share(loop(from, to, step, chunk));                                                             \
        return next_piece(first, end);                                                                       \
    }                                                                                                        \
    EXPORT bool GOMP_loop_##kind##_next(long *first, long *end)                                              \
    {                                                                                                        \
        return next_piece(first, end);                                                                       \
    }                                                                                                        \
    EXPORT void GOMP_parallel_loop_##kind(void (*body)(void *), void *data, unsigned size, long from,        \
                                          long to, long step, long chunk)                                    \
    {                                                                                                        \
        WorkShare share = loop(from, to, step, chunk);                                                       \
        run_region(body, data, size, &share, CALLER);                                                        \
    }

SCHEDULED_LOOP(dynamic)
SCHEDULED_LOOP(guided)
SCHEDULED_LOOP(nonmonotonic_dynamic)
SCHEDULED_LOOP(nonmonotonic_guided)

EXPORT unsigned GOMP_sections_next(void)
{
    scheduler_yield();
    const TeamMember *self = current();
    WorkShare *share = &self->team->shares.items[self->shares_met - 1];
    return share->next < share->end ? (unsigned)++share->next : 0;
}

EXPORT unsigned GOMP_sections_start(unsigned count)
{
    meet_share(loop(0, count, 1, 1));
    return GOMP_sections_next();
}

EXPORT void GOMP_parallel_sections(void (*body)(void *), void *data, unsigned size, unsigned count)
{
    WorkShare share = loop(0, count, 1, 1);
    run_region(body, data, size, &share, CALLER);
}

EXPORT void GOMP_loop_end_nowait(void)
{
    // A share is kept until its region ends.
}

SAME_AS(GOMP_loop_end, GOMP_barrier);
SAME_AS(GOMP_sections_end, GOMP_barrier);
SAME_AS(GOMP_sections_end_nowait, GOMP_loop_end_nowait);

EXPORT void GOMP_critical_start(void)
{
    pthread_mutex_lock(&critical_lock);
}

EXPORT void GOMP_critical_end(void)
{
    pthread_mutex_unlock(&critical_lock);
}

EXPORT void GOMP_atomic_start(void)
{
    pthread_mutex_lock(&atomic_lock);
}

EXPORT void GOMP_atomic_end(void)
{
    pthread_mutex_unlock(&atomic_lock);
}

// Named sections and omp_lock_t are known by their address alone, as spin locks are.
EXPORT void omp_set_lock(pthread_spinlock_t *lock)
{
    pthread_spin_lock(lock);
}

EXPORT void omp_unset_lock(pthread_spinlock_t *lock)
{
    pthread_spin_unlock(lock);
}

EXPORT int omp_test_lock(pthread_spinlock_t *lock)
{
    return pthread_spin_trylock(lock) == 0;
}

SAME_AS(GOMP_critical_name_start, omp_set_lock);
SAME_AS(GOMP_critical_name_end, omp_unset_lock);
SAME_AS(omp_init_lock, omp_unset_lock);
SAME_AS(omp_destroy_lock, omp_unset_lock);
