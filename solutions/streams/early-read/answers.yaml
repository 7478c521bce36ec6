format: 1
right:
  - name: event
    why: The event is recorded after the copy, and the host waits for it before reading.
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
    why: The loop ends only when the query reports that the stream has finished, which orders like a wait.
    edits:
      - find: "    cudaMemcpyAsync(counts, on_device, bytes, cudaMemcpyDeviceToHost, stream);"
        replace: |2-
              cudaMemcpyAsync(counts, on_device, bytes, cudaMemcpyDeviceToHost, stream);
              while (cudaStreamQuery(stream) == cudaErrorNotReady) {
              }
wrong:
  - name: wait-before-the-copy
    why: >-
      The wait covers only the kernel. The copy is queued after it, and the host reads without waiting
      for that.
    fails_with: [host-race]
    edits:
      - find: "    count_loud<<<seconds, 128, 0, stream>>>(samples, limit, on_device);"
        replace: |2-
              count_loud<<<seconds, 128, 0, stream>>>(samples, limit, on_device);
              cudaStreamSynchronize(stream);
  - name: blocking-copy
    why: The copy goes to the default stream, which does not wait for the kernel in a non-blocking stream.
    fails_with: [stream-race]
    edits:
      - find: "cudaMemcpyAsync(counts, on_device, bytes, cudaMemcpyDeviceToHost, stream);"
        replace: "cudaMemcpy(counts, on_device, bytes, cudaMemcpyDeviceToHost);"
  - name: ask-once
    why: The query can answer "not ready", and the host reads anyway.
    fails_with: [host-race]
    edits:
      - find: "    cudaMemcpyAsync(counts, on_device, bytes, cudaMemcpyDeviceToHost, stream);"
        replace: |2-
              cudaMemcpyAsync(counts, on_device, bytes, cudaMemcpyDeviceToHost, stream);
              cudaStreamQuery(stream);
  - name: sleep
    why: A pause makes the wrong order less likely, but does not prevent it.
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
    why: The result is right, but the host does the counting.
    fails_with: [goal-missed]
    edits:
      - find: |2
              count_loud<<<seconds, 128, 0, stream>>>(samples, limit, on_device);
              cudaMemcpyAsync(counts, on_device, bytes, cudaMemcpyDeviceToHost, stream);
        replace: |2
              for (int i = 0; i < seconds; i++) {
                  int second[128];
                  cudaMemcpy(second, samples + i * 128, sizeof second,
                             cudaMemcpyDeviceToHost);
                  counts[i] = 0;
                  for (int sample : second)
                      counts[i] += sample > limit;
              }
