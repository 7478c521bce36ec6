format: 1
right:
  - name: two-slots
    why: >-
      Two slots, each with its own stream, are enough for the copies of one chunk to overlap the kernel
      of the next.
    from: solution
    edits:
      - find: "CHUNK % SLOTS"
        replace: "CHUNK % 2"
wrong:
  - name: destroy-without-waiting
    why: "`cudaStreamDestroy` returns at once, so the caller reads `result` while downloads are still queued."
    from: solution
    fails_with: [host-race]
    edits:
      - find: |2
                  cudaStreamSynchronize(stream);
        replace: ""
  - name: two-streams-for-three-slots
    why: Chunks 0 and 3 use the same slot in different streams, and nothing orders them.
    from: solution
    fails_with: [stream-race]
    edits:
      - find: "streams[slot];"
        replace: "streams[first / CHUNK % 2];"
  - name: one-stream
    why: The result is right, but in one stream no copy can overlap a kernel.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "streams[slot];"
        replace: "streams[0];"
