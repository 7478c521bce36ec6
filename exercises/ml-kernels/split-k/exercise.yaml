format: 1
title: Right on the first call
form: kernel
fails_with: [global-race]
cause: signal-before-barrier
cases:
  - name: 70 outputs in three splits
    rows: 70
    inner: 24
    splits: 3
    goals:
      - measure: reading_threads
        at_least: 200
        message: Too few threads read the input. Keep the work spread over the threads.
  - {name: nine outputs in two splits, rows: 9, inner: 7, splits: 2}
  - {name: four parts whose rounding depends on their order, rows: 40, inner: 4, splits: 4, rounding: 1}
goals:
  - measure: global_atomics
    at_most: 40
    message: Too many atomics change global memory. Use them only to pass the turn, and add the parts without them.
  - measure: busiest_thread_accesses
    at_most: 100
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "This layer has few outputs and long rows, so we split each row between blocks. They add their parts
  in turn, which makes the rounding the same in every run. The first call is nearly always right. Later
  calls often miss a part."
hints:
  - |
    The test calls the kernel twice with the same `turns`. What does that array hold when the second
    call starts? And whose work does a turn stand for?
  - |
    Thread 0 passes the turn on for its whole block, but it waits only for its own store. Also, nothing
    puts the counter back for the next call.
  - |
    All threads must have stored before thread 0 releases. The last split has nobody to pass the turn
    to, so it can leave the counter as the next call needs it.
debrief: |
  There were two bugs. Thread 0 passed the turn on while other threads of its block had not stored yet:
  a fence covers other threads' writes only if a barrier comes first. And the counter kept its last
  value, so in the second call no block waited at all.

  A workspace that outlives a launch is part of the kernel's interface. Either the kernel restores it,
  or the host clears it before every launch. Test such a kernel by calling it twice.
