format: 1
right:
  - name: ordinary-stream
    edits:
      - find: "cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);"
        replace: "cudaStreamCreate(&stream);"
wrong:
  - name: allocate-on-the-worker
    why: Memory belongs to no thread.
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
    why: A pause changes the odds and orders nothing.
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
    why: One GPU thread marks everything.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "int i = blockIdx.x"
        through: "if (i < n)"
        replace: "for (int i = 0; blockIdx.x == 0 && threadIdx.x == 0 && i < n; i++)"
