# Edits of the starter, or with `from: solution` of the model answer. `warpbook verify` tries each.
format: 1
right:
  - name: wait-for-the-device
    from: solution
    edits:
      - {find: "cudaStreamSynchronize(0);", replace: "cudaDeviceSynchronize();"}
wrong:
  - name: wait-too-late
    why: The host has read the squares by then.
    fails_with: [host-race]
    edits:
      - {find: "cudaFreeHost(", replace: "cudaStreamSynchronize(0); cudaFreeHost("}
  - name: one-thread
    why: It is right, but no longer parallel.
    from: solution
    fails_with: [goal-missed]
    edits:
      - {find: "if (i < n)", replace: "for (; i < n; i++)"}
      - {find: "(n + 127) / 128, 128", replace: "1, 1"}
