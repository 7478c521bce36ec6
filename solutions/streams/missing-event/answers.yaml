format: 1
right:
  - name: compare-in-the-second-stream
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
    why: An event that was never recorded holds no work.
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
    why: The event does not capture the search.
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
    why: The host is held up.
    fails_with: [goal-missed]
    edits:
      - find: "    compare<<<blocks, 128, 0, first>>>(left_edges, right_edges, n, result);"
        replace: |2-
              cudaDeviceSynchronize();
              compare<<<blocks, 128, 0, first>>>(left_edges, right_edges, n, result);
  - name: one-stream
    why: The searches can no longer overlap.
    fails_with: [goal-missed]
    edits:
      - find: "0, second>>>"
        replace: "0, first>>>"
