format: 1
right:
  - name: wait-for-the-stream
    edits:
      - find: "        memcpy(staging, recording + first, bytes);"
        replace: |2-
                  cudaStreamSynchronize(stream);
                  memcpy(staging, recording + first, bytes);
  - name: no-staging
    why: A copy from pageable memory is staged by the runtime.
    edits:
      - find: |2
                  memcpy(staging, recording + first, bytes);
        replace: ""
      - find: "(chunk, staging,"
        replace: "(chunk, recording + first,"
wrong:
  - name: wait-after-the-refill
    why: The buffer has already been overwritten.
    fails_with: [host-race]
    edits:
      - find: "        memcpy(staging, recording + first, bytes);"
        replace: |2-
                  memcpy(staging, recording + first, bytes);
                  cudaStreamSynchronize(stream);
  - name: make-the-stream-wait
    why: It is the host that runs ahead.
    from: solution
    fails_with: [host-race]
    edits:
      - find: "cudaEventSynchronize(uploaded);"
        replace: "cudaStreamWaitEvent(stream, uploaded);"
  - name: wait-for-the-device
    why: It waits for other people's work.
    fails_with: [goal-missed]
    edits:
      - find: "        memcpy(staging, recording + first, bytes);"
        replace: |2-
                  cudaDeviceSynchronize();
                  memcpy(staging, recording + first, bytes);
  - name: on-the-host
    why: The host does the squaring.
    fails_with: [goal-missed]
    edits:
      - find: "    for (int first = 0; first < n; first += CHUNK) {"
        through: "\n}"
        replace: |2-
              for (int i = 0; i < n; i++)
                  power[i] = recording[i] * recording[i];
          }
