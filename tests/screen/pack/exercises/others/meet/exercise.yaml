format: 1
title: Two meeting places
form: kernel
fails_with: [divergent-barrier]
driver: ../grid/driver.cu
cases:
  - {name: 64 values, n: 64}
story: The story of meet.
hints: [Look at the lines., Think about order., Use the tool.]
debrief: The debrief of meet.
