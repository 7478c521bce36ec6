format: 1
right:
  - name: work-out-the-mask
    edits:
      - find: "        unsigned bits = __ballot_sync(0xffffffff, samples[i] > limit);"
        replace: |2-
                  int left = n - (i - lane);
                  unsigned mask = left >= 32 ? 0xffffffff : (1u << left) - 1;
                  unsigned bits = __ballot_sync(mask, samples[i] > limit);
wrong:
  - name: activemask
    why: The lanes in the loop need not be together.
    fails_with: [wrong-result]
    edits:
      - find: "0xffffffff"
        replace: "__activemask()"
  - name: vote-for-the-mask-inside
    why: That vote has the same absentees.
    fails_with: [warp-mask]
    edits:
      - find: "0xffffffff"
        replace: "__ballot_sync(0xffffffff, i < n)"
  - name: whole-words-only
    why: The last word is lost.
    fails_with: [wrong-result]
    edits:
      - find: "i < n;"
        replace: "i < n / 32 * 32;"
  - name: no-guard
    why: The spare lanes load past the end.
    fails_with: [out-of-bounds]
    edits:
      - find: "i < n;"
        replace: "i - lane < n;"
  - name: one-lane
    why: Lane 0 builds each word alone.
    fails_with: [goal-missed]
    edits:
      - find: "        unsigned bits = __ballot_sync(0xffffffff, samples[i] > limit);"
        replace: |2-
                  unsigned bits = 0;
                  for (int k = 0; lane == 0 && k < 32 && i + k < n; k++)
                      bits |= unsigned(samples[i + k] > limit) << k;
  - name: a-thread-for-each-word
    why: One warp works, and three are idle.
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
