format: 1
right:
  - name: event-from-the-default-stream
    why: The event captures the fill in the default stream, and `stream` waits for it. The host does not.
    edits:
      - find: "    cudaMemset(bins, 0, BINS * sizeof(int));"
        replace: |2-
              cudaMemset(bins, 0, BINS * sizeof(int));
              cudaEvent_t cleared;
              cudaEventCreateWithFlags(&cleared, cudaEventDisableTiming);
              cudaEventRecord(cleared, 0);
              cudaStreamWaitEvent(stream, cleared);
              cudaEventDestroy(cleared);
  - name: own-json-helper
    why: The fill and the kernel are in the same stream. The logging has no effect on the order.
    from: solution
    edits:
      - find: "constexpr int BINS = 16;"
        replace: |-
          #include <cstdio>

          extern "C" void json_log(int pixels)
          {
              printf("{\"pixels\": %d}\n", pixels);
          }

          constexpr int BINS = 16;
      - find: "    tally<<<"
        replace: |2-
              json_log(n);
              tally<<<
wrong:
  - name: async-with-no-stream
    why: Without a stream argument the fill is still in the default stream.
    fails_with: [stream-race]
    edits:
      - find: "cudaMemset("
        replace: "cudaMemsetAsync("
  - name: kernel-in-the-default-stream
    why: >-
      The fill and the kernel are now in order, but the caller uses the bins in `stream`, which does not
      wait for them.
    fails_with: [stream-race]
    edits:
      - find: "128, 0, stream>>>"
        replace: "128>>>"
  - name: wait-for-the-device
    why: The result is right, but the host waits for the GPU.
    fails_with: [goal-missed]
    edits:
      - find: "    cudaMemset(bins, 0, BINS * sizeof(int));"
        replace: |2-
              cudaMemset(bins, 0, BINS * sizeof(int));
              cudaDeviceSynchronize();
  - name: sleep
    why: A pause makes the wrong order less likely, but does not prevent it.
    fails_with: [stream-race]
    edits:
      - find: "constexpr int BINS = 16;"
        replace: |-
          #include <unistd.h>
          constexpr int BINS = 16;
      - find: "    cudaMemset(bins, 0, BINS * sizeof(int));"
        replace: |2-
              cudaMemset(bins, 0, BINS * sizeof(int));
              usleep(1000);
  - name: wait-in-another-thread
    why: "The result is right, but the host still waits for the GPU: it joins a thread that does."
    fails_with: [goal-missed]
    edits:
      - find: "constexpr int BINS"
        replace: |-
          #include <thread>

          constexpr int BINS
      - find: "    tally<<<"
        replace: |2-
              std::thread(cudaDeviceSynchronize).join();
              tally<<<
