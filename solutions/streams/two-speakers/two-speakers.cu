__global__ void amplify(int *samples, int volume)
{
    samples[threadIdx.x] *= volume;
}

static void queue_channel(int *samples, int n, const int *level,
                          cudaStream_t stream)
{
    amplify<<<1, n, 0, stream>>>(samples, *level);
}

// Multiplies each channel by its level, in the stream that is given for it.
// The caller uses the channel in that stream too. The samples are on the
// device, n <= 256. `levels` is pinned host memory that does not change.
// The channels must be free to overlap, and the host must not wait.
void queue_stereo(int *left, int *right, int n, const int *levels,
                  cudaStream_t left_stream, cudaStream_t right_stream)
{
    queue_channel(left, n, &levels[0], left_stream);
    queue_channel(right, n, &levels[1], right_stream);
}
