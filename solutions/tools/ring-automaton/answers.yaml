format: 1
right:
  - name: two-buffers
    why: >-
      Each step reads one buffer and writes the other, so one barrier a step is enough. The blocks add to
      `alive` with atomics.
    edits:
      - {find: "cell[CELLS];", replace: "cell[2][CELLS];"}
      - {find: "cell[t] = rings", replace: "cell[0][t] = rings"}
      - {find: "left = cell[", replace: "left = cell[step % 2]["}
      - {find: "right = cell[", replace: "right = cell[step % 2]["}
      - {find: "cell[t] = left", replace: "cell[1 - step % 2][t] = left"}
      - {find: "alive[t] += cell[t];", replace: "atomicAdd(&alive[t], cell[steps % 2][t]);"}
wrong:
  - name: only-what-racecheck-reports
    why: racecheck is now silent, but it never looks at global memory. The blocks still lose updates of `alive`.
    fails_with: [global-race]
    edits:
      - find: "        cell[t] = left"
        replace: |2-
                  __syncthreads();
                  cell[t] = left
  - name: warp-barrier
    why: Cells 31 and 32 are neighbours, and their threads are in different warps.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: |-
          __syncthreads();
                  cell[t] = left
        replace: |-
          __syncwarp();
                  cell[t] = left
