format: 1
title: Only the fences are left
form: kernel
driver: ../shared-counter/driver.cu
fails_with: [shared-race]
cases:
  - {name: 333 cells and 128 threads, n: 333, threads: 128, rounds: 4}
  - {name: 100 cells and 64 threads, n: 100, threads: 64, rounds: 7}
  - {name: 20 cells and 96 threads, n: 20, threads: 96, rounds: 1}
goals:
  - measure: busiest_thread_accesses
    at_most: 170
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 60
    message: With this many barriers the threads take turns instead of working together.
story: |
  "The tools kept complaining about my barriers, so I took them out. The fences are still there, and the
  guide says that a fence makes writes visible to the block in order. The complaints about divergence
  have gone. The answer is right with 32 threads, and drifts with more."
hints:
  - |
    A thread reads a cell of `now` that belongs to its neighbour. What tells it that the neighbour has
    reached the same round?
  - |
    A fence says "my earlier writes come before my later ones". It involves one thread, and never waits.
    One thread could run all the rounds before another starts.
  - |
    There are two hand-overs in each round: the cells are ready to read, and the cells are free to
    overwrite. Each needs all threads to meet.
debrief: |
  A fence orders the accesses of the thread that calls it. It cannot tell you that another thread has
  got anywhere, and a wider fence cannot either. A barrier does both jobs: it waits, and it orders
  memory. So the fences can go.

  Both barriers are needed as long as `now` is overwritten in each round. Swap the two pointers instead
  of copying, and one is enough.

  Fences do have a use, together with atomics, when threads cannot meet at a barrier. A later chapter
  comes to that.
