format: 1
right:
  - name: created-stream
    edits:
      - find: "    mark_invalid<<<(n + 127) / 128, 128>>>(distances, n, limit, matches);"
        replace: |2-
              cudaStream_t stream;
              cudaStreamCreate(&stream);
              mark_invalid<<<(n + 127) / 128, 128, 0, stream>>>(distances, n, limit, matches);
      - find: "cudaDeviceSynchronize();"
        replace: "cudaStreamSynchronize(stream);"
      - find: "    cudaFreeHost(matches);"
        replace: |2-
              cudaStreamDestroy(stream);
              cudaFreeHost(matches);
wrong:
  - name: null-stream
    why: That is the worker's own stream.
    fails_with: [host-race]
    edits:
      - find: "cudaDeviceSynchronize();"
        replace: "cudaStreamSynchronize(nullptr);"
  - name: record-on-the-worker
    why: It captures the worker's empty stream.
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
    why: The same sledgehammer under another name.
    fails_with: [goal-missed]
    edits:
      - find: "cudaDeviceSynchronize();"
        replace: "cudaStreamSynchronize(cudaStreamLegacy);"
