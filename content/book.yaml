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
  - id: warps
    title: Warps
    exercises:
      - lane-exchange
      - volatile-tail
      - shuffle-mask
      - ballot-mask
  - id: grid
    title: Across the grid
    exercises:
      - lost-update
      - check-then-act
      - debug-log
      - zero-in-launch
      - grid-barrier
      - cooperative-sync
  - id: memory-model
    title: Flags, fences and locks
    exercises:
      - last-block
      - ready-flag
      - narrow-scope
      - unfenced-lock
      - lock-order
  - id: streams
    title: Streams
    exercises:
      - early-read
      - missing-event
      - late-memset
      - staging-buffer
      - double-buffer
      - early-free
  - id: host-threads
    title: Host threads
    exercises:
      - wrong-stream
      - other-thread
      - no-sledgehammer
      - not-the-kernel
  - id: capstones
    title: Capstones
    exercises:
      - equalise
      - frame-pipeline
