format: 1
title: The audit that finds money missing
task: schedule
form: kernel
fails_with: [global-race]
cause: blocks-unordered
cases:
  - {name: one clerk and one auditor, clerks: 1, auditors: 1, inside: 0}
  - {name: two clerks and two auditors, clerks: 2, auditors: 2, inside: 0}
  - {name: another auditor is already inside, clerks: 0, auditors: 2, inside: 1}
story: |
  "Clerks move money between two accounts, and auditors check the total. Auditors only read, so several
  may be inside at once. About once a month an auditor reports a total that is too low."

  Choose an order of the two blocks in which the auditor sees a wrong total. Then fix the kernel.
hints:
  - |
    Stop the auditor at each line of `start_reading` in turn. Can the clerk still get in?
  - |
    The auditor sees that no clerk is inside, and registers in a second step. A clerk can enter between
    the two steps.
  - |
    Let the value that the registering atomic returns decide. If it shows a clerk, the auditor is not
    inside yet: it must wait, or undo its step and try again.
debrief: |
  A lock excludes others only if the test and the claim are one atomic step. The clerk's
  compare-and-swap was such a step. The auditor's test and addition were two.

  This is a *reader-writer lock*. The auditor may stay registered while it waits, because a clerk leaves
  by adding `CLERK` back, which keeps the count of auditors. An ordinary mutex would be safe too, but
  then auditors would wait for each other.
