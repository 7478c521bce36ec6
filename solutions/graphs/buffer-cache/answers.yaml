format: 1
right:
  - name: the-runtime-pool
    why: The runtime's own pool reuses memory between streams only when their order makes that safe.
    edits:
      - find: "        if (idle.empty()) {"
        through: |-
          pop_back();
                  }
        replace: "        cudaMallocAsync(&buffer.data, MAX_SAMPLES * sizeof(int), stream);"
      - find: "idle.push_back(buffer);"
        replace: "cudaFreeAsync(buffer.data, stream);"
wrong:
  - name: record-when-taken
    why: >-
      The event is recorded in the stream that takes the buffer, so it does not capture the last user's
      kernels.
    from: solution
    fails_with: [stream-race]
    edits:
      - find: |2
                  cudaEventRecord(buffer.unused, stream);
        replace: ""
      - find: "            cudaStreamWaitEvent"
        replace: |2-
                      cudaEventRecord(buffer.unused, stream);
                      cudaStreamWaitEvent
  - name: wait-when-given-back
    why: The buffer is really idle when it enters the cache, but the host now waits for every request.
    fails_with: [goal-missed]
    edits:
      - find: "        idle.push_back"
        replace: |2-
                  cudaStreamSynchronize(stream);
                  idle.push_back
