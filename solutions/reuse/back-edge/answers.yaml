format: 1
right:
  - name: read-before-the-last-barrier
    why: No new barrier is needed.
    edits:
      - find: |2
                  float2 sum = part[col * cols];
        replace: ""
      - find: "        if (me == 0) {"
        replace: |2-
                  float2 sum = part[col * cols];
                  if (me == 0) {
  - name: two-buffers
    edits:
      - find: "float2 part[];"
        replace: "float2 buffers[];"
      - find: "        part[me] = times(entry, x);"
        replace: |2-
                  float2 *part = buffers + round % 2 * rows * cols;
                  part[me] = times(entry, x);
wrong:
  - name: barrier-after-the-loop
    why: It is not on the back edge.
    fails_with: [shared-race]
    edits:
      - find: "    if (me < cols)"
        replace: |2-
              __syncthreads();
              if (me < cols)
  - name: barrier-before-the-read
    why: Both accesses come after it.
    fails_with: [shared-race]
    edits:
      - find: "        float2 sum = part"
        replace: |2-
                  __syncthreads();
                  float2 sum = part
  - name: fence
    why: A fence orders the caller's own accesses and waits for nobody.
    fails_with: [shared-race]
    edits:
      - find: "        x = make_float2(sum.x / mean, sum.y / mean);"
        replace: |2-
                  x = make_float2(sum.x / mean, sum.y / mean);
                  __threadfence_block();
  - name: syncwarp
    why: The two threads can be in different warps.
    fails_with: [shared-race]
    edits:
      - find: "        x = make_float2(sum.x / mean, sum.y / mean);"
        replace: |2-
                  x = make_float2(sum.x / mean, sum.y / mean);
                  __syncwarp();
  - name: one-thread
    why: Thread 0 sums every row.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "        for (int live"
        through: "\n        }"
        replace: |2-
                  for (int i = 0; me == 0 && i < rows * cols; i++)
                      if (i % cols)
                          part[i - i % cols] = plus(part[i - i % cols], part[i]);
