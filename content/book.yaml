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
      - coin-circle
      - block-broadcast
      - neighbour-hits
      - moving-sum
  - id: indices
    title: Indices and guards
    exercises:
      - spare-threads
      - flat-index
      - all-fifteen
      - tile-edge
      - aliased-shared
  - id: reuse
    title: Read, wait, write
    exercises:
      - sort-by-swaps
      - tiled-product
      - in-place-scan
      - write-back
      - back-edge
      - reused-scratch
      - pair-distances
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
      - arg-max
      - string-offsets
  - id: grid
    title: Across the grid
    exercises:
      - lost-update
      - check-then-act
      - ticket-office
      - debug-log
      - letter-counts
      - keep-positive
      - zero-in-launch
      - grid-barrier
      - cooperative-sync
  - id: efficiency
    title: Right, and also efficient
    exercises:
      - warp-per-row
      - tile-columns
      - idle-lanes
  - id: memory-model
    title: Release and acquire
    exercises:
      - last-block
      - ready-flag
  - id: scopes
    title: Scopes
    exercises:
      - narrow-scope
      - prime-search
  - id: locks
    title: Locks
    exercises:
      - unfenced-lock
      - lock-order
      - audit
      - fair-lock
  - id: progress
    title: Forward progress
    exercises:
      - pack-messages
      - gossip
  - id: streams
    title: Streams
    exercises:
      - early-read
      - missing-event
      - two-speakers
      - late-memset
      - staging-buffer
      - double-buffer
      - early-free
      - three-stage-copy
  - id: host-threads
    title: Host threads
    exercises:
      - wrong-stream
      - other-thread
      - no-sledgehammer
      - not-the-kernel
  - id: tools
    title: The tools you will have at work
    exercises:
      - expected-counts
      - ring-automaton
      - sparse-dot
      - hash-set
      - clean-report
  - id: ml-kernels
    title: ML kernels
    exercises:
      - cross-entropy
      - layer-norm
      - softmax
      - head-norm
      - top-k
      - quantise
      - embedding-gradient
      - layer-norm-backward
      - split-k
      - window-attention
  - id: lock-free
    title: Lock-free code
    exercises:
      - price-relay
      - doorbell
      - order-queue
      - position-feed
      - buffer-stack
      - look-back
  - id: graphs
    title: Graphs, pools and libraries
    exercises:
      - smoothing-graph
      - learning-rate
      - two-branches
      - lookup-table
      - buffer-cache
      - library-stream
  - id: pipelines
    title: Asynchronous pipelines
    exercises:
      - mirror-rows
      - weighted-columns
      - best-match
      - matrix-vector
      - token-ring
      - loader-and-adder
  - id: tensor-cores
    title: Tensor cores
    exercises:
      - similarity
      - ragged-batch
  - id: hopper
    title: Hopper
    exercises:
      - embedding-bag
      - unpack-rows
      - centre-rows
      - early-start
      - warpgroup-product
      - hopper-pipeline
  - id: capstones
    title: Capstones
    exercises:
      - equalise
      - frame-pipeline
      - expert-router
      - training-loop
