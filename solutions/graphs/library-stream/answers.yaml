format: 1
right:
  - name: set-at-the-start
    why: The handle's stream is set at the start of each request, so all three steps are in the caller's stream.
    edits:
      - find: |2
              cublasSetStream(layer->handle, loading);
        replace: ""
      - find: "    int n = layer->n;"
        replace: |2-
              int n = layer->n;
              cublasSetStream(layer->handle, stream);
  - name: events-around-the-call
    why: >-
      The product stays in the handle's stream, and an event on each side puts it between the two kernels.
      It is right, although the products of different users now take turns.
    edits:
      - find: "    cublasSgemv("
        replace: |2-
              cudaStream_t other;
              cublasGetStream(layer->handle, &other);
              cudaEvent_t event;
              cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
              cudaEventRecord(event, stream);
              cudaStreamWaitEvent(other, event);
              cublasSgemv(
      - find: "    rectify<<<"
        replace: |2-
              cudaEventRecord(event, other);
              cudaStreamWaitEvent(stream, event);
              cudaEventDestroy(event);
              rectify<<<
wrong:
  - name: set-on-first-use
    why: The handle keeps the stream of the first request. The product of the next user is queued there too.
    fails_with: [stream-race]
    edits:
      - find: "    cublasSgemv("
        replace: |2-
              static bool has_stream = false;
              if (!has_stream)
                  cublasSetStream(layer->handle, stream);
              has_stream = true;
              cublasSgemv(
  - name: default-stream
    why: A new handle uses the default stream, which has no order with the callers' non-blocking streams.
    fails_with: [stream-race]
    edits:
      - find: |2
              cublasSetStream(layer->handle, loading);
        replace: ""
  - name: wait-around-the-call
    why: The three steps are now in order, but the host waits twice in every request.
    fails_with: [goal-missed]
    edits:
      - find: "    cublasSgemv("
        replace: |2-
              cudaStreamSynchronize(stream);
              cublasSgemv(
      - find: "    rectify<<<"
        replace: |2-
              cudaDeviceSynchronize();
              rectify<<<
