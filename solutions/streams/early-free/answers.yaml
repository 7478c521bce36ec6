format: 1
right:
  - name: event-back
    edits:
      - find: "    cudaFreeAsync(levels, capture);"
        replace: |2-
              cudaEventRecord(ready, display);
              cudaStreamWaitEvent(capture, ready);
              cudaFreeAsync(levels, capture);
wrong:
  - name: wait-for-the-same-event
    why: It was recorded before the last use.
    fails_with: [use-after-free]
    edits:
      - find: "    cudaFreeAsync(levels, capture);"
        replace: |2-
              cudaStreamWaitEvent(capture, ready);
              cudaFreeAsync(levels, capture);
  - name: plain-free
    why: It does not wait for stream-ordered memory.
    fails_with: [use-after-free]
    edits:
      - find: "cudaFreeAsync(levels, capture);"
        replace: "cudaFree(levels);"
  - name: never-free
    why: A leak on every call.
    fails_with: [goal-missed]
    edits:
      - find: |2
              cudaFreeAsync(levels, capture);
        replace: ""
  - name: wait-for-the-device
    why: The host is held up.
    fails_with: [goal-missed]
    edits:
      - find: "    cudaFreeAsync(levels, capture);"
        replace: |2-
              cudaDeviceSynchronize();
              cudaFreeAsync(levels, capture);
