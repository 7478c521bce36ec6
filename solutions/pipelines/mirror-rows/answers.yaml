format: 1
right:
  - name: one-barrier-a-round
    why: >-
      One barrier does both jobs: this row has arrived for everyone, and everyone has finished with the
      buffer that the next copy will fill.
    edits:
      - find: "        if (y + 1 < height)"
        through: "wait_prior(1);"
        replace: |2-
                  __pipeline_wait_prior(0);
                  __syncthreads();
                  if (y + 1 < height)
                      __pipeline_memcpy_async(&rows[(y + 1) % 2][x],
                                              &image[(y + 1) * width + x], sizeof(int));
                  __pipeline_commit();
      - find: |-
          1 - x];
                  __syncthreads();
        replace: "1 - x];"
  - name: read-then-copy
    why: >-
      The barrier follows each thread's wait, so the whole row has arrived. It also follows every read
      of the other buffer, so the next copy may go there while this row's result is stored.
    edits:
      - find: "        if (y + 1 < height)"
        through: "- x];\n        __syncthreads();"
        replace: |2-
                  __pipeline_wait_prior(0);
                  __syncthreads();
                  int own = rows[y % 2][x], mirrored = rows[y % 2][width - 1 - x];

                  if (y + 1 < height)
                      __pipeline_memcpy_async(&rows[(y + 1) % 2][x],
                                              &image[(y + 1) * width + x], sizeof(int));
                  __pipeline_commit();
                  out[y * width + x] = own + mirrored;
wrong:
  - name: wait-for-every-group
    why: >-
      The thread now waits for both of its own copies, but still not for the copy of the thread whose
      element it reads.
    fails_with: [shared-race]
    edits:
      - find: "wait_prior(1)"
        replace: "wait_prior(0)"
  - name: wait-for-the-next-row-too
    why: >-
      The result is right, but the next row has already arrived before the work starts, so nothing
      overlaps.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "wait_prior(1)"
        replace: "wait_prior(0)"
  - name: straight-from-global-memory
    why: >-
      There is no race, because nobody reads what the copies bring. They are wasted, and each thread
      waits for its own loads from global memory.
    fails_with: [goal-missed]
    edits:
      - find: "        int *row ="
        through: "- x];"
        replace: |2-
                  const int *row = image + y * width;
                  out[y * width + x] = row[x] + row[width - 1 - x];
