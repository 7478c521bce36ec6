format: 1
wrong:
  - name: fence
    from: solution
    fails_with: [shared-race]
    edits:
      - {find: "__syncthreads();", replace: "__threadfence_block();"}
