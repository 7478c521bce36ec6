format: 1
right:
  - name: no-extra-copy
    why: The last round commits an empty group, so every copy that is started is also waited for.
    edits:
      - find: "        const int *source"
        through: "sizeof(int));"
        replace: |2-
                  if (tile < tiles)
                      __pipeline_memcpy_async(&shared.pixels[tile % 2][t],
                                              &image[tile * TILE + t], sizeof(int));
wrong:
  - name: another-barrier
    why: A barrier does not wait for copies. The last one is still in flight when the scores are stored.
    fails_with: [shared-race]
    edits:
      - find: "    shared.scores[t] = make"
        replace: |2-
              __syncthreads();
              shared.scores[t] = make
  - name: wait-only
    why: >-
      Each thread waits for its own copy, but stores its score where other threads' copies may still be
      landing.
    fails_with: [shared-race]
    edits:
      - find: "    shared.scores[t] = make"
        replace: |2-
              __pipeline_wait_prior(0);
              shared.scores[t] = make
