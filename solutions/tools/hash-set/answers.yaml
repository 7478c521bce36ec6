format: 1
right:
  - name: unlock-before-each-return
    why: Each of the three ways out of `insert` gives the lock back.
    edits:
      - find: "== key)"
        through: "return FULL;"
        replace: |-
          == key) {
                          unlock();
                          return KNOWN;
                      }
                  if (count == ROOM) {
                      unlock();
                      return FULL;
                  }
  - name: guard-object
    why: The guard's destructor gives the lock back on every way out of the function.
    edits:
      - find: "        lock();"
        replace: |2-
                  struct Guard {
                      Bucket *bucket;
                      __device__ ~Guard() { bucket->unlock(); }
                  };
                  lock();
                  Guard guard = {this};
      - find: |2
                  unlock();
        replace: ""
wrong:
  - name: known-keys-only
    why: This fixes the hang that the debugger showed. A thread that finds its bucket full still keeps the lock.
    fails_with: [deadlock]
    edits:
      - find: "== key)"
        through: "return KNOWN;"
        replace: |-
          == key) {
                          unlock();
                          return KNOWN;
                      }
  - name: look-before-locking
    why: The search now reads `count` and `keys` while another thread may be changing them.
    fails_with: [global-race]
    edits:
      - find: |2
                  lock();
        replace: ""
      - find: "        keys[count++]"
        replace: |2-
                  lock();
                  keys[count++]
  - name: open-without-a-fence
    why: >-
      A thread that finds its key has read `count` and `keys`. It opens the lock with no release fence,
      so those reads race with the next holder's writes.
    fails_with: [global-race]
    edits:
      - find: "== key)"
        through: "return FULL;"
        replace: |2-
          == key) {
                          atomicExch(&mutex, 0);
                          return KNOWN;
                      }
                  if (count == ROOM) {
                      atomicExch(&mutex, 0);
                      return FULL;
                  }
