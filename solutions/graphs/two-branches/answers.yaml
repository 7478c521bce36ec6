format: 1
right:
  - name: one-event-twice
    why: >-
      A wait uses what the event had captured when the wait was called, so the same event can serve for
      the fork and then for the join.
    from: solution
    edits:
      - find: "forked, joined;"
        replace: "edge;"
      - find: |2
              cudaEventCreateWithFlags(&joined, cudaEventDisableTiming);
        replace: ""
      - find: |2
              cudaEventDestroy(joined);
        replace: ""
      - find: "forked"
        replace: "edge"
        all: true
      - find: "joined"
        replace: "edge"
        all: true
wrong:
  - name: join-at-the-end
    why: The capture is legal, but the graph has no edge from `make_gate` to `combine`.
    from: solution
    fails_with: [stream-race]
    edits:
      - find: |2
              combine<<<1, n, 0, stream>>>(gate, value, out);
        replace: ""
      - find: "    cudaEventRecord(joined"
        replace: |2-
              combine<<<1, n, 0, stream>>>(gate, value, out);
              cudaEventRecord(joined
  - name: one-stream
    why: All three kernels are captured, but as a chain, so the branches cannot overlap.
    fails_with: [goal-missed]
    edits:
      - find: "0, side>>>"
        replace: "0, stream>>>"
