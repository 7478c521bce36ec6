format: 1
title: The same call, another answer
form: program
fails_with: [wrong-result]
cases:
  - {name: a fresh log, lines_logged_before: 0}
  - {name: a log in mid-batch, lines_logged_before: 13}
goals:
  - measure: lines_per_trial
    at_least: 34
    message: The progress log has gone quiet. Keep a line for each row.
  - measure: host_made_outputs
    at_most: 0
    message: The host worked out the result. It has to come from the kernel.
  - measure: busiest_thread_accesses
    at_most: 300
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: reading_threads
    at_least: 510
    message: Most of the block is idle. Keep one thread for each element of the matrix.
story: |
  "I have mended every race in the 30x34 kernel, and the checker finds nothing. I call it twice with the
  same seed, and *still* get two different answers. There must be a barrier missing somewhere. Or is it
  the hardware?"
hints:
  - |
    There is no race in the verdict. Read the name of the result that is wrong. Is it about what the
    kernel does, or about what it is given?
  - |
    `srand` and `rand` work on one hidden state for the whole process. The seed decides your numbers
    only if nobody else draws any in between. What else runs in that loop?
  - |
    Give the matrix a generator whose state is yours alone, such as `rand_r` or one from `<random>`. Or
    let nothing come between your draws.
debrief: |
  The kernel was innocent. Every 25th log line drew a number from `rand()`, and shifted all the draws
  after it. Where that fell depended on how much had been logged before, so two calls with one seed
  built two matrices, and the GPU multiplied both correctly.

  A generator of your own is the lasting fix. Moving the logging out of the loop works until somebody
  adds another call, or another thread.

  When answers vary, compare the *inputs* first. It takes a minute, and can save days of adding
  barriers.
