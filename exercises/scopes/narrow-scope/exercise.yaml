format: 1
title: Wrong near the root
form: kernel
fails_with: [global-race]
cause: scope-too-narrow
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
  "This builds a tree of sums. It was right for 64 leaves, and I tuned it until it was as fast as I
  could make it. With 300 leaves the lower levels are always right, and nodes near the root are
  sometimes not."
hints:
  - |
    Which threads made the two children of a node low in the tree? Which made those of a node near the
    root?
  - |
    Every fence and every atomic has a scope, and works only for the threads inside it. Near the root,
    the two children come from different blocks.
  - |
    Three operations pass a sum from one thread to the next. The scope of each has to include the other
    thread. See the lesson's table.
debrief: |
  The pattern was right, but every part of it had block scope. Low in the tree both children come from
  one block, so it worked. Near the root they do not.

  All three operations need the wider scope. Device fences around a block-scope atomic leave a race on
  the counter itself. A device-scope atomic between block fences counts correctly, but does not order
  the sums.

  Use the narrowest scope that includes *every thread that may be on the other side*, and check it again
  whenever the launch changes.
