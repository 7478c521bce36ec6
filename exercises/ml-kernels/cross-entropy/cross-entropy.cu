// For each token, losses[token] = log_sums[token] - the logit of its target
// word. Each logit is replaced by its gradient: its probability, less 1 for the
// target. One block of 128 threads for each token; keep the words spread over
// the threads.
__global__ void cross_entropy(float *logits, const float *log_sums,
                              const int *targets, int words, float *losses)
{
    int token = blockIdx.x, target = targets[token];
    float *row = logits + token * words;
    float log_sum = log_sums[token];

    if (threadIdx.x == 0)
        losses[token] = log_sum - row[target];

    for (int word = threadIdx.x; word < words; word += blockDim.x) {
        float probability = expf(row[word] - log_sum);
        row[word] = probability - (word == target);
    }
}
