#include <cuda/atomic>

using Word = cuda::atomic_ref<int, cuda::thread_scope_device>;
constexpr auto RELAXED = cuda::memory_order_relaxed;

// `version` goes up by one before a change, and by one after it.
struct Feed {
    int version, x, y;
};

__device__ void publish(Feed *feed, int2 position)
{
    int version = Word(feed->version).load(RELAXED);
    Word(feed->version).store(version + 1, RELAXED);
    Word(feed->x).store(position.x, RELAXED);
    Word(feed->y).store(position.y, RELAXED);
    Word(feed->version).store(version + 2, RELAXED);
}

__device__ int2 snapshot(Feed *feed)
{
    while (true) {
        int before = Word(feed->version).load(RELAXED);
        int x = Word(feed->x).load(RELAXED);
        int y = Word(feed->y).load(RELAXED);
        int after = Word(feed->version).load(RELAXED);
        if (before == after)
            return make_int2(x, y);
    }
}

// Blocks of one thread. Block 0 publishes the positions of `path` in turn. Each
// other block reports one position, old or new, that the feed really held.
// Readers must not write to the feed. Change only the functions above.
__global__ void track(const int2 *path, int moves, Feed *feed, int2 *seen)
{
    if (blockIdx.x == 0)
        for (int move = 0; move < moves; move++)
            publish(feed, path[move]);
    else
        seen[blockIdx.x - 1] = snapshot(feed);
}
