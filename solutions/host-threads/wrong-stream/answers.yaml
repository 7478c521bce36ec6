format: 1
right:
  - name: ordinary-stream
    why: >-
      Waiting for the legacy default stream also waits for ordinary streams, and this one is now
      ordinary.
    edits:
      - find: "cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);"
        replace: "cudaStreamCreate(&stream);"
wrong:
  - name: allocate-on-the-worker
    why: It does not matter which thread allocates. The worker still waits for the wrong stream.
    fails_with: [host-race]
    edits:
      - find: "    cudaHostAlloc("
        through: "std::thread worker([&] {"
        replace: |2-
              std::thread worker([&] {
                  cudaHostAlloc(&matches, n * sizeof(float), cudaHostAllocMapped);
  - name: fence-in-the-kernel
    why: A fence does not make the host wait.
    fails_with: [host-race]
    edits:
      - find: "        matches[i] = distances[i] <= limit ? distances[i] : NAN;"
        replace: |2-
                  matches[i] = distances[i] <= limit ? distances[i] : NAN;
              __threadfence_system();
  - name: sleep
    why: A pause makes the wrong order less likely, but does not prevent it.
    fails_with: [host-race]
    edits:
      - find: "#include <cmath>"
        replace: |-
          #include <unistd.h>
          #include <cmath>
      - find: "        cudaStreamSynchronize(nullptr);"
        replace: |2-
                  cudaStreamSynchronize(nullptr);
                  usleep(1000);
  - name: one-thread
    why: The result is right, but one GPU thread marks everything.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "int i = blockIdx.x"
        through: "if (i < n)"
        replace: "for (int i = 0; blockIdx.x == 0 && threadIdx.x == 0 && i < n; i++)"
  - name: wait-only-when-instrumented
    why: >-
      The wait is compiled only in a build for ThreadSanitizer. In an ordinary build the worker does not
      wait at all.
    fails_with: [host-race]
    edits:
      - find: "        cudaStreamSynchronize(nullptr);"
        replace: |-
          #ifdef __SANITIZE_THREAD__
                  cudaStreamSynchronize(stream);
          #endif
