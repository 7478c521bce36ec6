format: 1
title: Two streams
form: program
fails_with: [stream-race]
cases:
  - {name: 64 values, n: 64}
story: The story of early.
hints: [Look at the lines., Think about order., Use the tool.]
debrief: The debrief of early.
