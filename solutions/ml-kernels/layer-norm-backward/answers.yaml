format: 1
right:
  - name: sums-for-each-warp
    why: >-
      Each warp adds to sums of its own, so plain additions are safe. A barrier comes before the four
      are combined.
    edits:
      - find: "gain[MAX_WIDTH], bias[MAX_WIDTH]"
        replace: "gain[WARPS][MAX_WIDTH], bias[WARPS][MAX_WIDTH]"
      - find: "            gain[i] = bias[i] = 0;"
        replace: |2-
                      for (int warp = 0; warp < WARPS; warp++)
                          gain[warp][i] = bias[warp][i] = 0;
      - find: "[column] +="
        replace: "[threadIdx.x / 32][column] +="
        all: true
      - find: "        for (int i = threadIdx.x; i < width; i += blockDim.x) {"
        through: "bias[i]);"
        replace: |2-
                  __syncthreads();
                  for (int i = threadIdx.x; i < width; i += blockDim.x) {
                      for (int warp = 1; warp < WARPS; warp++) {
                          gain[0][i] += gain[warp][i];
                          bias[0][i] += bias[warp][i];
                      }
                      atomicAdd(&d_gain[i], gain[0][i]);
                      atomicAdd(&d_bias[i], bias[0][i]);
wrong:
  - name: atomics-only
    why: A warp that has finished its tokens reads the sums while other warps still add to them.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: |2
              {
                  __syncthreads();
        replace: |2
              {
  - name: barrier-only
    why: The four warps still add to the same columns with a plain `+=`.
    fails_with: [shared-race]
    edits:
      - find: "    sums.flush("
        replace: |2-
              __syncthreads();
              sums.flush(
