format: 1
right:
  - name: ordered-atomics
    why: Taking the lock is an acquire and giving it back is a release, both at device scope.
    edits:
      - find: "__device__ void lock(int *mutex)"
        replace: |-
          #include <cuda/atomic>

          using Word = cuda::atomic_ref<int, cuda::thread_scope_device>;

          __device__ void lock(int *mutex)
      - find: "atomicCAS(mutex, 0, 1)"
        replace: "Word(*mutex).exchange(1, cuda::memory_order_acquire)"
      - find: "atomicExch(mutex, 0);"
        replace: "Word(*mutex).store(0, cuda::memory_order_release);"
wrong:
  - name: release-only
    why: The next holder needs an acquire fence after it takes the lock.
    fails_with: [global-race]
    edits:
      - find: "    atomicExch(mutex, 0);"
        replace: |2-
              __threadfence();
              atomicExch(mutex, 0);
  - name: fences-outside
    why: >-
      The fences stand before the lock and after the unlock, so they do not order the protected accesses
      with it.
    fails_with: [global-race]
    edits:
      - find: |2-
              while (atomicCAS(mutex, 0, 1) != 0) {
              }
        replace: |2-
              __threadfence();
              while (atomicCAS(mutex, 0, 1) != 0) {
              }
      - find: "    atomicExch(mutex, 0);"
        replace: |2-
              atomicExch(mutex, 0);
              __threadfence();
  - name: block-fences
    why: >-
      These fences order accesses only for threads of the same block, and the next holder is in another
      block.
    from: solution
    fails_with: [global-race]
    edits:
      - find: "__threadfence();"
        replace: "__threadfence_block();"
        all: true
  - name: volatile
    why: "`volatile` makes each load and store happen, but does not order them between threads."
    fails_with: [global-race]
    edits:
      - find: "int *best"
        replace: "volatile int *best"
  - name: never-unlock
    why: The lock is never given back, so the second block waits for ever.
    from: solution
    fails_with: [deadlock]
    edits:
      - find: |2
                  unlock(mutex);
        replace: ""
  - name: one-thread
    why: The result is right, but thread 0 adds up the whole team.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "    atomicAdd(&total, points[blockIdx.x * blockDim.x + threadIdx.x]);"
        replace: |2-
              for (int i = 0; threadIdx.x == 0 && i < blockDim.x; i++)
                  total += points[blockIdx.x * blockDim.x + i];
  - name: plain-unlock
    why: The plain store to the mutex races with the atomics of the threads that wait for it.
    from: solution
    fails_with: [global-race]
    edits:
      - find: "atomicExch(mutex, 0);"
        replace: "*mutex = 0;"
