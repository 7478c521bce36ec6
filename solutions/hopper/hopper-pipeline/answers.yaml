format: 1
right:
  - name: wait-for-every-product
    why: The product is complete before its stage is released, and the producer waits for the right phase.
    edits:
      - {find: "empty.wait(0);", replace: "empty.wait((step / STAGES - 1) % 2);"}
      - {find: "sums.wait<1>();", replace: "sums.wait<0>();"}
wrong:
  - name: parity-only
    why: The consumers still release a stage while the newest product reads it.
    fails_with: [shared-race]
    edits:
      - {find: "empty.wait(0);", replace: "empty.wait((step / STAGES - 1) % 2);"}
  - name: release-only
    why: >-
      On its third visit to a stage, the producer asks about a phase that ended one visit ago. It
      either does not wait, or waits for ever.
    from: solution
    fails_with: [deadlock]
    edits:
      - {find: "(step / STAGES - 1) % 2", replace: "0"}
  - name: parity-of-this-use
    why: >-
      The producer waits for the phase that ends when this step's tiles have been used, and it has not loaded
      them yet.
    from: solution
    fails_with: [deadlock]
    edits:
      - {find: "(step / STAGES - 1) % 2", replace: "step / STAGES % 2"}
  - name: more-stages
    why: More stages only delay the first reuse of a stage. A longer input meets both bugs again.
    fails_with: [shared-race]
    edits:
      - {find: "STAGES = 3", replace: "STAGES = 16"}
