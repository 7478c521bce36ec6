format: 1
right:
  - name: read-before-the-last-barrier
    why: >-
      The row sums are now read before the round's last barrier, which separates that read from the next
      round's writes.
    edits:
      - find: |2
                  float2 sum = part[col * cols];
        replace: ""
      - find: "        if (me == 0) {"
        replace: |2-
                  float2 sum = part[col * cols];
                  if (me == 0) {
  - name: two-buffers
    why: The next round writes the other buffer, and several barriers pass before this one is written again.
    edits:
      - find: "float2 part[];"
        replace: "float2 buffers[];"
      - find: "        part[me] = times(entry, x);"
        replace: |2-
                  float2 *part = buffers + round % 2 * rows * cols;
                  part[me] = times(entry, x);
wrong:
  - name: barrier-after-the-loop
    why: The race is between one round and the next, and a barrier after the loop is not between them.
    fails_with: [shared-race]
    edits:
      - find: "    if (me < cols)"
        replace: |2-
              __syncthreads();
              if (me < cols)
  - name: barrier-before-the-read
    why: The read and the next round's write both come after the new barrier.
    fails_with: [shared-race]
    edits:
      - find: "        float2 sum = part"
        replace: |2-
                  __syncthreads();
                  float2 sum = part
  - name: fence
    why: A fence orders only the calling thread's own accesses. It does not make any thread wait.
    fails_with: [shared-race]
    edits:
      - find: "        x = make_float2(sum.x / mean, sum.y / mean);"
        replace: |2-
                  x = make_float2(sum.x / mean, sum.y / mean);
                  __threadfence_block();
  - name: syncwarp
    why: "`__syncwarp()` waits for one warp only, and the two threads can be in different warps."
    fails_with: [shared-race]
    edits:
      - find: "        x = make_float2(sum.x / mean, sum.y / mean);"
        replace: |2-
                  x = make_float2(sum.x / mean, sum.y / mean);
                  __syncwarp();
  - name: one-thread
    why: The result is right, but thread 0 sums every row.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "        for (int live"
        through: "\n        }"
        replace: |2-
                  for (int i = 0; me == 0 && i < rows * cols; i++)
                      if (i % cols)
                          part[i - i % cols] = plus(part[i - i % cols], part[i]);
