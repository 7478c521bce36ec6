format: 1
title: Right, and slow
form: kernel
fails_with: [goal-missed]
cause: above-goal
cases:
  - name: six rounds of 200 cells
    n: 200
    rounds: 6
    goals:
      - measure: barriers
        at_most: 13
        message: The block still waits more than it needs to. The budget is two barriers a round, and one more.
  - name: nine rounds of 45 cells
    n: 45
    rounds: 9
    goals:
      - measure: barriers
        at_most: 19
        message: The block still waits more than it needs to. The budget is two barriers a round, and one more.
  - name: one round of 256 cells
    n: 256
    rounds: 1
    goals:
      - measure: barriers
        at_most: 3
        message: The block still waits more than it needs to. The budget is two barriers a round, and one more.
goals:
  - measure: busiest_thread_accesses
    at_most: 160
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "After the last bug I made this kernel as safe as I could, and it has been right ever since. The
  profiler says that it now spends most of its time waiting."

  Keep it right, and bring it within the budget in its comment.
hints:
  - |
    For each place where the block waits, try to name two accesses, by different threads, that it keeps
    apart.
  - |
    Reads do not conflict with reads, and a thread's own accesses are already in order. Only `level` is
    ever read by a thread that did not write it.
  - |
    Mark the lines that read a neighbour's cell and the lines that write `level`. Going round the loop,
    you need one barrier at each change from one kind to the other.
debrief: |
  Only `level` passes between threads, and it does so twice a round: from its owner to the neighbours,
  and back. So two barriers a round are enough, and one for the first fill. Each element of `peak` is
  used by one thread only, and could be a local variable.

  With two copies of `level` used in turn, one barrier a round would be enough.

  Removing barriers until the tests fail would not have found this. Most versions with too few still
  give the right result most of the time.
