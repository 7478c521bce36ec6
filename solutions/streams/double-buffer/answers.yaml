format: 1
right:
  - name: host-waits-for-the-buffer
    from: solution
    edits:
      - find: "cudaStreamWaitEvent(upload, emptied[slot]);"
        replace: "cudaEventSynchronize(emptied[slot]);"
  - name: a-stream-for-each-buffer
    edits:
      - find: "        cudaMemcpyAsync(buffer, recording + first, count * sizeof(int),"
        through: "square<<<CHUNK / 128, 128, 0, compute>>>(buffer, count, power + first);"
        replace: |2-
                  cudaStream_t stream = slot ? upload : compute;
                  cudaMemcpyAsync(buffer, recording + first, count * sizeof(int), cudaMemcpyHostToDevice, stream);
                  square<<<CHUNK / 128, 128, 0, stream>>>(buffer, count, power + first);
      - find: |2-
              }

              for (int slot = 0; slot < 2; slot++) {
                  cudaEventDestroy
        replace: |2-
              }
              cudaEventRecord(filled[0], upload);
              cudaStreamWaitEvent(compute, filled[0]);

              for (int slot = 0; slot < 2; slot++) {
                  cudaEventDestroy
wrong:
  - name: wait-for-the-last-upload
    why: It is the kernel that must have finished.
    fails_with: [stream-race]
    edits:
      - find: "        cudaMemcpyAsync(buffer, recording + first, count * sizeof(int),"
        replace: |2-
                  cudaEventSynchronize(filled[slot]);
                  cudaMemcpyAsync(buffer, recording + first, count * sizeof(int),
  - name: record-before-the-kernel
    why: The event does not capture the kernel.
    from: solution
    fails_with: [stream-race]
    edits:
      - find: |2
                  square<<<CHUNK / 128, 128, 0, compute>>>(buffer, count, power + first);
        replace: ""
      - find: "        cudaEventRecord(emptied[slot], compute);"
        replace: |2-
                  cudaEventRecord(emptied[slot], compute);
                  square<<<CHUNK / 128, 128, 0, compute>>>(buffer, count, power + first);
  - name: one-event-for-both
    why: Each upload waits for the kernel just before it.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "(upload, emptied[slot])"
        replace: "(upload, emptied[0])"
      - find: "(emptied[slot], compute)"
        replace: "(emptied[0], compute)"
  - name: wait-for-the-device
    why: Nothing overlaps any more.
    fails_with: [goal-missed]
    edits:
      - find: "        cudaMemcpyAsync(buffer, recording + first, count * sizeof(int),"
        replace: |2-
                  cudaDeviceSynchronize();
                  cudaMemcpyAsync(buffer, recording + first, count * sizeof(int),
  - name: wait-for-the-device-after-the-upload
    why: The overlap survives, but it waits for other people's work.
    fails_with: [goal-missed]
    edits:
      - find: "cudaStreamWaitEvent(compute, filled[slot]);"
        replace: "cudaDeviceSynchronize();"
