format: 1
right:
  - name: event-back
    why: The event is recorded again after `envelope`, and `capture` waits for it before the free.
    edits:
      - find: "    cudaFreeAsync(levels, capture);"
        replace: |2-
              cudaEventRecord(ready, display);
              cudaStreamWaitEvent(capture, ready);
              cudaFreeAsync(levels, capture);
wrong:
  - name: wait-for-the-same-event
    why: The event was recorded before `envelope`, so the free can still come before that kernel.
    fails_with: [use-after-free]
    edits:
      - find: "    cudaFreeAsync(levels, capture);"
        replace: |2-
              cudaStreamWaitEvent(capture, ready);
              cudaFreeAsync(levels, capture);
  - name: plain-free
    why: For memory from `cudaMallocAsync`, `cudaFree` does not wait for the kernels that use it.
    fails_with: [use-after-free]
    edits:
      - find: "cudaFreeAsync(levels, capture);"
        replace: "cudaFree(levels);"
  - name: never-free
    why: The result is right, but every call leaks the temporary.
    fails_with: [goal-missed]
    edits:
      - find: |2
              cudaFreeAsync(levels, capture);
        replace: ""
  - name: wait-for-the-device
    why: The result is right, but the host waits for the GPU.
    fails_with: [goal-missed]
    edits:
      - find: "    cudaFreeAsync(levels, capture);"
        replace: |2-
              cudaDeviceSynchronize();
              cudaFreeAsync(levels, capture);
