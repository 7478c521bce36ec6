format: 1
title: Warpbook
chapters:
  - id: start
    title: Start here
    exercises:
      - first-race
  - id: barriers
    title: Write, wait, read
    exercises:
      - load-then-scale
      - neighbour-hits
  - id: reuse
    title: Read, wait, write
    exercises:
      - write-back
  - id: divergence
    title: Everyone at the same barrier
    exercises:
      - uneven-rounds
  - id: host-threads
    title: Host threads
    exercises:
      - other-thread
