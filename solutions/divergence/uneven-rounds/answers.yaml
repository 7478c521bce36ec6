format: 1
right:
  - name: vote-on-the-condition
    why: "`__syncthreads_or` gives all threads the same answer, so all make the same number of rounds."
    edits:
      - find: "r < count; r +="
        replace: "__syncthreads_or(r < count); r +="
      - find: "        readings[r] = now"
        replace: |2-
                  if (r < count)
                      readings[r] = now
wrong:
  - name: drop-the-last-barrier
    why: Threads that leave the loop early no longer update their cells in the last step.
    fails_with: [wrong-result]
    edits:
      - find: |2
              }

              __syncthreads();
        replace: "    }\n\n"
  - name: stronger-fences
    why: Some threads still leave the loop a round early, and wait at a different barrier.
    fails_with: [divergent-barrier]
    edits:
      - find: "__threadfence_block"
        replace: "__threadfence"
        all: true
  - name: whole-rounds-only
    why: The last, short round is left out, so its readings and its step are missing.
    fails_with: [wrong-result]
    edits:
      - find: "r < count; r +="
        replace: "r < count - count % blockDim.x; r +="
  - name: no-guard
    why: In the last round, threads without a reading go past the end of `sensors` and `readings`.
    fails_with: [out-of-bounds]
    edits:
      - find: "r < count; r +="
        replace: "r - t < count; r +="
  - name: one-thread
    why: The result is right, but thread 0 steps the whole ring.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: |2-
                  for (int i = t; i < n; i += blockDim.x)
                      next[i]
        replace: |2-
                  for (int i = 0; t == 0 && i < n; i++)
                      next[i]
