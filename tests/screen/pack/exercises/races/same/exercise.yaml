format: 1
title: Everyone agrees
form: kernel
fails_with: [shared-race]
driver: ../flip/driver.cu
cases:
  - {name: 64 values, n: 64}
story: The story of same.
hints: [Look at the lines., Think about order., Use the tool.]
debrief: The debrief of same.
