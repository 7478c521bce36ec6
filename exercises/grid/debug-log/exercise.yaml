format: 1
title: The log that lies
form: kernel
fails_with: [global-race]
cause: counter-wraps
cases:
  - name: three patches and 256 slots
    patches: 3
    threshold: 190
    capacity: 256
    goals:
      - measure: working_blocks
        at_least: 2
        message: One block does all the work, so only one SM is used. Keep one block for each patch.
  - {name: one patch and 256 slots, patches: 1, threshold: 235, capacity: 256}
  - {name: two patches and 37 slots, patches: 2, threshold: 128, capacity: 37}
goals:
  - measure: busiest_thread_accesses
    at_most: 100
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 16
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
story: |
  "To find out why neighbours disagree, I made each thread log what it saw. With one patch the log makes
  sense. With three, entries that I saw a moment ago are gone, and the counter says that there were only
  a few. Is the search still broken?"
hints:
  - |
    Three patches make more than 256 entries. What should happen to entry number 257, and what does?
  - |
    The second argument of `atomicInc` is not a place to stop. Look up what the counter becomes when it
    gets there.
  - |
    Let the counter keep growing, so that each thread gets a number of its own. Then let each thread
    decide from that number whether there is room for it.
debrief: |
  The search was right, and the logging was broken. `atomicInc(p, bound)` wraps to 0 after `bound`, so
  once the log was full it gave out the same slots again. An atomic counter gives out unique numbers
  only until it wraps.

  Take a number first and check it afterwards. Checking `*wanted < capacity` first is a plain read that
  races with the atomics, and a check-then-act as well. Sending all the late entries to the last slot
  only moves the race there.

  Debugging code is concurrent code too. When a log shows something impossible, check the log.
