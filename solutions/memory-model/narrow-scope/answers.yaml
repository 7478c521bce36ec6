format: 1
right:
  - name: system-scope
    edits:
      - find: "_block("
        replace: "_system("
        all: true
wrong:
  - name: wider-fences-only
    why: The counter is atomic only within a block.
    fails_with: [global-race]
    edits:
      - find: "__threadfence_block();"
        replace: "__threadfence();"
        all: true
  - name: wider-atomic-only
    why: The fences still stop at the block.
    fails_with: [global-race]
    edits:
      - find: "atomicAdd_block"
        replace: "atomicAdd"
  - name: wider-release-only
    why: The acquire must reach as far.
    fails_with: [global-race]
    edits:
      - find: |2-
                  __threadfence_block();
                  if (atomicAdd_block
        replace: |2-
                  __threadfence();
                  if (atomicAdd
  - name: volatile
    why: volatile makes each access happen, but in no particular order.
    fails_with: [global-race]
    edits:
      - find: "int *tree"
        replace: "volatile int *tree"
      - find: "atomicAdd_block"
        replace: "atomicAdd"
  - name: one-thread
    why: Right and free of races, but no longer parallel.
    fails_with: [goal-missed]
    edits:
      - find: "    int i = blockIdx.x * blockDim.x + threadIdx.x;"
        through: "\n}"
        replace: |2-
              for (int node = 2 * n - 1; blockIdx.x == 0 && threadIdx.x == 0 && node >= 1; node--)
                  tree[node] = node >= n ? leaves[node - n] : tree[2 * node] + tree[2 * node + 1];
          }
