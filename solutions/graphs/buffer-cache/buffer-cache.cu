#include <vector>

constexpr int MAX_SAMPLES = 256;

__global__ void differences(const int *in, int *out)
{
    int i = threadIdx.x;
    out[i] = i > 0 ? in[i] - in[i - 1] : 0;
}

__global__ void peaks(const int *slope, int n, int *out)
{
    int i = threadIdx.x;
    out[i] = i + 1 < n && slope[i] > 0 && slope[i + 1] < 0 ? slope[i] : 0;
}

struct Buffer {
    int *data;
    cudaEvent_t unused;
};

// Keeps its buffers until the program ends.
struct Cache {
    std::vector<Buffer> idle;

    Buffer take(cudaStream_t stream)
    {
        Buffer buffer;
        if (idle.empty()) {
            cudaMalloc(&buffer.data, MAX_SAMPLES * sizeof(int));
            cudaEventCreateWithFlags(&buffer.unused, cudaEventDisableTiming);
        } else {
            buffer = idle.back();
            idle.pop_back();
            cudaStreamWaitEvent(stream, buffer.unused);
        }
        return buffer;
    }

    void give_back(Buffer buffer, cudaStream_t stream)
    {
        cudaEventRecord(buffer.unused, stream);
        idle.push_back(buffer);
    }
};

Cache *new_cache()
{
    return new Cache;
}

// Queues one request in its user's stream. Both arrays are on the device. Calls
// come from one host thread, which must not wait. Memory is short, so all
// streams must share the same buffers.
void queue_peaks(Cache *cache, const int *samples, int n, int *out,
                 cudaStream_t stream)
{
    Buffer slope = cache->take(stream);
    differences<<<1, n, 0, stream>>>(samples, slope.data);
    peaks<<<1, n, 0, stream>>>(slope.data, n, out);
    cache->give_back(slope, stream);
}
