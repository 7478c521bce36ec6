format: 1
title: A kernel exercise for the judge's tests
form: kernel
fails_with: [shared-race]
cases:
  - {name: small, rows: 2, columns: 3}
  - {name: large, rows: 5, columns: 13}
goals:
  - {measure: busiest_thread_accesses, at_most: 8, message: Share out the work.}
story: The cells come back in the wrong order.
debrief: A barrier orders the writes before the reads.
