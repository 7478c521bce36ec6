format: 1
title: What racecheck says, and what it does not
form: kernel
fails_with: [shared-race, global-race]
cause: [overwritten-too-soon, update-not-atomic]
cases:
  - name: four rings and three steps
    rings: 4
    steps: 3
    goals:
      - measure: working_blocks
        at_least: 4
        message: Too few blocks share the work. Keep a block for each ring.
  - {name: one ring and one step, rings: 1, steps: 1}
goals:
  - measure: busiest_thread_accesses
    at_most: 40
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "I run 100 equal rings for one step, so every count should be 0 or 100. It is not. Luckily racecheck
  has found the bug, so this should be a quick fix."

  ```console
  $ compute-sanitizer --tool racecheck ./ring-automaton
  ========= Error: Race reported between Read access at evolve(const int *, int, int *)+0xc50 in ring-automaton.cu:15
  =========     and Write access at evolve(const int *, int, int *)+0xc70 in ring-automaton.cu:17 [25600 hazards]
  alive[9] is 28, and should be 100
  ========= RACECHECK SUMMARY: 1 hazard displayed (1 error, 0 warnings)
  ```
hints:
  - |
    The report names two lines, and it is right about them. But can those two lines explain why most of
    the 100 rings are missing from a count?
  - |
    racecheck looks only at shared memory. List the kernel's accesses to global memory, and the threads
    that make each one.
  - |
    Within a step, all reads must come before the writes. At the end, many blocks add to the same element,
    so each addition must be one indivisible step.
debrief: |
  racecheck found a real write-after-read race, but it was not the cause of the wrong count. This is the
  program with only that race fixed:

  ```console
  $ compute-sanitizer --tool racecheck ./ring-automaton-barrier
  alive[9] is 29, and should be 100
  ========= RACECHECK SUMMARY: 0 hazards displayed (0 errors, 0 warnings)
  ```

  The blocks lost updates of `alive`, which is in global memory, and racecheck does not look there. When
  a tool reports a bug, ask whether that bug explains your symptom. If it does not, there is another.
