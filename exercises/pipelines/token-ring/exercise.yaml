format: 1
title: Arrive now, wait later
form: kernel
fails_with: [shared-race]
cause: missing-barrier
min_compute_capability: 8.0
cases:
  - {name: four rounds of 64, n: 64, rounds: 4}
  - {name: one round of 40, n: 40, rounds: 1}
goals:
  - measure: busiest_thread_accesses
    at_most: 80
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "With an mbarrier, a thread can say that its value is ready and do other work before it waits. One
  round is usually right, although it hung once. With more rounds, the results are wrong from the second
  round on."
hints:
  - |
    An mbarrier is an object in shared memory, with a state. What is that state when the first thread
    arrives, and what is it in the second round?
  - |
    Nothing makes the other threads wait until thread 0 has set the barrier up. And the wait names a
    phase by its parity: "has the latest even phase ended?" is already true during phase 1.
  - |
    Setting up needs an ordinary barrier after it. In the loop, wait for the phase that this round
    arrived in: its parity alternates, or use the token that the arrival returns.
debrief: |
  There were two bugs. An mbarrier cannot protect its own initialisation, so that needs a
  `__syncthreads()`. And each time all threads have arrived, the barrier moves to its next *phase*.
  Waiting for parity 0 in round 1 asked about phase 0, which had already ended, so nobody waited.

  One bit is enough to name the phase, because no thread can get two phases ahead: the next phase cannot
  end without this thread's arrival.
