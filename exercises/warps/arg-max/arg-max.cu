#include <climits>

// best[row] is the position of the highest score in that row. Among equal
// scores, the lowest position wins. A score may be any int.
// One block of 128 threads for each row of `width` scores, width >= 1.
// Use at most two block barriers. Combine within each warp before any atomic.
__global__ void arg_max(const int *scores, int width, int *best)
{
    // Write your code here.
}
