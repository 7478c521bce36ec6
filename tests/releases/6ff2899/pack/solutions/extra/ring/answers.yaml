# Edits of the starter, or with `from: solution` of the model answer. `warpbook verify` tries each.
format: 1
right:
  - name: write-to-the-neighbour
    from: solution
    edits:
      - {find: "ring[t] =", replace: "ring[(t + n - 1) % n] ="}
      - {find: "= ring[(t + 1) % n]", replace: "= ring[t]"}
wrong:
  - name: fence
    why: A fence orders the caller's own accesses, and waits for nobody.
    from: solution
    fails_with: [shared-race]
    edits:
      - {find: "__syncthreads();", replace: "__threadfence_block();"}
  - name: one-thread
    why: It cannot race, because it is no longer parallel.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "data[t] = ring[(t + 1) % n];"
        replace: "for (int i = 0; t == 0 && i < n; i++) data[i] = ring[(i + 1) % n];"
