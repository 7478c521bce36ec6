format: 1
right:
  - name: one-fixed-array
    why: "`weights` is now a separate, fixed-size array, so only `values` uses the dynamic shared memory."
    edits:
      - find: "extern __shared__ short weights[];"
        replace: "__shared__ short weights[256];"
  - name: store-the-product
    why: Only one array is left, and each thread writes its own element before the barrier.
    edits:
      - find: |2
              extern __shared__ short weights[];
        replace: ""
      - find: "weights[t] = "
        through: "samples[t];"
        replace: "values[t] = confidence[t] * samples[t];"
      - find: "weights[i] * "
        replace: ""
wrong:
  - name: barrier-between
    why: The two arrays still start at the same address, so the values now always overwrite the weights.
    fails_with: [wrong-result]
    edits:
      - find: "    weights[t] = confidence[t];"
        replace: |2-
              weights[t] = confidence[t];
              __syncthreads();
  - name: narrow-type-first
    why: When n is odd, the ints start at an address that is not a multiple of 4.
    fails_with: [out-of-bounds]
    edits:
      - find: "extern __shared__ int values[];"
        replace: "int *values = reinterpret_cast<int *>(weights + n);"
  - name: offset-in-the-wrong-unit
    why: The offset is n shorts, which is only half of n ints, so the arrays overlap.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: "(values + n)"
        replace: "(values) + n"
  - name: no-shared-memory
    why: The result is right, but each sample is loaded from global memory three times.
    fails_with: [goal-missed]
    edits:
      - find: "    weights[t] = confidence[t];\n    values[t] = samples[t];\n    __syncthreads();\n\n"
        replace: ""
      - find: |2
                  sum += weights[i] * values[i];
        replace: |2
                  sum += confidence[i] * samples[i];
  - name: one-thread
    why: The result is right, but thread 0 does all the loading.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "    weights[t] = "
        through: "samples[t];"
        replace: |2-
              for (int i = 0; t == 0 && i < n; i++) {
                  weights[i] = confidence[i];
                  values[i] = samples[i];
              }
