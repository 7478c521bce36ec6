format: 1
title: The same call, another answer
form: program
fails_with: [wrong-result]
cases:
  - {name: a fresh log, lines_logged_before: 0}
  - {name: a log in mid-batch, lines_logged_before: 13}
goals:
  - measure: lines_per_trial
    counts: log lines in each trial
    at_least: 34
    message: The progress log has too few lines. Keep a line for each row.
  - measure: host_made_outputs
    at_most: 0
    message: Some of the result does not come from a kernel. The GPU must compute all of it.
  - measure: busiest_thread_accesses
    at_most: 300
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: reading_threads
    at_least: 510
    message: Too few threads read the input. Keep one thread for each element of the matrix.
story: |
  "I have checked every line of the 30x34 kernel. I call it twice with the same seed, and *still* get two
  different answers. There must be a barrier missing somewhere. Or is it the hardware?"
hints:
  - |
    Two calls give two answers. Before you ask what was done differently, check what each of them
    started from.
  - |
    `srand` and `rand` work on one hidden state for the whole process. The seed decides your numbers
    only if nobody else draws any in between. What else runs in that loop?
  - |
    Give the matrix a generator whose state is yours alone, such as `rand_r` or one from `<random>`. Or
    let nothing come between your draws.
debrief: |
  The kernel was right. Every 25th log line drew a number from `rand()`, and shifted all the draws after
  it. Where that happened depended on how much had been logged before. So two calls with one seed built
  two different matrices, and the GPU multiplied both correctly.

  A generator of your own is the lasting fix. Moving the logging out of the loop works until somebody
  adds another call, or another thread.

  When results vary, compare the *inputs* first. It takes a minute, and can save days of adding
  barriers.
