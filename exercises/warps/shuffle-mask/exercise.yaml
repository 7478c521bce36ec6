format: 1
title: A warm day in January
form: kernel
fails_with: [warp-mask]
cause: shuffle-from-absent-lane
cases:
  - {name: a cold week of 24 hours, rows: 7, width: 24, low: -300, high: -20}
  - {name: rows of 32, rows: 4, width: 32, low: -50, high: 300}
  - {name: rows of 5, rows: 6, width: 5, low: -90, high: 60}
  - {name: rows of 1, rows: 3, width: 1, low: -90, high: -9}
goals:
  - measure: busiest_thread_accesses
    at_most: 28
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "One warp finds the highest of a day's 24 readings. It was right all summer. In January it began to
  report a high of exactly 0 on days that never got above freezing."
hints:
  - |
    A row has 24 readings. Follow lane 10 through the first step of the loop: where does its second
    value come from?
  - |
    The mask names 32 lanes, but only `width` of them make the call. What comes from an absent lane is
    undefined. A narrower mask does not stop a lane from reading one.
  - |
    Either bring all 32 lanes to the shuffle, with a value for the spare ones that can never win, or use
    a mask of the lanes that are there and ignore what comes from beyond them.
debrief: |
  Lanes 8 to 15 read from lanes 24 to 31, which did not take part. The hardware happened to return 0,
  and 0 is harmless until every real value is negative.

  Correcting the mask alone is not enough. The mask says who takes part; it does not change which lane
  you read from. You also have to leave out the values from beyond the row.

  It is simpler to keep all 32 lanes in. Give the spare lanes the *identity* of the operation, the value
  that changes nothing: 0 for a sum, but `INT_MIN` for a maximum.
