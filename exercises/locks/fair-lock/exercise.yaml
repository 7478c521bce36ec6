format: 1
title: Write a lock
task: write
form: kernel
fails_with: [global-race]
cause: update-not-atomic
cases:
  - name: 48 bids for eight lots
    n: 48
    lots: 8
    goals:
      - measure: threads_on_busiest_word
        at_most: 24
        message: Bids for different lots wait for the same lock. Use the lock of each lot.
      - measure: writing_threads
        at_least: 48
        message: Too few threads write a result. Keep the work spread over the threads.
  - {name: five bids for one lot, n: 5, lots: 1}
  - {name: two threads queue behind the holder, queue: 3}
story: |
  Write `lock` and `unlock` as a *ticket lock*, which serves threads in the order they arrive. A thread
  takes the next number from `next`, and waits until `serving` shows that number. When it leaves, it
  advances `serving`.

  The two kernels that use the lock are finished. Do not change them.
hints:
  - |
    Several threads use each of the two counters at the same time. Which accesses to them can be plain?
  - |
    Taking a number is one atomic addition. Waiting is a loop with an atomic read. That keeps other
    threads out, but a lock must also pass on what the last holder wrote.
  - |
    The acquire belongs after the read that sees your number. The release belongs before the step that
    advances `serving`. Holders can be in different blocks.
debrief: |
  A spin lock built on compare-and-swap lets any waiting thread win, so one thread can lose again and
  again. A ticket lock is fair.

  The data passes from holder to holder through `serving`, so the release and the acquire belong to that
  counter. Taking the number can be relaxed. Waiting is safe in any launch, because every smaller number
  belongs to a thread that is already running.
