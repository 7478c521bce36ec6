format: 1
right:
  - name: one-fixed-array
    edits:
      - find: "extern __shared__ short weights[];"
        replace: "__shared__ short weights[256];"
  - name: store-the-product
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
    why: The values overwrite the weights, now reliably.
    fails_with: [wrong-result]
    edits:
      - find: "    weights[t] = confidence[t];"
        replace: |2-
              weights[t] = confidence[t];
              __syncthreads();
  - name: narrow-type-first
    why: The ints are misaligned when n is odd.
    fails_with: [out-of-bounds]
    edits:
      - find: "extern __shared__ int values[];"
        replace: "int *values = reinterpret_cast<int *>(weights + n);"
  - name: offset-in-the-wrong-unit
    why: n shorts cover half of n ints.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: "(values + n)"
        replace: "(values) + n"
  - name: no-shared-memory
    why: Three loads of each sample.
    fails_with: [goal-missed]
    edits:
      - find: "weights[t] = "
        through: "__syncthreads();"
        replace: ""
      - find: "weights[i] * values[i]"
        replace: "confidence[i] * samples[i]"
  - name: one-thread
    why: Thread 0 does all the loading.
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
