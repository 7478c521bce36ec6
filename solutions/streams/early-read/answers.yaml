format: 1
right:
  - name: event
    edits:
      - find: "    cudaMemcpyAsync(counts, on_device, bytes, cudaMemcpyDeviceToHost, stream);"
        replace: |2-
              cudaMemcpyAsync(counts, on_device, bytes, cudaMemcpyDeviceToHost, stream);
              cudaEvent_t copied;
              cudaEventCreateWithFlags(&copied, cudaEventDisableTiming);
              cudaEventRecord(copied, stream);
              cudaEventSynchronize(copied);
              cudaEventDestroy(copied);
  - name: poll
    edits:
      - find: "    cudaMemcpyAsync(counts, on_device, bytes, cudaMemcpyDeviceToHost, stream);"
        replace: |2-
              cudaMemcpyAsync(counts, on_device, bytes, cudaMemcpyDeviceToHost, stream);
              while (cudaStreamQuery(stream) == cudaErrorNotReady) {
              }
wrong:
  - name: wait-before-the-copy
    why: A wait covers only what is already queued.
    fails_with: [host-race]
    edits:
      - find: "    count_loud<<<seconds, 128, 0, stream>>>(samples, limit, on_device);"
        replace: |2-
              count_loud<<<seconds, 128, 0, stream>>>(samples, limit, on_device);
              cudaStreamSynchronize(stream);
  - name: blocking-copy
    why: It goes to the default stream, which does not wait for the kernel.
    fails_with: [stream-race]
    edits:
      - find: "cudaMemcpyAsync(counts, on_device, bytes, cudaMemcpyDeviceToHost, stream);"
        replace: "cudaMemcpy(counts, on_device, bytes, cudaMemcpyDeviceToHost);"
  - name: ask-once
    why: The answer may be "not yet".
    fails_with: [host-race]
    edits:
      - find: "    cudaMemcpyAsync(counts, on_device, bytes, cudaMemcpyDeviceToHost, stream);"
        replace: |2-
              cudaMemcpyAsync(counts, on_device, bytes, cudaMemcpyDeviceToHost, stream);
              cudaStreamQuery(stream);
  - name: sleep
    why: A pause changes the odds and orders nothing.
    fails_with: [host-race]
    edits:
      - find: "__global__ void count_loud(const int *samples, int limit, int *counts)"
        replace: |-
          #include <unistd.h>
          __global__ void count_loud(const int *samples, int limit, int *counts)
      - find: "    cudaMemcpyAsync(counts, on_device, bytes, cudaMemcpyDeviceToHost, stream);"
        replace: |2-
              cudaMemcpyAsync(counts, on_device, bytes, cudaMemcpyDeviceToHost, stream);
              usleep(1000);
  - name: on-the-host
    why: The host does the counting.
    fails_with: [goal-missed]
    edits:
      - find: "    count_loud<<<seconds, 128, 0, stream>>>(samples, limit, on_device);"
        through: "cudaMemcpyAsync(counts, on_device, bytes, cudaMemcpyDeviceToHost, stream);"
        replace: |2-
              for (int i = 0; i < seconds; i++) {
                  int second[128];
                  cudaMemcpy(second, samples + i * 128, sizeof second, cudaMemcpyDeviceToHost);
                  counts[i] = 0;
                  for (int sample : second)
                      counts[i] += sample > limit;
              }
