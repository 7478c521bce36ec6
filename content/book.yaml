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
      - block-broadcast
      - neighbour-hits
  - id: indices
    title: When more barriers do not help
    exercises:
      - spare-threads
      - flat-index
      - all-fifteen
      - tile-edge
      - aliased-shared
  - id: reuse
    title: Read, wait, write
    exercises:
      - tiled-product
      - in-place-scan
      - write-back
      - back-edge
      - reused-scratch
  - id: divergence
    title: Everyone at the same barrier
    exercises:
      - barrier-in-branch
      - barrier-in-helper
      - uneven-rounds
      - shared-counter
      - fence-is-no-barrier
      - too-many-barriers
  - id: host-threads
    title: Host threads
    exercises:
      - other-thread
