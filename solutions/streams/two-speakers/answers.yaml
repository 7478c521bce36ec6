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
    why: The result is right, but the right channel cannot start until the left one has finished.
    fails_with: [goal-missed]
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
