format: 1
right:
  - name: work-out-the-mask
    why: The mask is computed from `n`, so it names exactly the lanes that are still in the loop.
    edits:
      - find: "        unsigned bits = __ballot_sync(0xffffffff, samples[i] > limit);"
        replace: |2-
                  int left = n - (i - lane);
                  unsigned mask = left >= 32 ? 0xffffffff : (1u << left) - 1;
                  unsigned bits = __ballot_sync(mask, samples[i] > limit);
wrong:
  - name: activemask
    why: >-
      The lanes that are in the loop need not be together. If they are not, lane 0 stores a word with
      bits missing.
    fails_with: [wrong-result]
    edits:
      - find: "0xffffffff"
        replace: "__activemask()"
  - name: vote-for-the-mask-inside
    why: The inner vote also names all 32 lanes, and the same lanes are missing from it.
    fails_with: [warp-mask]
    edits:
      - find: |2
                  unsigned bits = __ballot_sync(0xffffffff, samples[i] > limit);
        replace: |2
                  unsigned bits =
                      __ballot_sync(__ballot_sync(0xffffffff, i < n), samples[i] > limit);
  - name: whole-words-only
    why: The samples of the last, partly filled word are left out.
    fails_with: [wrong-result]
    edits:
      - find: "i < n;"
        replace: "i < n / 32 * 32;"
  - name: no-guard
    why: Lanes past the last sample load beyond the end of the array.
    fails_with: [out-of-bounds]
    edits:
      - find: "i < n;"
        replace: "i - lane < n;"
  - name: one-lane
    why: The result is right, but lane 0 builds each word alone.
    fails_with: [goal-missed]
    edits:
      - find: "        unsigned bits = __ballot_sync(0xffffffff, samples[i] > limit);"
        replace: |2-
                  unsigned bits = 0;
                  for (int k = 0; lane == 0 && k < 32 && i + k < n; k++)
                      bits |= unsigned(samples[i + k] > limit) << k;
  - name: a-thread-for-each-word
    why: The result is right, but one warp works, and three are idle.
    fails_with: [goal-missed]
    edits:
      - find: "    __shared__ int found[4];"
        through: "\n}"
        replace: |2-
              int t = threadIdx.x;
              if (t == 0)
                  *count = 0;
              __syncthreads();
              unsigned bits = 0;
              for (int i = t * 32; i < min(t * 32 + 32, n); i++)
                  bits |= unsigned(samples[i] > limit) << i % 32;
              if (t * 32 < n) {
                  words[t] = bits;
                  atomicAdd(count, __popc(bits));
              }
          }
  - name: coalesced-threads
    why: >-
      `coalesced_threads()` holds the lanes that happen to be together. If the warp has split, lane 0
      stores a word with bits missing.
    fails_with: [wrong-result]
    edits:
      - find: "// Sets bit"
        replace: |-
          #include <cooperative_groups.h>

          // Sets bit
      - find: "unsigned bits = __ballot_sync(0xffffffff, "
        replace: |-
          auto group = cooperative_groups::coalesced_threads();
                  unsigned bits = group.ballot(
