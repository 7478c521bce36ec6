format: 1
title: A barrier for one block only
form: program
fails_with: [global-race]
cases:
  - name: 2000 levels with a late peak
    n: 2000
    peak_at: 1990
    goals:
      - measure: working_blocks
        at_least: 2
        message: One block does it all, and the rest of the GPU is idle. Keep several.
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
    message: The host worked out the result. It has to come from the kernel.
  - measure: busiest_thread_accesses
    at_most: 100
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "First find the peak, then wait, then divide by it. For a short clip it is perfect. In a long one,
  stretches of 128 samples come out too loud, as if each had been given a different peak."
hints:
  - |
    One thread reads `*peak` while another is still raising it. Are they in the same block?
  - |
    The division needs the work of *every* block to be finished. `__syncthreads()` waits for 128
    threads, and some blocks may not even have started.
  - |
    In an ordinary launch, there is only one point at which all blocks are known to be done. You can
    have as many launches as you like.
debrief: |
  Each block divided by the highest value seen *so far*. Reading the peak with an atomic, or behind a
  fence, gets the same unfinished value without the race.

  Two launches put a true grid-wide barrier between the phases, and the host does not have to wait in
  between: the second is queued behind the first.

  Counting the blocks in and spinning until all have arrived looks like a way to keep one launch. It
  hangs as soon as the grid is larger than the GPU can hold at once, because the waiting blocks never
  make room for the rest. The next exercise shows the safe form of that idea.
