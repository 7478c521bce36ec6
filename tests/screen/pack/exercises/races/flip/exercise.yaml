format: 1
title: A tile read too soon
form: kernel
fails_with: [shared-race]
cases:
  - {name: 64 values, n: 64}
story: The story of flip.
hints: [Look at the lines., Think about order., Use the tool.]
debrief: The debrief of flip.
