format: 1
right:
  - name: compare-in-the-second-stream
    why: >-
      One event orders `compare` after the left search, and a second record orders the caller's stream
      after `compare`.
    edits:
      - find: "    compare<<<blocks, 128, 0, first>>>(left_edges, right_edges, n, result);"
        replace: |2-
              cudaEvent_t done;
              cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
              cudaEventRecord(done, first);
              cudaStreamWaitEvent(second, done);
              compare<<<blocks, 128, 0, second>>>(left_edges, right_edges, n, result);
              cudaEventRecord(done, second);
              cudaStreamWaitEvent(first, done);
              cudaEventDestroy(done);
wrong:
  - name: wait-before-the-record
    why: When the wait is called, the event has never been recorded, so there is nothing to wait for.
    from: solution
    fails_with: [stream-race]
    edits:
      - find: |2
              cudaEventRecord(right_done, second);
        replace: ""
      - find: "    cudaEventDestroy"
        replace: |2-
              cudaEventRecord(right_done, second);
              cudaEventDestroy
  - name: record-before-the-launch
    why: The event is recorded before the search is queued, so it does not capture the search.
    from: solution
    fails_with: [stream-race]
    edits:
      - find: |2
              edges<<<blocks, 128, 0, second>>>(right, n, right_edges);
        replace: ""
      - find: "    cudaStreamWaitEvent"
        replace: |2-
              edges<<<blocks, 128, 0, second>>>(right, n, right_edges);
              cudaStreamWaitEvent
  - name: wait-for-the-device
    why: The result is right, but the host waits for the GPU.
    fails_with: [goal-missed]
    edits:
      - find: "    compare<<<blocks, 128, 0, first>>>(left_edges, right_edges, n, result);"
        replace: |2-
              cudaDeviceSynchronize();
              compare<<<blocks, 128, 0, first>>>(left_edges, right_edges, n, result);
  - name: one-stream
    why: The result is right, but the two searches can no longer overlap.
    fails_with: [goal-missed]
    edits:
      - find: "0, second>>>"
        replace: "0, first>>>"
  - name: idle-second-stream
    why: >-
      The result is right, but the second stream runs only an empty kernel, and the two searches cannot
      overlap.
    from: one-stream
    fails_with: [goal-missed]
    edits:
      - find: "// Finds the edges"
        replace: |-
          __global__ void warm_up()
          {
          }

          // Finds the edges
      - find: "    int blocks ="
        replace: |2-
              warm_up<<<1, 1, 0, second>>>();
              int blocks =
