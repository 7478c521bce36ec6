format: 1
right:
  - name: wait-for-an-event
    why: >-
      All three tasks are in one stream, and the host reads only after an event that follows the
      download.
    from: solution
    edits:
      - find: "    cudaStreamSynchronize(stream);"
        replace: |2-
              cudaEvent_t done;
              cudaEventCreate(&done);
              cudaEventRecord(done, stream);
              cudaEventSynchronize(done);
              cudaEventDestroy(done);
  - name: pinned-result
    why: >-
      The download into pinned memory is in the same stream, and the host waits for that stream before
      it reads.
    from: solution
    edits:
      - find: "    int result = 0;"
        through: "return result;"
        replace: |2-
              int *pinned;
              cudaMallocHost(&pinned, sizeof(int));
              cudaMemcpyAsync(pinned, lit, sizeof(int), cudaMemcpyDeviceToHost, stream);
              cudaStreamSynchronize(stream);
              int result = *pinned;
              cudaFreeHost(pinned);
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
  - name: wait-for-each-copy
    why: >-
      Both races are gone. But the first copy is in the default stream, so waiting for it also waits for
      the work that others have in blocking streams.
    fails_with: [goal-missed]
    edits:
      - find: "    erode<<<"
        replace: |2-
              cudaStreamSynchronize(nullptr);
              erode<<<
      - find: "    return result;"
        replace: |2-
              cudaStreamSynchronize(stream);
              return result;
  - name: all-in-the-default-stream
    why: >-
      The three tasks are in order, but the default stream first waits for the work that others have in
      blocking streams.
    fails_with: [goal-missed]
    edits:
      - find: "<<<1, n, 0, stream>>>"
        replace: "<<<1, n>>>"
      - find: "cudaMemcpyAsync(&result"
        through: "stream);"
        replace: "cudaMemcpy(&result, lit, sizeof(int), cudaMemcpyDeviceToHost);"
