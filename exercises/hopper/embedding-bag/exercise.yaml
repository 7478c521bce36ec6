format: 1
title: The first short sentence
form: kernel
fails_with: [deadlock]
cause: mbarrier-lacks-bytes
min_compute_capability: 9.0
cases:
  - {name: bags with four to no words, bags: 5, padded: 1}
  - {name: two full bags, bags: 2, padded: 0}
goals:
  - measure: bulk_copies
    at_least: 8
    message: Too few rows come by bulk copies. Keep one copy for each row.
  - measure: busiest_thread_accesses
    at_most: 60
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "Each block adds up the embeddings of one sentence. One thread fetches all the rows, with Hopper's bulk
  copies. Our benchmark has four words in every sentence, and it is very fast. With real text, the first
  batch never finishes."
hints:
  - |
    Take a sentence of three words. Write down every change to the state of `loaded`.
  - |
    A phase ends when all arrivals have come and the bytes that were announced have been delivered. Nothing
    checks the announcement against the copies that are really started.
  - |
    Announce exactly the bytes that this block copies. It can be none. The barrier expects one arrival, so
    announce them all at once.
debrief: |
  The barrier was told to expect four rows, and only three were copied, so its phase never ended. A number
  that is too small is worse: the phase ends while copies are still in flight, and the kernel reads old
  data instead of hanging.

  Compute the count from the same condition that starts the copies. The announcement can also come after
  the copies, because the phase cannot end before the one arrival. For the same reason, an arrival for each
  row is wrong unless the barrier was set up for that many.
