format: 1
title: A program exercise for the judge's tests
form: program
fails_with: [host-race]
cases:
  - {name: only, n: 40}
tolerance: {relative: 1e-6}
goals:
  - {measure: host_made_outputs, at_most: 0, message: Let the device do it.}
story: The values are not there yet.
debrief: The host must wait.
