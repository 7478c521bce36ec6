// n players sit in a circle. Each gives half of their coins, rounded down, to
// the next player. lead[t] is then how many more coins player t has than the
// player before. One block of n threads, n <= 64. Keep a thread per player.
__global__ void share(const int *coins, int n, int *lead)
{
    __shared__ int gift[64], purse[64];
    int t = threadIdx.x, before = (t + n - 1) % n;

    gift[t] = coins[t] / 2;
    __syncthreads();
    purse[t] = coins[t] - gift[t] + gift[before];
    __syncthreads();
    lead[t] = purse[t] - purse[before];
}
