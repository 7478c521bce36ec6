format: 1
right:
  - name: vote-on-the-condition
    edits:
      - find: "r < count; r +="
        replace: "__syncthreads_or(r < count); r +="
      - find: "        readings[r] = now"
        replace: |2-
                  if (r < count)
                      readings[r] = now
wrong:
  - name: drop-the-last-barrier
    why: Threads that leave early no longer step their cells.
    fails_with: [wrong-result]
    edits:
      - find: |2
              }

              __syncthreads();
        replace: "    }\n\n"
  - name: stronger-fences
    why: No fence brings a missing thread to a barrier.
    fails_with: [divergent-barrier]
    edits:
      - find: "__threadfence_block"
        replace: "__threadfence"
        all: true
  - name: whole-rounds-only
    why: The short round is lost.
    fails_with: [wrong-result]
    edits:
      - find: "r < count; r +="
        replace: "r < count - count % blockDim.x; r +="
  - name: no-guard
    why: The last round has fewer readings than threads.
    fails_with: [out-of-bounds]
    edits:
      - find: "r < count; r +="
        replace: "r - t < count; r +="
  - name: one-thread
    why: Thread 0 steps the whole ring.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: |2-
                  for (int i = t; i < n; i += blockDim.x)
                      next[i]
        replace: |2-
                  for (int i = 0; t == 0 && i < n; i++)
                      next[i]
