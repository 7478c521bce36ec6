format: 1
right:
  - name: atomic
    why: Each update is now indivisible, and the reads are still coalesced.
    edits:
      - {find: "sums[row] += sum;", replace: "atomicAdd(&sums[row], sum);"}
wrong:
  - name: thread-per-row
    why: There is no race, but each lane of a warp reads from a different sector.
    fails_with: [goal-missed]
    edits:
      - {find: "int row = thread / 32, lane = thread % 32;", replace: "int row = thread;"}
      - {find: "int col = lane; col < cols; col += 32", replace: "int col = 0; col < cols; col++"}
  - name: run-per-lane
    why: Each lane reads neighbouring elements over time, but in each round the lanes are 32 bytes apart.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "    for (int col = lane; col < cols; col += 32)"
        replace: |2-
              int run = (cols + 31) / 32;
              for (int col = lane * run; col < min(cols, (lane + 1) * run); col++)
  - name: syncwarp
    why: The lanes still all read and write the same sum after the barrier.
    fails_with: [global-race]
    edits:
      - {find: "    sums[row] += sum;", replace: "    __syncwarp();\n    sums[row] += sum;"}
