format: 1
title: Fenced, but not far enough
form: kernel
fails_with: [global-race]
cases:
  - name: 300 leaves
    n: 300
    goals:
      - measure: block_handovers
        at_least: 1
        message: No block acquires what another has released. Sums must pass between blocks that way, even if they are atomic.
  - {name: 128 leaves, n: 128}
  - {name: 37 leaves, n: 37}
goals:
  - measure: busiest_thread_accesses
    at_most: 100
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "This began as a one-block kernel, and I tuned it with the cheapest fences and atomics that would do.
  It has a release before each arrival and an acquire after. Now that there are several blocks, the
  lower levels are always right, and nodes near the root are sometimes not."
hints:
  - |
    Look at the blocks of the two threads in the verdict. Near the root, where do the two children of a
    node come from?
  - |
    Every fence and every atomic has a scope, and counts only for the threads inside it. For a thread
    outside, it might as well be a plain access, or nothing.
  - |
    Three operations make up this hand-over. The scope of each has to include the thread on the other
    side. See the lesson's table.
debrief: |
  The pattern was right, and every part of it stopped at the edge of the block. Low in the tree both
  children come from one block, so it held. Near the root they do not.

  All three must widen. Device fences around a block-scoped atomic leave the counter itself racing. A
  device atomic between block fences counts properly and publishes nothing.

  Use the narrowest scope that includes *everyone who may be on the other side*, and look at it again
  whenever the launch changes.
