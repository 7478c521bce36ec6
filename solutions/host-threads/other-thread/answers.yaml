format: 1
right:
  - name: wait-before-the-worker-starts
    why: The main thread waits for its own stream, and starting the worker passes that order on.
    edits:
      - find: "    mark_invalid<<<(n + 127) / 128, 128>>>(distances, n, limit, matches);"
        replace: |2-
              mark_invalid<<<(n + 127) / 128, 128>>>(distances, n, limit, matches);
              cudaStreamSynchronize(nullptr);
  - name: wait-for-the-device
    why: >-
      `cudaDeviceSynchronize()` waits for the streams of all threads. It is slow, but nothing here
      forbids it.
    edits:
      - find: "cudaStreamSynchronize(nullptr);"
        replace: "cudaDeviceSynchronize();"
wrong:
  - name: name-the-per-thread-stream
    why: On the worker, `cudaStreamPerThread` is the worker's own stream, which is empty.
    fails_with: [host-race]
    edits:
      - find: "cudaStreamSynchronize(nullptr);"
        replace: "cudaStreamSynchronize(cudaStreamPerThread);"
  - name: allocate-on-a-worker
    why: It does not matter which thread allocates. The worker still waits for its own empty stream.
    fails_with: [host-race]
    edits:
      - find: |2
              cudaHostAlloc(&matches, n * sizeof(float), cudaHostAllocMapped);
        replace: |2
              std::thread([&] {
                  cudaHostAlloc(&matches, n * sizeof(float), cudaHostAllocMapped);
              }).join();
  - name: on-the-host
    why: The kernel still runs, but the host computes the values that are dumped.
    fails_with: [goal-missed]
    edits:
      - find: "    mark_invalid<<<(n + 127) / 128, 128>>>(distances, n, limit, matches);"
        replace: |2-
              mark_invalid<<<(n + 127) / 128, 128>>>(distances, n, limit, matches);
              cudaMemcpy(matches, distances, n * sizeof(float), cudaMemcpyDeviceToHost);
              for (int i = 0; i < n; i++)
                  matches[i] = matches[i] <= limit ? matches[i] : NAN;
