format: 1
title: Stretches that are too loud
form: program
fails_with: [global-race]
cause: block-barrier-only
cases:
  - name: 2000 levels with a late peak
    n: 2000
    peak_at: 1990
    goals:
      - measure: working_blocks
        at_least: 2
        message: One block does all the work, so only one SM is used. Keep several blocks.
  - {name: 300 levels with an early peak, n: 300, peak_at: 3}
  - {name: 77 levels, n: 77, peak_at: 40}
  - name: more blocks than fit at once
    n: 221400
    peak_at: 221399
    goals:
      - measure: busiest_thread_accesses
        at_most: 4000
        message: One thread does far more than its share. Keep the work spread over the threads.
goals:
  - measure: host_made_outputs
    at_most: 0
    message: Some of the result does not come from a kernel. The GPU must compute all of it.
  - measure: busiest_thread_accesses
    at_most: 100
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: words_read_by_host
    at_most: 100
    message: The host reads data that the kernels should process. Keep that work on the GPU.
story: |
  "This scales a clip so that its highest level becomes 1000. For a short clip it is perfect. In a long
  one, stretches of 128 samples come out too loud, each by a different amount."
hints:
  - |
    Why 128? Work out what the threads of one such stretch can know at the moment that they scale it.
  - |
    The division needs the work of *every* block to be finished. `__syncthreads()` waits for 128
    threads, and some blocks may not even have started.
  - |
    In an ordinary launch, there is only one point at which all blocks are known to be done. You can
    have as many launches as you like.
debrief: |
  Each block divided by the highest value seen *so far*. Reading the peak with an atomic, or after a
  fence, gets the same unfinished value without the data race.

  Two launches put a barrier for the whole grid between the phases, and the host does not have to wait
  in between: the second is queued behind the first.

  Counting the blocks and spinning until all have arrived looks like a way to keep one launch. It hangs
  as soon as the grid is larger than the GPU can hold at once. Spinning blocks stay on their SMs, so the
  blocks that they wait for are never scheduled. The next exercise shows the safe form of that idea.
