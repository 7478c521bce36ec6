format: 1
title: Blocks that fetch their own work
form: kernel
fails_with: [global-race]
cause: scope-too-narrow
cases:
  - name: 400 numbers and three blocks
    n: 400
    blocks: 3
    goals:
      - measure: atomic_words
        at_least: 2
        message: Atomics no longer change both `*next` and `*total`. Keep taking batches from one, and adding to the other.
  - {name: 90 numbers and five blocks, n: 90, blocks: 5}
  - {name: 70 numbers and one block, n: 70, blocks: 1}
goals:
  - measure: global_atomics
    at_most: 60
    message: Too many updates go to global memory. Keep taking whole batches, and counting in shared memory.
  - measure: busiest_thread_accesses
    at_most: 120
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "Some numbers take much longer to test than others, so each block fetches a new batch when it is done.
  With one block the count is right. With several it is right on my GPU too, but a colleague says that
  CUDA does not promise that."
hints:
  - |
    List the three counters. For each one, which threads update it?
  - |
    An atomic is indivisible only against threads inside its scope. All three counters use one type, but
    they are not all used by one block.
  - |
    Keep block scope for the counter in shared memory. Every counter that several blocks update needs
    `cuda::thread_scope_device`.
debrief: |
  The scope is part of the type, so it was easy to miss at the places where the type was used. Two
  block-scope atomics from different blocks are a data race, like two plain accesses. Current GPUs often
  carry out both kinds in the same way, which is why tests passed.

  Relaxed order is enough for all three counters, because none of them announces other data. Scope and
  memory order are separate choices: the scope says *for whom* an operation is atomic, and the order
  says *what else* it makes visible.
