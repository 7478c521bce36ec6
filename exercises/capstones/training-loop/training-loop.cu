constexpr int SIZE = 64;
constexpr size_t BYTES = SIZE * sizeof(int);

// From the training library. Both take host memory, and finish before they
// return.
void read_batch(int step, int *batch);
void write_checkpoint(int step, const int *weights);

__global__ void learn(const int *batch, int *weights)
{
    int i = threadIdx.x;
    weights[i] += (batch[i] - weights[i]) / 2;
}

static cudaStream_t new_stream()
{
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    return stream;
}

struct Event {
    cudaEvent_t handle;

    Event() { cudaEventCreateWithFlags(&handle, cudaEventDisableTiming); }
    Event(const Event &) = delete;
    ~Event() { cudaEventDestroy(handle); }

    void record(cudaStream_t stream) { cudaEventRecord(handle, stream); }
    void block(cudaStream_t stream) { cudaStreamWaitEvent(stream, handle); }
    void wait() { cudaEventSynchronize(handle); }
};

// Brings batches to the device, through two slots that are used in turn.
struct Loader {
    cudaStream_t loading = new_stream();
    int *staging[2], *batch[2];
    Event uploaded[2], consumed[2];

    Loader()
    {
        for (int slot = 0; slot < 2; slot++) {
            cudaMallocHost(&staging[slot], BYTES);
            cudaMalloc(&batch[slot], BYTES);
        }
    }

    ~Loader()
    {
        for (int slot = 0; slot < 2; slot++) {
            cudaFreeHost(staging[slot]);
            cudaFree(batch[slot]);
        }
        cudaStreamDestroy(loading);
    }

    const int *fetch(int step, cudaStream_t user)
    {
        int slot = step % 2;
        uploaded[slot].block(loading);
        read_batch(step, staging[slot]);

        consumed[slot].block(loading);
        cudaMemcpyAsync(batch[slot], staging[slot], BYTES,
                        cudaMemcpyHostToDevice, loading);
        uploaded[slot].record(loading);
        uploaded[slot].block(user);
        return batch[slot];
    }

    void release(int step, cudaStream_t user)
    {
        consumed[step % 2].record(user);
    }
};

// Copies the weights to the host in the background, and writes them out later.
struct Checkpointer {
    cudaStream_t saving = new_stream();
    int *snapshot, pending = -1;
    Event stepped, copied;

    Checkpointer() { cudaMallocHost(&snapshot, BYTES); }

    ~Checkpointer()
    {
        cudaFreeHost(snapshot);
        cudaStreamDestroy(saving);
    }

    void start(int step, const int *weights, cudaStream_t user)
    {
        copied.wait();
        write_pending();

        stepped.record(user);
        stepped.block(saving);
        cudaMemcpyAsync(snapshot, weights, BYTES, cudaMemcpyDeviceToHost,
                        saving);
        copied.record(saving);
        pending = step;
    }

    void write_pending()
    {
        if (pending >= 0)
            write_checkpoint(pending, snapshot);
        pending = -1;
    }
};

// Trains `weights`, which is on the device, from zero. The weights after each
// even step are written as a checkpoint. All must be finished on return. Each
// upload must be free to overlap the step before it. Do not wait for the whole
// device, and leave no memory allocated.
void train(int steps, int *weights)
{
    cudaStream_t compute = new_stream();
    Loader loader;
    Checkpointer checkpointer;
    cudaMemset(weights, 0, BYTES);

    for (int step = 0; step < steps; step++) {
        const int *batch = loader.fetch(step, compute);
        learn<<<1, SIZE, 0, compute>>>(batch, weights);
        loader.release(step, compute);
        if (step % 2 == 0)
            checkpointer.start(step, weights, compute);
    }

    cudaStreamSynchronize(compute);
    checkpointer.write_pending();
    cudaStreamDestroy(compute);
}
