format: 1
title: A corner is missing
form: kernel
fails_with: [wrong-result]
cases:
  - {name: 64 values, n: 64}
story: The story of grid.
hints: [Look at the lines., Think about order., Use the tool.]
debrief: The debrief of grid.
