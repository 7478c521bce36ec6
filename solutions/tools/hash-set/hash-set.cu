constexpr int ROOM = 2;
enum Outcome { ADDED, KNOWN, FULL };

struct Bucket {
    int mutex, count, keys[ROOM];

    __device__ void lock()
    {
        while (atomicCAS(&mutex, 0, 1) != 0) {
        }
        __threadfence();
    }

    __device__ void unlock()
    {
        __threadfence();
        atomicExch(&mutex, 0);
    }

    // The caller holds the lock.
    __device__ Outcome add(int key)
    {
        for (int i = 0; i < count; i++)
            if (keys[i] == key)
                return KNOWN;
        if (count == ROOM)
            return FULL;
        keys[count++] = key;
        return ADDED;
    }

    __device__ Outcome insert(int key)
    {
        lock();
        Outcome outcome = add(key);
        unlock();
        return outcome;
    }
};

// Blocks of one thread; keep a block for each key. outcomes[] counts how often
// each outcome occurs. It and the table start at zero. Later launches use the
// same table, so every lock must end open.
__global__ void insert_all(const int *keys, Bucket *table, int buckets,
                           int *outcomes)
{
    int key = keys[blockIdx.x];
    atomicAdd(&outcomes[table[key % buckets].insert(key)], 1);
}
