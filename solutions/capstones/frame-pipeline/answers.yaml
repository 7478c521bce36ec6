format: 1
right:
  - name: one-host-wait
    why: >-
      When the kernel of two frames ago has finished, its upload has too, so both of this slot's buffers
      are free.
    from: solution
    edits:
      - find: "cudaEventSynchronize(filled[slot]);"
        replace: "cudaEventSynchronize(emptied[slot]);"
      - find: |2
                  cudaStreamWaitEvent(upload, emptied[slot]);
        replace: ""
wrong:
  - name: staging-unprotected
    why: The host can refill a staging buffer before its last upload has read it.
    from: solution
    fails_with: [host-race]
    edits:
      - find: |2
                  cudaEventSynchronize(filled[slot]);
        replace: ""
  - name: image-unprotected
    why: An upload can overwrite an image that the kernel of two frames ago still reads.
    from: solution
    fails_with: [stream-race]
    edits:
      - find: |2
                  cudaStreamWaitEvent(upload, emptied[slot]);
        replace: ""
  - name: free-as-a-wait
    why: The function waits for the uploads only, so the caller can read `counts` before the last download.
    from: solution
    fails_with: [host-race]
    edits:
      - find: "cudaStreamSynchronize(compute);"
        replace: "cudaStreamSynchronize(upload);"
  - name: wait-every-frame
    why: The result is right, but no upload can overlap a kernel.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "cudaEventSynchronize(filled[slot]);"
        replace: "cudaStreamSynchronize(compute);"
