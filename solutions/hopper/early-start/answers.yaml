format: 1
right:
  - name: wait-first
    why: Nothing touches memory before the wait. The kernel no longer loads its weights early, but it still starts early.
    edits:
      - find: |2
              cudaGridDependencySynchronize();
        replace: ""
      - find: "    int weight ="
        replace: |2-
              cudaGridDependencySynchronize();
              int weight =
wrong:
  - name: trigger-at-the-end
    why: The trigger allows the next kernel to start. It does not make this kernel's writes visible to it.
    fails_with: [stream-race]
    edits:
      - find: |2
              cudaTriggerProgrammaticLaunchCompletion();
        replace: ""
      - find: "% n];"
        replace: |-
          % n];
              cudaTriggerProgrammaticLaunchCompletion();
  - name: clear-before-the-wait
    why: The loads now come after the wait, but the store overwrites an input of the layer ahead.
    from: solution
    fails_with: [stream-race]
    edits:
      - find: "= weights[i];"
        replace: |-
          = weights[i];
              out[i] = 0;
      - {find: "out[i] = in[i]", replace: "out[i] += in[i]"}
  - name: ordinary-launches
    why: The race is gone, but each layer now starts only when the one ahead has ended.
    fails_with: [goal-missed]
    edits:
      - {find: "Allowed = 1;", replace: "Allowed = 0;"}
  - name: no-trigger
    why: >-
      The race is gone, but without a trigger a layer may start only when every block of the one ahead
      has finished.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "    cudaTriggerProgrammaticLaunchCompletion();\n"
        replace: ""
