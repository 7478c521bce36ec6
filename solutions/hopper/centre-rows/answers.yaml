format: 1
right:
  - name: send-the-sums
    why: >-
      The first barrier makes sure that all blocks have started. After the second, each block reads only its
      own memory, so it may exit at any time.
    edits:
      - {find: "int part_sum;", replace: "int part_sums[PARTS];"}
      - find: "    if (threadIdx.x == 0)"
        through: "__syncthreads();"
        replace: |2-
              cluster.sync();
              if (threadIdx.x < PARTS) {
                  int *theirs = cluster.map_shared_rank(part_sums, threadIdx.x);
                  theirs[cluster.block_rank()] = sum;
              }
              cluster.sync();
      - {find: "*cluster.map_shared_rank(&part_sum, part)", replace: "part_sums[part]"}
wrong:
  - name: first-barrier-only
    why: The sums are ready in time, but a block can exit while another still reads its shared memory.
    fails_with: [use-after-free]
    edits:
      - {find: "__syncthreads();", replace: "cluster.sync();"}
  - name: last-barrier-only
    why: No block exits too soon, but one can read a sum that has not been stored yet.
    fails_with: [shared-race]
    edits:
      - find: "(PARTS * THREADS);"
        replace: |-
          (PARTS * THREADS);
              cluster.sync();
