format: 1
right:
  - name: no-tile
    why: Each thread computes the value itself.
    edits:
      - {find: "tile[n - 1 - t]", replace: "100 + n - 1 - t"}
wrong:
  - name: fence
    why: A fence waits for nobody.
    fails_with: [shared-race]
    edits:
      - {find: "// TODO: wait here", replace: "__threadfence_block();"}
  - name: barrier-for-some
    why: Half of the threads wait somewhere else.
    fails_with: [divergent-barrier]
    edits:
      - {find: "// TODO: wait here", replace: "if (t < 32) __syncthreads();\n    else __syncthreads();"}
