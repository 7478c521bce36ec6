format: 1
right:
  - name: drain-at-the-end
    why: >-
      When there is no row left to start, the thread waits for all of its copies, so the last rows have
      arrived too.
    edits:
      - find: |2-
                      __pipeline_commit();
                  }
        replace: |2-
                      __pipeline_commit();
                  } else {
                      __pipeline_wait_prior(0);
                  }
wrong:
  - name: main-loop-only
    why: With a single row, only one group follows that row's group, so the wait still does not cover it.
    fails_with: [shared-race]
    edits:
      - find: |2-
                      __pipeline_commit();
                  }
        replace: |2-
                  }
                  __pipeline_commit();
  - name: barrier
    why: A barrier waits for threads, not for their copies. The last rows can still be in flight.
    fails_with: [shared-race]
    edits:
      - find: "        sum +="
        replace: |2-
                  __syncthreads();
                  sum +=
