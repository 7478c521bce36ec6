format: 1
title: 256 samples work, and 300 hang
form: kernel
fails_with: [warp-mask]
cause: mask-names-absent-lane
cases:
  - {name: 300 samples, n: 300}
  - {name: 256 samples, n: 256}
  - {name: 7 samples, n: 7}
  - name: 999 samples
    n: 999
    goals:
      - measure: reading_threads
        at_least: 100
        message: Too few threads read the input. Keep the samples spread over all its threads.
goals:
  - measure: busiest_thread_accesses
    at_most: 60
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 40
    message: A block passes far more barriers than this task needs, and its threads wait at each one.
story: |
  "This packs 32 flags into each word, and counts them. It works for 256 samples, and for 1024. With 300
  it hangs on some GPUs."
hints:
  - |
    With 300 samples, which warp makes the last word? Follow its first lane and its last lane to the end
    of the kernel.
  - |
    With 300 samples, the last word has only 12. The loop's condition sends the other 20 lanes on to the
    barrier, while the mask promises that they will vote.
  - |
    Make the trip count the same for all lanes of a warp, and let the lanes past the end vote "no". Take
    care that they do not load a sample.
debrief: |
  Twelve lanes waited at the vote for twenty others, which were waiting for them at the barrier. It is
  the uneven loop from the last chapter, within a warp, and the fix is the same: loop on something that
  is the same for all lanes, and guard the work.

  `__activemask()` looks right for this, but it reports the lanes that happen to be together, not the
  lanes that are in the loop. `coalesced_threads()` is the same thing under another name. If the warp
  has split, each part votes alone, and lane 0 stores a word with bits missing. A mask has to come from
  the program's logic: from arithmetic, or from a vote taken while all lanes were present.
