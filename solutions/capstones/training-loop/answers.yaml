format: 1
right:
  - name: checkpoint-in-the-compute-stream
    why: >-
      In the stream of the steps, the copy comes after the step that it saves and before the next one,
      with no events between streams.
    from: solution
    edits:
      - find: "        stepped.record(user);"
        through: "copied.block(user);"
        replace: |2-
                  cudaMemcpyAsync(snapshot, weights, BYTES, cudaMemcpyDeviceToHost, user);
                  copied.record(user);
wrong:
  - name: wait-for-the-last-copy
    why: >-
      The last checkpoint is now complete, but the next step can still change the weights while an
      earlier one is being copied.
    from: solution
    fails_with: [stream-race]
    edits:
      - find: |2
                  copied.block(user);
        replace: ""
      - find: "    checkpointer.write_pending();"
        replace: |2-
              checkpointer.copied.wait();
              checkpointer.write_pending();
  - name: stream-waits-for-the-upload
    why: "`block` holds back a stream, but it is the host that refills the staging buffer."
    from: solution
    fails_with: [host-race]
    edits:
      - find: "uploaded[slot].wait();"
        replace: "consumed[slot].block(user);"
