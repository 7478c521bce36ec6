format: 1
title: A lock that only keeps others out
form: kernel
fails_with: [global-race]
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
  "This is the spin lock from the textbook. I have checked with a counter that there is never more than
  one thread inside. All the same, a team now and then drops out of the table, as if the next holder had
  not seen it go in."
hints:
  - |
    Both racing accesses are made while holding the lock, at different times. So what does the lock fail
    to do?
  - |
    A lock has two jobs: to keep others out, and to hand the last holder's writes to the next.
    `atomicCAS` and `atomicExch` are relaxed, so they do only the first.
  - |
    Unlocking raises a flag, and locking sees it. Put the release and the acquire where the lesson has
    them. Mind which side of each atomic they go.
debrief: |
  Without fences, the stores to the table could land after the unlock, and the next holder's loads could
  be served from before its lock. Exclusion in time is no use if the memory does not follow.

  The acquire goes *after* taking the lock, and the release *before* giving it back, so that both face
  the protected code. On the outer sides they order nothing that matters.

  Host mutexes have both built in, which is why one seldom thinks of them. `cuda::binary_semaphore` does
  too.
