format: 1
right:
  - name: wait-for-the-stream
    why: The host waits for the last upload, and the kernel after it, before it refills the buffer.
    edits:
      - find: "        memcpy(staging, recording + first, bytes);"
        replace: |2-
                  cudaStreamSynchronize(stream);
                  memcpy(staging, recording + first, bytes);
  - name: no-staging
    why: The copies read `recording` directly, and nothing changes that memory.
    edits:
      - find: |2
                  memcpy(staging, recording + first, bytes);
                  cudaMemcpyAsync(chunk, staging, bytes, cudaMemcpyHostToDevice, stream);
        replace: |2
                  cudaMemcpyAsync(chunk, recording + first, bytes, cudaMemcpyHostToDevice,
                                  stream);
wrong:
  - name: wait-after-the-refill
    why: The wait comes after the host has overwritten the buffer that the last upload may still be reading.
    fails_with: [host-race]
    edits:
      - find: "        memcpy(staging, recording + first, bytes);"
        replace: |2-
                  memcpy(staging, recording + first, bytes);
                  cudaStreamSynchronize(stream);
  - name: make-the-stream-wait
    why: "`cudaStreamWaitEvent` holds back the stream, but it is the host that runs ahead."
    from: solution
    fails_with: [host-race]
    edits:
      - find: "cudaEventSynchronize(uploaded);"
        replace: "cudaStreamWaitEvent(stream, uploaded);"
  - name: wait-for-the-device
    why: The result is right, but the host waits for other people's work too.
    fails_with: [goal-missed]
    edits:
      - find: "        memcpy(staging, recording + first, bytes);"
        replace: |2-
                  cudaDeviceSynchronize();
                  memcpy(staging, recording + first, bytes);
  - name: on-the-host
    why: The result is right, but the host does the squaring.
    fails_with: [goal-missed]
    edits:
      - find: "    for (int first = 0; first < n; first += CHUNK) {"
        through: "\n}"
        replace: |2-
              for (int i = 0; i < n; i++)
                  power[i] = recording[i] * recording[i];
          }
