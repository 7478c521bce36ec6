# docs/authoring.md goes through this file, and docs/packs.md lists every key.
format: 1
title: The total that comes too soon
form: program
fails_with: [host-race]
cases: # driver.cu reads n
  - {name: 64 values, n: 64}
  - {name: 301 values, n: 301}
goals:
  - measure: writing_threads
    at_least: 32
    message: Keep the squaring on the GPU, with a thread for each value.
story: |
  The GPU squares the values, and the host adds them up. The total is usually too small.
hints:
  - The verdict marks a write by the kernel and a read by the host. Which comes first?
  - A launch returns at once, while the kernel has yet to run.
  - The runtime has calls that hold the host until a stream's work is done.
debrief: |
  Waiting for the stream puts the kernel's writes before the host's reads. A pause would only change the odds.
