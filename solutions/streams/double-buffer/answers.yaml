format: 1
right:
  - name: host-waits-for-the-buffer
    why: >-
      The host queues an upload only after the kernel that last used this buffer has finished. The other
      buffer's kernel can still overlap it.
    from: solution
    edits:
      - find: "cudaStreamWaitEvent(upload, emptied[slot]);"
        replace: "cudaEventSynchronize(emptied[slot]);"
  - name: a-stream-for-each-buffer
    why: >-
      All uses of one buffer are in one stream, so they are in order. An event joins the streams at the
      end.
    edits:
      - find: |2
                  cudaMemcpyAsync(buffer, recording + first, count * sizeof(int),
        replace: |2
                  cudaStream_t stream = slot ? upload : compute;
                  cudaMemcpyAsync(buffer, recording + first, count * sizeof(int),
      - find: |2
                                  cudaMemcpyHostToDevice, upload);
                  cudaEventRecord(filled[slot], upload);

                  cudaStreamWaitEvent(compute, filled[slot]);
                  square<<<CHUNK / 128, 128, 0, compute>>>(buffer, count, power + first);
        replace: |2
                                  cudaMemcpyHostToDevice, stream);
                  square<<<CHUNK / 128, 128, 0, stream>>>(buffer, count, power + first);
      - find: |2
              }

              for (int slot = 0; slot < 2; slot++) {
        replace: |2
              }
              cudaEventRecord(filled[0], upload);
              cudaStreamWaitEvent(compute, filled[0]);

              for (int slot = 0; slot < 2; slot++) {
wrong:
  - name: wait-for-the-last-upload
    why: The host waits for the buffer's last upload, but the kernel that reads it may not have finished.
    fails_with: [stream-race]
    edits:
      - find: "        cudaMemcpyAsync(buffer, recording + first, count * sizeof(int),"
        replace: |2-
                  cudaEventSynchronize(filled[slot]);
                  cudaMemcpyAsync(buffer, recording + first, count * sizeof(int),
  - name: record-before-the-kernel
    why: The event is recorded before the kernel is queued, so it does not capture the kernel.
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
    why: The result is right, but each upload waits for the kernel just before it, so they cannot overlap.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "(upload, emptied[slot])"
        replace: "(upload, emptied[0])"
      - find: "(emptied[slot], compute)"
        replace: "(emptied[0], compute)"
  - name: wait-for-the-device
    why: The result is right, but nothing can overlap.
    fails_with: [goal-missed]
    edits:
      - find: "        cudaMemcpyAsync(buffer, recording + first, count * sizeof(int),"
        replace: |2-
                  cudaDeviceSynchronize();
                  cudaMemcpyAsync(buffer, recording + first, count * sizeof(int),
  - name: wait-for-the-device-after-the-upload
    why: The result is right, but the host waits for other people's work too.
    fails_with: [goal-missed]
    edits:
      - find: "cudaStreamWaitEvent(compute, filled[slot]);"
        replace: "cudaDeviceSynchronize();"
