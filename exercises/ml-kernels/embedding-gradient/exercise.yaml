format: 1
title: Common words learn too slowly
form: kernel
fails_with: [wrong-result]
min_compute_capability: 8.0
cases:
  - name: 24 tokens from five words
    tokens: 24
    words: 5
    width: 6
    goals:
      - measure: reading_threads
        at_least: 72
        message: Too few threads read the input. Keep the work spread over the threads.
  - {name: nine tokens of one word, tokens: 9, words: 1, width: 3}
goals:
  - measure: busiest_thread_accesses
    at_most: 200
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "We keep the embedding gradients in bf16, and add to them with a helper from an older project. Rare
  words get exactly the right gradient. Words like 'the' get a small part of theirs. No race checker
  reports anything."
hints:
  - |
    The result is right when a word occurs once in the batch. Follow two threads that add to the same
    element at the same time.
  - |
    One of the two compare-and-swaps fails, and that thread tries again. What does it store on the
    second attempt, and what was that computed from?
  - |
    Everything that depends on the old value must be computed again on each attempt. On current GPUs
    there is also an `atomicAdd` for this type.
debrief: |
  The loop retried the *store*, but not the *addition*. After a failed attempt it wrote a sum made from
  the stale value, which removed the other thread's update. Every access was atomic, so there was no
  data race to report.

  The retry did keep the other half of the word up to date, so neighbouring columns never damaged each
  other, and the helper passed its tests. Since compute capability 8.0, `atomicAdd` takes
  `__nv_bfloat16` directly. bf16 has only 8 significant bits, so real training adds in `float` and
  rounds once at the end.
