format: 1
right:
  - name: three-buffers
    why: >-
      With three buffers, a copy goes into the buffer that was read two rounds ago, and a barrier lies
      between those rounds.
    from: solution
    edits:
      - find: "stage[2]"
        replace: "stage[3]"
      - find: "tile % 2"
        replace: "tile % 3"
        all: true
      - find: |-
          [k];
                  __syncthreads();
        replace: "[k];"
wrong:
  - name: no-second-barrier
    why: A fast thread starts the next copy into a buffer that slower threads are still reading.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: |-
          [k];
                  __syncthreads();
        replace: "[k];"
  - name: wait-for-both-tiles
    why: >-
      The result is right, but the next tile has arrived before the computing starts, so nothing
      overlaps.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "wait_prior(1)"
        replace: "wait_prior(0)"
