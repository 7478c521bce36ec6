format: 1
right:
  - name: the-graph-owns-it
    why: >-
      The allocation and the free are nodes of the graph, so every launch has the memory for as long as
      its kernels need it.
    edits:
      - find: "    DeviceArray halfway(n);"
        replace: "    int *halfway;"
      - find: "ModeGlobal);"
        replace: |-
          ModeGlobal);
              cudaMallocAsync(&halfway, n * sizeof(int), stream);
      - find: "halfway.data"
        replace: "halfway"
        all: true
      - find: "    cudaStreamEndCapture"
        replace: |2-
              cudaFreeAsync(halfway, stream);
              cudaStreamEndCapture
wrong:
  - name: wait-before-the-free
    why: >-
      Nothing has been launched yet, so there is nothing to wait for. The graph uses the memory after
      this function returns.
    fails_with: [use-after-free]
    edits:
      - find: "    return step;"
        replace: |2-
              cudaStreamSynchronize(stream);
              return step;
  - name: never-free
    why: The graph's memory now stays valid, but every call of `smooth` leaks it.
    fails_with: [goal-missed]
    edits:
      - find: |2
              ~DeviceArray() { cudaFree(data); }
        replace: ""
  - name: static-temporary
    why: >-
      The temporary now outlives the graph, but it keeps the size of the first call. A later call with a
      longer signal writes past its end.
    fails_with: [out-of-bounds]
    edits:
      - find: "    DeviceArray halfway(n);"
        replace: "    static DeviceArray halfway(n);"
  - name: plain-launches
    why: >-
      The result is right, but there is no graph any more, so each step pays for two launches again.
    fails_with: [goal-missed]
    edits:
      - find: "static cudaGraphExec_t record_step"
        through: "return step;\n}\n\n"
        replace: ""
      - find: "    cudaGraphExec_t step = record_step"
        through: "cudaGraphExecDestroy(step);"
        replace: |2-
              DeviceArray halfway(n);
              int blocks = (n + 127) / 128;
              for (int i = 0; i < steps; i++) {
                  blur<<<blocks, 128, 0, stream>>>(signal, n, halfway.data);
                  blur<<<blocks, 128, 0, stream>>>(halfway.data, n, signal);
              }
              cudaStreamSynchronize(stream);
