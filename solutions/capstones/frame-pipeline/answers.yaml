format: 1
right:
  - name: one-host-wait
    from: solution
    edits:
      - find: "cudaEventSynchronize(filled[slot]);"
        replace: "cudaEventSynchronize(emptied[slot]);"
      - find: |2
                  cudaStreamWaitEvent(upload, emptied[slot]);
        replace: ""
wrong:
  - name: staging-unprotected
    why: The first fault is left.
    from: solution
    fails_with: [host-race]
    edits:
      - find: |2
                  cudaEventSynchronize(filled[slot]);
        replace: ""
  - name: image-unprotected
    why: The third fault is left.
    from: solution
    fails_with: [stream-race]
    edits:
      - find: |2
                  cudaStreamWaitEvent(upload, emptied[slot]);
        replace: ""
  - name: free-as-a-wait
    why: No free waits for the last download.
    from: solution
    fails_with: [host-race]
    edits:
      - find: "cudaStreamSynchronize(compute);"
        replace: "cudaStreamSynchronize(upload);"
  - name: wait-every-frame
    why: Nothing overlaps any more.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "cudaEventSynchronize(filled[slot]);"
        replace: "cudaStreamSynchronize(compute);"
