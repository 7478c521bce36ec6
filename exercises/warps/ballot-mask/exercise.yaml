format: 1
title: The vote that not everyone attends
form: kernel
fails_with: [warp-mask]
cases:
  - {name: 300 samples, n: 300}
  - {name: 256 samples, n: 256}
  - {name: 7 samples, n: 7}
  - name: 999 samples
    n: 999
    goals:
      - measure: reading_threads
        at_least: 100
        message: Most of the block is idle. Keep the samples spread over all its threads.
goals:
  - measure: busiest_thread_accesses
    at_most: 60
    message: One thread does far more than its share. Keep the work spread over the threads.
  - measure: barriers
    at_most: 40
    message: With this many barriers the threads take turns instead of working together.
story: |
  "One vote packs 32 flags into a word. It works for 256 samples, and for 1024. With 300 it hangs on
  some cards."
hints:
  - |
    Look at the map of the warp. Which lanes are at the vote, and where are the others?
  - |
    With 300 samples, the last word has only 12. The loop's condition sends the other 20 lanes on to the
    barrier, while the mask promises that they will vote.
  - |
    Make the trip count the same for all lanes of a warp, and let the lanes past the end vote "no". Take
    care that they do not load a sample.
debrief: |
  Twelve lanes waited at the vote for twenty that were waiting at the barrier for them. It is the uneven
  loop from the last chapter, one level down, and the cure is the same: loop on something uniform, and
  guard the work.

  `__activemask()` looks made for this, but it reports the lanes that happen to be together, not the
  lanes that are in the loop. If the warp has split, each part votes alone, and lane 0 stores a word
  with bits missing. A mask has to come from the program's logic: from arithmetic, or from a vote taken
  while all lanes were present.
