format: 1
right:
  - name: compare-and-swap
    why: The auditor registers only if the state is still a value that shows no clerk, in one atomic step.
    edits:
      - find: "    while (atomicAdd(state, 0) < 0) {"
        through: "atomicAdd(state, 1);"
        replace: |2-
              int readers = 0, found;
              while ((found = atomicCAS(state, readers, readers + 1)) != readers)
                  readers = max(found, 0);
wrong:
  - name: look-twice
    why: A clerk can still enter after the second look and before the auditor registers.
    fails_with: [global-race]
    edits:
      - find: "    atomicAdd(state, 1);"
        replace: |2-
              __threadfence();
              while (atomicAdd(state, 0) < 0) {
              }
              atomicAdd(state, 1);
  - name: auditors-take-turns
    why: >-
      An auditor now waits until no other auditor is inside, so one that stays inside blocks all the
      others.
    fails_with: [deadlock]
    edits:
      - find: "    while (atomicAdd(state, 0) < 0) {"
        through: "atomicAdd(state, 1);"
        replace: |2-
              while (atomicCAS(state, 0, 1) != 0) {
              }
