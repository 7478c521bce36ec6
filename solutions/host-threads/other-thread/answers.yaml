format: 1
right:
  - name: wait-before-the-worker-starts
    edits:
      - find: "    mark_invalid<<<(n + 127) / 128, 128>>>(distances, n, limit, matches);"
        replace: |2-
              mark_invalid<<<(n + 127) / 128, 128>>>(distances, n, limit, matches);
              cudaStreamSynchronize(nullptr);
  - name: wait-for-the-device
    edits:
      - find: "cudaStreamSynchronize(nullptr);"
        replace: "cudaDeviceSynchronize();"
wrong:
  - name: name-the-per-thread-stream
    why: On the worker, that is still the worker's stream.
    fails_with: [host-race]
    edits:
      - find: "cudaStreamSynchronize(nullptr);"
        replace: "cudaStreamSynchronize(cudaStreamPerThread);"
  - name: allocate-on-a-worker
    why: Memory belongs to no thread.
    fails_with: [host-race]
    edits:
      - find: "cudaHostAlloc(&matches, n * sizeof(float), cudaHostAllocMapped);"
        replace: "std::thread([&] { cudaHostAlloc(&matches, n * sizeof(float), cudaHostAllocMapped); }).join();"
  - name: on-the-host
    why: The kernel still runs, but the host makes the result.
    fails_with: [goal-missed]
    edits:
      - find: "    mark_invalid<<<(n + 127) / 128, 128>>>(distances, n, limit, matches);"
        replace: |2-
              mark_invalid<<<(n + 127) / 128, 128>>>(distances, n, limit, matches);
              cudaMemcpy(matches, distances, n * sizeof(float), cudaMemcpyDeviceToHost);
              for (int i = 0; i < n; i++)
                  matches[i] = matches[i] <= limit ? matches[i] : NAN;
