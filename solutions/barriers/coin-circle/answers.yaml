format: 1
right:
  - name: gift-from-the-input
    why: >-
      Nobody writes `coins`, so any thread may read it at any time. Only `purse` passes between threads,
      and it has its barrier.
    edits:
      - find: "    gift[t] = coins"
        through: "gift[before];"
        replace: |2-
              purse[t] = coins[t] - coins[t] / 2 + coins[before] / 2;
              __syncthreads();
      - find: "gift[64], "
        replace: ""
wrong:
  - name: first-barrier-only
    why: A thread can still read `purse[before]` before its neighbour has written it.
    fails_with: [shared-race]
    edits:
      - find: "    purse[t] ="
        replace: |2-
              __syncthreads();
              purse[t] =
  - name: second-barrier-only
    why: A thread can still read `gift[before]` before its neighbour has written it.
    fails_with: [shared-race]
    edits:
      - find: "    lead[t] ="
        replace: |2-
              __syncthreads();
              lead[t] =
