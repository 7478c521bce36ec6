constexpr int EXPERTS = 8, THREADS = 64;

struct Routing {
    int *loads;   // for each expert, how many tokens chose it; starts at zero
    int *queues;  // for each expert, `capacity` slots for token numbers
    int capacity;
};

// The expert with the highest score. The first wins among equals.
__device__ int favourite(const int *scores)
{
    int best = 0;
    for (int expert = 1; expert < EXPERTS; expert++)
        if (scores[expert] > scores[best])
            best = expert;
    return best;
}

// What a block knows about the THREADS tokens that it is working on.
struct Batch {
    int count[EXPERTS]; // how many chose each expert
    int first[EXPERTS]; // the first slot that the block has in each queue

    __device__ void clear()
    {
        if (threadIdx.x < EXPERTS)
            count[threadIdx.x] = 0;
        __syncthreads();
    }

    // Returns the token's position among those that chose the same expert.
    __device__ int add(int expert)
    {
        return atomicAdd(&count[expert], 1);
    }

    __device__ void reserve(Routing routing)
    {
        __syncthreads();
        int expert = threadIdx.x;
        if (expert < EXPERTS && count[expert] > 0) {
            first[expert] = atomicAdd(&routing.loads[expert], count[expert]);
        }
        __syncthreads();
    }

    __device__ void enqueue(Routing routing, int token, int expert,
                            int position)
    {
        int slot = first[expert] + position;
        if (slot < routing.capacity)
            routing.queues[expert * routing.capacity + slot] = token;
    }
};

// Tells every thread whether its block is the last to get here.
__device__ bool is_last_block(int *finished)
{
    __shared__ bool last;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        last = atomicAdd(finished, 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    return last;
}

// summary[0] is the highest load, and summary[1] the number of tokens dropped.
__device__ void summarise(Routing routing, int *summary)
{
    int lane = threadIdx.x;
    if (lane >= 32)
        return;

    int load = lane < EXPERTS ? routing.loads[lane] : 0;
    int highest = load, dropped = max(load - routing.capacity, 0);
    for (int step = EXPERTS / 2; step > 0; step /= 2) {
        highest = max(highest, __shfl_down_sync(0xffffffff, highest, step));
        dropped += __shfl_down_sync(0xffffffff, dropped, step);
    }
    if (lane == 0) {
        summary[0] = highest;
        summary[1] = dropped;
    }
}

// Puts each token in the queue of its favourite expert, in any order and with
// no gaps. A token is dropped only if that queue is full. `scores` is tokens x
// EXPERTS, and *finished starts at zero. A few blocks of THREADS threads.
// Keep a thread per token, and reserve slots for a whole batch at a time. The
// block that finishes last reads `loads` and writes the summary.
__global__ void route(const int *scores, int tokens, int capacity, int *loads,
                      int *queues, int *finished, int *summary)
{
    __shared__ Batch batch;
    Routing routing = {loads, queues, capacity};

    int stride = gridDim.x * THREADS;
    for (int start = blockIdx.x * THREADS; start < tokens; start += stride) {
        int token = start + threadIdx.x;
        bool exists = token < tokens;

        batch.clear();
        int expert = exists ? favourite(scores + token * EXPERTS) : 0;
        int position = exists ? batch.add(expert) : 0;
        batch.reserve(routing);
        if (exists)
            batch.enqueue(routing, token, expert, position);
    }

    if (is_last_block(finished))
        summarise(routing, summary);
}
