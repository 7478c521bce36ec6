format: 1
title: Layers that start early
form: program
fails_with: [stream-race]
cause: [no-grid-dependency-wait, trigger-before-grid-wait]
min_compute_capability: 9.0
cases:
  - name: four layers of 100
    n: 100
    layers: 4
    goals:
      - measure: early_launches
        at_least: 6
        message: >-
          Too few layers are free to start before the one ahead has ended. That takes both the launch attribute
          and a trigger in the layer ahead.
  - {name: two layers of 7, n: 7, layers: 2}
goals:
  - measure: host_waits
    at_most: 0
    message: The host now waits for the GPU. This function must only queue work, and return.
  - measure: host_made_outputs
    at_most: 0
    message: Some of the result does not come from a kernel. The GPU must compute all of it.
  - measure: words_read_by_host
    at_most: 0
    message: The host reads data that the kernels should process. Keep that work on the GPU.
  - measure: busiest_thread_accesses
    at_most: 32
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "Our model is a long chain of tiny kernels, so we let each one start before the last has ended. The kernel
  waits before it reads its neighbour's value. Everything before that is the thread's own element. It is a
  fifth faster, and the output is different in every run."
hints:
  - |
    Write down what `in` and `out` are for two layers in a row. What may the first still be doing when the
    second runs its first lines?
  - |
    "Its own element" was written by another kernel, which may not have finished. And this layer's `out` is
    the `in` that the layer ahead is still reading.
  - |
    Before the wait, a kernel may read only what the kernels ahead do not write, and write only what they do
    not use. Here that leaves the weights.
debrief: |
  Both early accesses raced with the layer ahead. The load of `in[i]` could come before that layer's store.
  The store to `out[i]` could overwrite an input that it had not read yet, which is easier to overlook.

  Moving the trigger to the end of the kernel does not help. The trigger only allows the next kernel to
  start, and makes no write visible. Only `cudaGridDependencySynchronize()` does. What you gain from an early
  start is the launch time, and loads of constant data such as weights.
