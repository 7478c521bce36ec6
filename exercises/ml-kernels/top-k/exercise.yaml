format: 1
title: The expert that is chosen twice
form: kernel
fails_with: [shared-race]
cause: missing-warp-sync
cases:
  - {name: six tokens and the best 4 of 50, tokens: 6, experts: 50, k: 4}
  - {name: one token and the best 2 of 8, tokens: 1, experts: 8, k: 2}
goals:
  - measure: barriers
    at_most: 0
    message: A block barrier makes the warps wait for each other. They share nothing, so each must be free to run alone.
  - measure: busiest_thread_accesses
    at_most: 40
    message: One thread does far more than its share. Keep the work spread over the threads.
story: |
  "Each warp picks the k best experts for one token. It was right for a year. Since we moved to a new
  compiler, a token is very rarely sent to the same expert twice."
hints:
  - |
    An expert is chosen twice if a round still sees the winner of the round before. Who removes the
    winner, and who looks at that element?
  - |
    Lane 0 overwrites an element that another lane reads, both in this round and in the next. Shuffles
    and votes make the lanes meet, but they do not order memory accesses.
  - |
    Either put a barrier for the warp on both sides of the write, or let the lane that reads the element
    be the one that writes it.
debrief: |
  The vote made all lanes meet, so it looked like a barrier. But `__ballot_sync`, `__any_sync` and the
  shuffles only exchange registers. The compiler may keep `score[e]` in a register across them, or move
  a load past them. Only `__syncwarp()` also orders memory.

  The write needs it on both sides: after this round's reads and before the next round's. If each lane
  touches only its own elements, no ordering is needed at all.
