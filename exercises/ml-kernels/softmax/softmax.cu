#include <cmath>

// out[row][i] = exp(logits[row][i]) / the sum of exp(logits[row][k]) over k.
// One block of 128 threads for each row of `width` logits, width >= 1.
// Spread each row over the threads, with at most six block barriers.
__global__ void softmax(const float *logits, int width, float *out)
{
    // Write your code here.
}
