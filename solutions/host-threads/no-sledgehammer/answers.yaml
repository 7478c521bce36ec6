format: 1
right:
  - name: created-stream
    why: A created stream means the same on both threads, and holds only the marking.
    edits:
      - find: |2
              mark_invalid<<<(n + 127) / 128, 128>>>(distances, n, limit, matches);
        replace: |2
              cudaStream_t stream;
              cudaStreamCreate(&stream);
              mark_invalid<<<(n + 127) / 128, 128, 0, stream>>>(distances, n, limit,
                                                                matches);
      - find: |2
                  cudaDeviceSynchronize();
        replace: |2
                  cudaStreamSynchronize(stream);
      - find: |2
              cudaFreeHost(matches);
        replace: |2
              cudaStreamDestroy(stream);
              cudaFreeHost(matches);
wrong:
  - name: null-stream
    why: On the worker, `nullptr` is the worker's own stream, which is empty.
    fails_with: [host-race]
    edits:
      - find: "cudaDeviceSynchronize();"
        replace: "cudaStreamSynchronize(nullptr);"
  - name: record-on-the-worker
    why: Recorded on the worker, the event captures the worker's empty stream and not the kernel.
    from: solution
    fails_with: [host-race]
    edits:
      - find: |2
              cudaEventRecord(marked);
        replace: ""
      - find: "        cudaEventSynchronize(marked);"
        replace: |2-
                  cudaEventRecord(marked);
                  cudaEventSynchronize(marked);
  - name: legacy-stream
    why: The legacy stream waits for all ordinary streams, and the renderer's is one of them.
    fails_with: [goal-missed]
    edits:
      - find: "cudaDeviceSynchronize();"
        replace: "cudaStreamSynchronize(cudaStreamLegacy);"
