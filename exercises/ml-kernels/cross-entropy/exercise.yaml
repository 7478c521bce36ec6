format: 1
title: A loss that is sometimes too high
form: kernel
fails_with: [global-race]
cause: overwritten-too-soon
tolerance: {absolute: 1e-5, relative: 1e-3}
cases:
  - name: four tokens and 150 words
    rows: 4
    words: 150
    goals:
      - measure: writing_threads
        at_least: 256
        message: Too few threads write a result. Keep the work spread over the threads.
  - {name: two tokens and 40 words, rows: 2, words: 40}
goals:
  - measure: busiest_thread_accesses
    at_most: 40
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "The logits are our largest array, so we now write the gradient over them, in the same kernel that
  reports the loss. The model trains as well as before. But the loss curve has spikes that were not
  there, and they move from run to run."
hints:
  - |
    The gradients are right and the losses are not. What does a loss depend on, and who else uses that?
  - |
    Thread 0 reads the logit of the target word. That element belongs to another thread, which replaces
    it with a gradient.
  - |
    The read must come before the overwrite. Order the two with a barrier, or let the thread that owns
    the element compute the loss.
debrief: |
  Thread 0 sometimes read the gradient in place of the logit. The read came first in the source, but the
  thread that overwrites that element does not wait for thread 0.

  Working in place turns an input that anyone may read into memory with an owner. `__syncthreads()`
  orders global memory within a block just as it orders shared memory. The cheapest fix needs no
  barrier: the owner has the logit in a register already.
