format: 1
title: The job that nobody noticed
task: schedule
form: kernel
fails_with: [wrong-result]
cases:
  - {name: a job arrives as the worker stops, worker: 1, sender: 1}
  - {name: no job arrives, worker: 1, sender: 0}
  - {name: the worker stays awake, worker: 0, sender: 1}
story: |
  "The worker says that it is going to sleep, and then looks for a job once more. The sender posts a
  job, and then rings if the worker is asleep. One of them must see the other. But once a week a job is
  left lying there."

  Make both miss each other. Then fix the kernel.
hints:
  - |
    In any simple order of the four steps, one load comes last and sees the other's store. So look at
    which values each load is allowed to return.
  - |
    Release keeps earlier accesses before a store, and acquire keeps later accesses after a load.
    Neither keeps a store before a *later load* of another variable.
  - |
    This needs the strongest order, on both sides: sequentially consistent operations, or a sequentially
    consistent fence between each store and the load after it.
debrief: |
  This pattern is called *store buffering*: each thread's store can still be on its way while its load
  is answered, so both loads return 0. Release and acquire only take effect when a load *sees* a store,
  and here neither did.

  `memory_order_seq_cst` puts all such operations in one order that every thread agrees on, so one of
  the stores is first and the other thread's load sees it. You need it whenever two threads each
  announce something and then check the other.
