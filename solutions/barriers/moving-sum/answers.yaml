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
