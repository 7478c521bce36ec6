format: 1
right:
  - name: fences
    why: >-
      A fence before the store of the sign is a release, and a fence after the load that sees it is an
      acquire.
    edits:
      - find: "        Word(*sign).store"
        replace: |2-
                  __threadfence();
                  Word(*sign).store
      - find: "        *charged ="
        replace: |2-
                  __threadfence();
                  *charged =
wrong:
  - name: order-on-the-price
    why: An acquire load orders what comes after it. It does not make that load itself return a newer value.
    fails_with: [wrong-result]
    edits:
      - find: "discount, cuda::memory_order_relaxed"
        replace: "discount, cuda::memory_order_release"
      - find: "= Word(*price).load(cuda::memory_order_relaxed"
        replace: "= Word(*price).load(cuda::memory_order_acquire"
  - name: release-only
    why: The till reads the sign with a relaxed load, so it does not acquire what the clerk released.
    fails_with: [wrong-result]
    edits:
      - find: "1, cuda::memory_order_relaxed"
        replace: "1, cuda::memory_order_release"
  - name: till-works-it-out
    why: >-
      The till does not read the price, but guesses it from an old price of 100. The old price can be
      higher.
    from: solution
    fails_with: [wrong-result]
    edits:
      - find: "*charged = Word(*price).load(cuda::memory_order_relaxed);"
        replace: "*charged = 100 - discount;"
