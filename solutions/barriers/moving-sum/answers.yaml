format: 1
right:
  - name: first-threads-load-the-halo
    why: Every element of the tile is written by exactly one thread, before the barrier.
    from: solution
    edits:
      - find: "    for (int k = t;"
        through: "\n    }"
        replace: |2-
              auto sample = [&](int i) { return i >= 0 && i < n ? in[i] : 0; };
              tile[RADIUS + t] = sample(first + t);
              if (t < RADIUS) {
                  tile[t] = sample(first + t - RADIUS);
                  tile[RADIUS + BLOCK + t] = sample(first + BLOCK + t);
              }
wrong:
  - name: spare-threads-return
    why: >-
      Threads past `n` return without filling their elements of the tile, and the last outputs read
      those elements.
    from: solution
    fails_with: [uninitialized-read]
    edits:
      - find: "    for (int k = t;"
        replace: |2-
              if (first + t >= n)
                  return;
              for (int k = t;
  - name: straight-from-global-memory
    why: The sums are right, but each sample is loaded from global memory nine times.
    fails_with: [goal-missed]
    edits:
      - find: "    // Write your code here."
        replace: |2-
              int i = blockIdx.x * BLOCK + threadIdx.x, sum = 0;
              if (i >= n)
                  return;
              for (int k = max(i - RADIUS, 0); k <= min(i + RADIUS, n - 1); k++)
                  sum += in[k];
              out[i] = sum;
  - name: halo-from-global-memory
    why: >-
      The sums are right, but the halo is not in the tile, so a block loads a halo sample up to four
      times.
    fails_with: [goal-missed]
    edits:
      - find: "    // Write your code here."
        replace: |2-
              __shared__ int tile[BLOCK];
              int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
              tile[t] = i < n ? in[i] : 0;
              __syncthreads();
              if (i >= n)
                  return;

              int sum = 0;
              for (int k = -RADIUS; k <= RADIUS; k++) {
                  if (t + k >= 0 && t + k < BLOCK)
                      sum += tile[t + k];
                  else if (i + k >= 0 && i + k < n)
                      sum += in[i + k];
              }
              out[i] = sum;
