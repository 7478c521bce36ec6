format: 1
right:
  - name: wait-for-each-copy
    why: The host waits for the default stream's copy before it launches, and for its own stream before it reads.
    edits:
      - find: "    erode<<<"
        replace: |2-
              cudaStreamSynchronize(nullptr);
              erode<<<
      - find: "    return result;"
        replace: |2-
              cudaStreamSynchronize(stream);
              return result;
wrong:
  - name: wait-at-the-end-only
    why: The first copy is still in the default stream, which has no order with a non-blocking stream.
    fails_with: [stream-race]
    edits:
      - find: "    return result;"
        replace: |2-
              cudaStreamSynchronize(stream);
              return result;
  - name: one-stream-and-no-wait
    why: An asynchronous download into pageable memory often blocks the host, but CUDA does not promise that.
    from: solution
    fails_with: [host-race]
    edits:
      - find: |2
              cudaStreamSynchronize(stream);
        replace: ""
  - name: blocking-download
    why: Plain `cudaMemcpy` does wait, but it runs in the default stream, so it can run before the kernel.
    from: solution
    fails_with: [stream-race]
    edits:
      - find: "cudaMemcpyAsync(&result"
        through: "cudaStreamSynchronize(stream);"
        replace: "cudaMemcpy(&result, lit, sizeof(int), cudaMemcpyDeviceToHost);"
