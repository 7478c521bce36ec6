format: 1
right:
  - name: event-from-the-default-stream
    edits:
      - find: "    cudaMemset(bins, 0, BINS * sizeof(int));"
        replace: |2-
              cudaMemset(bins, 0, BINS * sizeof(int));
              cudaEvent_t cleared;
              cudaEventCreateWithFlags(&cleared, cudaEventDisableTiming);
              cudaEventRecord(cleared, 0);
              cudaStreamWaitEvent(stream, cleared);
              cudaEventDestroy(cleared);
wrong:
  - name: async-with-no-stream
    why: It is still in the default stream.
    fails_with: [stream-race]
    edits:
      - find: "cudaMemset("
        replace: "cudaMemsetAsync("
  - name: kernel-in-the-default-stream
    why: Now the caller's use of the bins races with it.
    fails_with: [stream-race]
    edits:
      - find: "128, 0, stream>>>"
        replace: "128>>>"
  - name: wait-for-the-device
    why: The host is held up.
    fails_with: [goal-missed]
    edits:
      - find: "    cudaMemset(bins, 0, BINS * sizeof(int));"
        replace: |2-
              cudaMemset(bins, 0, BINS * sizeof(int));
              cudaDeviceSynchronize();
  - name: sleep
    why: A pause changes the odds and orders nothing.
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
