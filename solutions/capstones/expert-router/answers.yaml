format: 1
right:
  - name: acquire-in-the-last-block-only
    why: >-
      Only the last block reads what the others wrote, so only it needs the acquire fence after its
      ticket.
    from: solution
    edits:
      - find: |-
          - 1;
                  __threadfence();
        replace: |-
          - 1;
                  if (last)
                      __threadfence();
wrong:
  - name: whole-range-must-fit
    why: "`enqueue` reads `count` while the next batch clears it, and it drops tokens that do have a slot."
    from: solution
    fails_with: [shared-race]
    edits:
      - find: "slot < routing.capacity"
        replace: "first[expert] + count[expert] <= routing.capacity"
  - name: barrier-after-each-batch
    why: >-
      No race is left, but when a block's range only partly fits, all of its tokens are dropped and the
      queue is not filled.
    from: whole-range-must-fit
    fails_with: [wrong-result]
    edits:
      - find: |
          expert, position);
        replace: |
          expert, position);
                  __syncthreads();
  - name: reserve-in-two-steps
    why: Two blocks can read the same load before either adds to it, and then write to the same slots.
    from: solution
    fails_with: [global-race]
    edits:
      - find: "            first[expert] = atomicAdd(&routing.loads[expert], count[expert]);"
        replace: |2-
                      first[expert] = atomicAdd(&routing.loads[expert], 0);
                      atomicAdd(&routing.loads[expert], count[expert]);
  - name: atomic-read-without-acquire
    why: >-
      An atomic read does not race, but without an acquire PTX lets it return a load from before another
      block's update.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: |-
          - 1;
                  __threadfence();
        replace: "- 1;"
      - find: "? routing.loads[lane] :"
        replace: "? atomicAdd(&routing.loads[lane], 0) :"
