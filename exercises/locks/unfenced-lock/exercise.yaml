format: 1
title: A team drops out of the table
form: kernel
fails_with: [global-race]
cause: missing-fences
cases:
  - name: nine teams of 100
    teams: 9
    players: 100
    goals:
      - measure: block_handovers
        at_least: 1
        message: No block acquires what another has released. The table must pass from one holder of the lock to the next that way.
  - {name: two teams of 11, teams: 2, players: 11}
  - {name: 20 teams of 33, teams: 20, players: 33}
goals:
  - measure: busiest_thread_accesses
    at_most: 60
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "Each block enters its team in a table of the best three. I have checked with a counter that there is
  never more than one thread at the table. Even so, a team now and then drops out, as if it had never
  been entered."
hints:
  - |
    One block writes the table, and later another reads it. What guarantees that the second sees what
    the first wrote?
  - |
    A lock has two jobs: to keep others out, and to make the last holder's writes visible to the next.
    `atomicCAS` and `atomicExch` are relaxed, so they do only the first.
  - |
    Unlocking raises a flag, and locking sees it. So one needs a release and the other an acquire. Take
    care on which side of each atomic they go.
debrief: |
  Without fences, the stores to the table could become visible after the unlock, and the next holder's
  loads could return values from before its lock. Only one thread was inside at a time, but its writes
  did not happen before the next thread's reads.

  The acquire goes *after* taking the lock, and the release *before* giving it back, so that both stand
  between the lock and the protected code.

  Host mutexes have both built in, which is why one seldom thinks of them. So does
  `cuda::binary_semaphore`.
