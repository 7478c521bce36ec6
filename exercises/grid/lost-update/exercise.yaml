format: 1
title: The histogram that does not add up
form: kernel
fails_with: [global-race]
cause: update-not-atomic
cases:
  - name: 1000 people
    n: 1000
    oldest: 119
    goals:
      - measure: working_blocks
        at_least: 2
        message: One block does all the work, so only one SM is used. Keep one thread for each person.
  - {name: a school of 333, n: 333, oldest: 18}
  - {name: five people, n: 5, oldest: 119}
goals:
  - measure: busiest_thread_accesses
    at_most: 80
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 24
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
story: |
  "I count a thousand people into twelve bins, and the bins add up to 31. The same loop on the CPU is
  right."
hints:
  - |
    Take two people in their thirties. Write down each step that the hardware takes for each of them.
  - |
    `+= 1` is a load, an add and a store. If a hundred threads load the same 0, they all store 1.
  - |
    It does not matter in which order the threads add, only that each addition is a single step. The
    lesson has a table of such steps.
debrief: |
  This race needs no ordering at all. Additions can come in any order, as long as each is one
  indivisible step, and that is what an atomic gives.

  A barrier cannot do it: all threads of a block would still load together, and it has no effect on
  other blocks. `atomicExch(p, *p + 1)` makes only the store atomic, after a load whose value may
  already be out of date.

  When many threads update few bins, it is faster to count in shared memory first. You will write that
  later in this chapter.
