format: 1
right:
  - name: system-scope
    why: System scope includes every block. It is wider than needed, which is allowed.
    edits:
      - find: "_block("
        replace: "_system("
        all: true
wrong:
  - name: wider-fences-only
    why: The counter is still atomic only within a block, and threads of different blocks update it.
    fails_with: [global-race]
    edits:
      - find: "__threadfence_block();"
        replace: "__threadfence();"
        all: true
  - name: wider-atomic-only
    why: The fences still order the sums only for threads of the same block.
    fails_with: [global-race]
    edits:
      - find: "atomicAdd_block"
        replace: "atomicAdd"
  - name: wider-release-only
    why: The acquire fence still has block scope, and the writer can be in another block.
    fails_with: [global-race]
    edits:
      - find: |2-
                  __threadfence_block();
                  if (atomicAdd_block
        replace: |2-
                  __threadfence();
                  if (atomicAdd
  - name: volatile
    why: "`volatile` makes each load and store happen, but does not order them between threads."
    fails_with: [global-race]
    edits:
      - find: |
          __global__ void build_tree(const int *leaves, int n, int *tree, int *arrived)
        replace: |
          __global__ void build_tree(const int *leaves, int n, volatile int *tree,
                                     int *arrived)
      - find: |2
                  if (atomicAdd_block(&arrived[node], 1) == 0)
        replace: |2
                  if (atomicAdd(&arrived[node], 1) == 0)
  - name: one-thread
    why: The result is right and there is no race, but one thread does all the work.
    fails_with: [goal-missed]
    edits:
      - find: |2
              int i = blockIdx.x * blockDim.x + threadIdx.x;
              if (i >= n)
                  return;

              tree[n + i] = leaves[i];
              for (int node = (n + i) / 2; node >= 1; node /= 2) {
                  __threadfence_block();
                  if (atomicAdd_block(&arrived[node], 1) == 0)
                      return;
                  __threadfence_block();
                  tree[node] = tree[2 * node] + tree[2 * node + 1];
              }
        replace: |2
              for (int node = 2 * n - 1; blockIdx.x == 0 && threadIdx.x == 0 && node >= 1;
                   node--)
                  tree[node] =
                      node >= n ? leaves[node - n] : tree[2 * node] + tree[2 * node + 1];
