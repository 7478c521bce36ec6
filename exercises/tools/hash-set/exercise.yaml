format: 1
title: Inside a kernel that never ends
form: kernel
fails_with: [deadlock]
cause: lock-not-released
cases:
  - {name: one key three times, n: 3, different: 1}
  - name: eight keys for four places
    n: 8
    different: 8
    goals:
      - measure: working_blocks
        at_least: 8
        message: Too few blocks share the work. Keep a block for each key.
  - {name: three different keys, n: 3, different: 3}
  - {name: two keys of one bucket twice each, n: 4, different: 2, apart: 2}
story: |
  "I insert the key 42 three times, and the kernel never ends. I ran it in cuda-gdb and interrupted it.
  Of the three blocks only one is left, so nobody else can be in its way. Is `atomicCAS` broken?"

  ```console
  $ cuda-gdb ./hash-set
  (cuda-gdb) run
  ...
  Thread 1 "hash-set" received signal SIGINT, Interrupt.
  [Switching focus to CUDA kernel 0, grid 1, block (2,0,0), thread (0,0,0), device 0, sm 126, warp 0, lane 0]
  ...
  (cuda-gdb) backtrace
  #0  0x00007ffddb7b3f30 in Bucket::lock (this=0x7ffdd3e00400) at hash-set.cu:9
  #1  0x00007ffddb7b00d0 in Bucket::insert (this=0x7ffdd3e00400, key=42) at hash-set.cu:22
  ...
  (cuda-gdb) print table[0]
  $3 = {mutex = 1, count = 1, keys = {42, 0}}
  (cuda-gdb) print outcomes[0]@3
  $4 = {1, 1, 0}
  ```
hints:
  - |
    `mutex` is 1, but the only thread that is left does not hold it. What does `outcomes` tell you about
    the two threads that have finished?
  - |
    A debugger shows the thread that waits. The thread that caused the wait can be gone. Follow each of
    the finished threads through `insert`, to the line where it left.
  - |
    Every way out of the critical section must give the lock back, including one that this run did not
    take. That is easiest if the function that takes the lock has only one way out.
debrief: |
  One thread added the key, and one found it (`outcomes` was 1, 1, 0). That thread returned with the lock
  still held, and exited. The third thread then waited for a lock that nobody could open.

  The debugger showed the present state, and you had to work out how it came about. It also showed only
  the path that this input took. A full bucket has the same bug. After you find a bug, look for others of
  its kind nearby. A function that only locks, calls and unlocks, or a guard object with a destructor,
  makes the bug impossible.
