format: 1
right:
  - name: event-before-the-kernel
    why: >-
      The event orders the upload after the allocation. It is recorded before `sharpen`, so the two can
      still overlap.
    edits:
      - find: "    sharpen<<<1"
        through: "bytes, compute);"
        replace: |2-
              int *table;
              cudaMallocAsync(&table, bytes, compute);
              cudaEventRecord(uploaded, compute);
              cudaStreamWaitEvent(upload, uploaded);

              sharpen<<<1, n, 0, compute>>>(in, n, out);
wrong:
  - name: allocate-first
    why: >-
      Calling it earlier on the host does not order it with the other stream. `compute` may still be
      busy with earlier work.
    fails_with: [use-after-free]
    edits:
      - find: "    sharpen<<<1"
        through: "bytes, compute);"
        replace: |2-
              int *table;
              cudaMallocAsync(&table, bytes, compute);
              sharpen<<<1, n, 0, compute>>>(in, n, out);
  - name: upload-in-compute
    why: The upload is now ordered after the allocation, but also after `sharpen`, so they cannot overlap.
    fails_with: [goal-missed]
    edits:
      - find: "HostToDevice, upload"
        replace: "HostToDevice, compute"
