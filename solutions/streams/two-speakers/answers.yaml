format: 1
right:
  - name: a-slot-for-each-channel
    why: Each stream writes and reads its own element of `volume`.
    edits:
      - find: "int volume;"
        replace: "int volume[2];"
      - find: |
          (int *samples)
        replace: |
          (int *samples, int slot)
      - find: "*= volume;"
        replace: "*= volume[slot];"
      - find: |
          const int *level,
        replace: |
          const int *level, int slot,
      - find: "sizeof(int), 0,"
        replace: "sizeof(int), slot * sizeof(int),"
      - find: ">>>(samples)"
        replace: ">>>(samples, slot)"
      - find: "[0], "
        replace: "[0], 0, "
      - find: "[1], "
        replace: "[1], 1, "
wrong:
  - name: one-stream
    why: >-
      The channels no longer race for `volume`, but they cannot overlap. And the caller uses the right
      channel in `right_stream`, which is not ordered with `left_stream`.
    fails_with: [stream-race]
    edits:
      - find: "[1], right_stream"
        replace: "[1], left_stream"
  - name: blocking-copy
    why: >-
      The copy now goes to the default stream, which is not ordered with either kernel's non-blocking
      stream.
    fails_with: [stream-race]
    edits:
      - find: "cudaMemcpyToSymbolAsync("
        through: "stream);"
        replace: "cudaMemcpyToSymbol(volume, level, sizeof(int));"
  - name: swapped-streams
    why: >-
      The caller fills and reads each channel in that channel's stream. A kernel in the other stream is
      not ordered with that work.
    from: solution
    fails_with: [stream-race]
    edits:
      - find: "[0], left_stream"
        replace: "[0], right_stream"
      - find: "[1], right_stream"
        replace: "[1], left_stream"
  - name: new-streams
    why: >-
      The channels can overlap, but nothing orders the new streams with the caller's work on the
      samples.
    from: solution
    fails_with: [stream-race]
    edits:
      - find: "    queue_channel(left,"
        through: "right_stream);"
        replace: |2-
              cudaStream_t own[2];
              for (cudaStream_t &stream : own)
                  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
              queue_channel(left, n, &levels[0], own[0]);
              queue_channel(right, n, &levels[1], own[1]);
              for (cudaStream_t stream : own)
                  cudaStreamDestroy(stream);
  - name: event-between-the-channels
    why: >-
      The result is right, but the right channel cannot start until the left one has finished.
    fails_with: [goal-missed]
    edits:
      - find: "    queue_channel(right,"
        replace: |2-
              cudaEvent_t left_done;
              cudaEventCreate(&left_done);
              cudaEventRecord(left_done, left_stream);
              cudaStreamWaitEvent(right_stream, left_done);
              cudaEventDestroy(left_done);
              queue_channel(right,
