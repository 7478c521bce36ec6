format: 1
right:
  - name: barrier-in-the-kernel
    why: >-
      The barrier puts every thread's store before thread 0's release, and the last split leaves the
      counter at zero.
    edits:
      - find: "    turn.pass_to(split + 1);"
        replace: |2-
              __syncthreads();
              turn.pass_to(split + 1 < splits ? split + 1 : 0);
wrong:
  - name: reset-only
    why: Thread 0 still passes the turn on before the other threads of its block have stored their outputs.
    fails_with: [global-race]
    edits:
      - find: "(split + 1);"
        replace: "((split + 1) % splits);"
  - name: barrier-only
    why: The second call finds the counter already at its highest value, so no block waits for its turn.
    fails_with: [global-race]
    edits:
      - find: "    turn.pass_to("
        replace: |2-
              __syncthreads();
              turn.pass_to(
  - name: first-split-resets
    why: In the second call, a later split can read the old counter before the first split has reset it.
    from: barrier-only
    fails_with: [global-race]
    edits:
      - find: "    turn.wait(split);"
        replace: |2-
              if (split == 0 && threadIdx.x == 0)
                  atomicExch(turn.counter, 0);
              turn.wait(split);
  - name: a-lock-for-the-turns
    why: >-
      A lock keeps the blocks apart, so there is no race. But they take it in any order, so the rounding
      can differ from run to run.
    from: solution
    fails_with: [wrong-result]
    edits:
      - find: "constexpr int ROWS"
        replace: |2-
          #include <cooperative_groups.h>

          constexpr int ROWS
      - find: "void wait(int split)"
        replace: "void wait()"
      - find: "atomicAdd(counter, 0) < split"
        replace: "atomicCAS(counter, 0, 1) != 0"
      - find: "    turn.wait(split);"
        through: "% splits);"
        replace: |2-
              if (split == 0 && row < rows)
                  out[row] = bias[row];
              cooperative_groups::this_grid().sync();
              turn.wait();
              if (row < rows)
                  out[row] += part;
              turn.pass_to(0);
