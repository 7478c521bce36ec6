// Builds a tree of sums from the leaves up. Node k has children 2k and 2k + 1,
// the n leaves are nodes n to 2n - 1, and node 1 is the root. One thread starts
// at each leaf. Of the two that reach a node, the first stops and the second
// goes on, reading both children from `tree`; keep that plan.
// `arrived` starts at zero. Blocks of 64 threads.
__global__ void build_tree(const int *leaves, int n, int *tree, int *arrived)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;

    tree[n + i] = leaves[i];
    for (int node = (n + i) / 2; node >= 1; node /= 2) {
        __threadfence();
        if (atomicAdd(&arrived[node], 1) == 0)
            return;
        __threadfence();
        tree[node] = tree[2 * node] + tree[2 * node + 1];
    }
}
