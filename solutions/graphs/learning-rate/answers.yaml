format: 1
right:
  - name: update-the-graph
    why: >-
      Each step captures the launch with its own rate and updates the executable graph. Launches that
      are already queued keep their arguments.
    edits:
      - find: "        rate = rate_at(step);"
        replace: |2-
                  rate = rate_at(step);
                  cudaGraphDestroy(graph);
                  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
                  descend<<<(n + 127) / 128, 128, 0, stream>>>(weights, slopes, n, rate);
                  cudaStreamEndCapture(stream, &graph);
                  cudaGraphExecUpdateResultInfo info;
                  cudaGraphExecUpdate(update, graph, &info);
wrong:
  - name: pinned-variable
    why: The host stores the next rate while the launch before may not have read its own yet.
    from: solution
    fails_with: [host-race]
    edits:
      - find: "__global__ void set("
        through: "}\n\n"
        replace: ""
      - find: "cudaMallocAsync(&rate, sizeof(int), stream);"
        replace: "cudaMallocHost(&rate, sizeof(int));"
      - find: "set<<<1, 1, 0, stream>>>(rate, rate_at(step));"
        replace: "*rate = rate_at(step);"
      - find: |2
              cudaFreeAsync(rate, stream);
        replace: ""
      - find: "    cudaGraphDestroy(graph);"
        replace: |2-
              cudaGraphDestroy(graph);
              cudaFreeHost(rate);
  - name: wait-after-each-step
    why: "Waiting changes nothing: the graph still holds the argument that it was captured with."
    fails_with: [wrong-result]
    edits:
      - find: "(update, stream);"
        replace: |-
          (update, stream);
                  cudaStreamSynchronize(stream);
  - name: plain-launches
    why: >-
      Each launch gets its own rate, but there is no graph any more, and the task is to keep it.
    fails_with: [goal-missed]
    edits:
      - find: "    int rate = rate_at(0);"
        through: "cudaGraphDestroy(graph);"
        replace: |2-
              int blocks = (n + 127) / 128;
              for (int step = 0; step < steps; step++)
                  descend<<<blocks, 128, 0, stream>>>(weights, slopes, n, rate_at(step));
              cudaStreamSynchronize(stream);
