// Both counters start at 0. When no thread holds or wants the lock, both equal
// the number of times that it has been taken.
struct TicketLock {
    int next, serving;
};

__device__ void lock(TicketLock *ticket_lock)
{
    // Write your code here.
}

__device__ void unlock(TicketLock *ticket_lock)
{
    // Write your code here too.
}

constexpr int ROOM = 16;

// Each thread inserts one bid into the list of its lot, which is kept sorted,
// highest first. Each lot has its own lock. There are several blocks.
__global__ void place_bids(const int *lots, const int *bids, int n,
                           TicketLock *locks, int *lengths, int *lists)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int lot = lots[i], *list = lists + lot * ROOM;

    lock(&locks[lot]);
    int place = lengths[lot]++;
    for (; place > 0 && list[place - 1] < bids[i]; place--)
        list[place] = list[place - 1];
    list[place] = bids[i];
    unlock(&locks[lot]);
}

// Tests that threads take their numbers while the lock is held: the first
// holder stays until all have one. A cooperative launch of one-thread blocks.
__global__ void form_queue(TicketLock *ticket_lock)
{
    lock(ticket_lock);
    while (atomicAdd(&ticket_lock->next, 0) % gridDim.x != 0) {
    }
    unlock(ticket_lock);
}
