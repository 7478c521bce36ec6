# docs/authoring.md goes through this file, and docs/packs.md lists every key.
format: 1
title: The ring that loses a value
form: kernel
fails_with: [shared-race]
cases: # driver.cu reads n
  - {name: 64 values, n: 64}
  - {name: 37 values, n: 37}
goals:
  - measure: busiest_thread_accesses
    at_most: 24
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  Every value should move one place to the left. Now and then, one comes back as garbage.
hints:
  - The verdict marks two lines. Which thread writes the element that another reads?
  - Nothing makes a thread wait until its neighbour has written.
  - One call holds every thread of a block until all have arrived.
debrief: |
  The barrier puts every write to `ring` before every read of it. A fence would not: it waits for nobody.
