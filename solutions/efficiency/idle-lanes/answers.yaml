format: 1
right:
  - name: shuffles
    why: Each warp adds its own values in registers, and one thread adds the eight results after a barrier.
    edits:
      - find: "    part[t] = i < n"
        through: "= part[0];"
        replace: |2-
              int sum = i < n ? values[i] : 0;
              for (int distance = 16; distance > 0; distance /= 2)
                  sum += __shfl_down_sync(0xffffffff, sum, distance);
              if (t % 32 == 0)
                  part[t / 32] = sum;
              __syncthreads();

              if (t == 0) {
                  for (int warp = 1; warp < THREADS / 32; warp++)
                      sum += part[warp];
                  sums[blockIdx.x] = sum;
              }
wrong:
  - name: barrier-only
    why: The race is gone, but the threads that work are still spread over every warp.
    from: solution
    fails_with: [goal-missed]
    edits:
      - {find: "int step = THREADS / 2; step > 0; step /= 2", replace: "int step = 1; step < THREADS; step *= 2"}
      - {find: "t < step", replace: "t % (2 * step) == 0"}
  - name: strided-index
    why: The first threads now do the work, but their elements are far apart and share banks.
    from: barrier-only
    fails_with: [goal-missed]
    edits:
      - find: "        if (t % (2 * step) == 0)"
        through: "part[t + step];"
        replace: |2-
                  int own = 2 * step * t;
                  if (own < THREADS)
                      part[own] += part[own + step];
  - name: syncwarp
    why: In the second and third steps a thread reads what another warp wrote.
    from: solution
    fails_with: [shared-race]
    edits:
      - {find: "        __syncthreads();", replace: "        __syncwarp();"}
  - name: one-thread-adds
    why: >-
      There is no race and little divergence, but thread 0 does all 255 additions. That is more than the
      64 accesses that a thread may make.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "    for (int step ="
        through: "__syncthreads();\n    }"
        replace: |2-
              if (t == 0)
                  for (int k = 1; k < THREADS; k++)
                      part[0] += part[k];
