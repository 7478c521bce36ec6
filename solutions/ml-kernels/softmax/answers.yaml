format: 1
right:
  - name: one-array-and-a-barrier
    why: The extra barrier lets every thread read the maxima before the array is used again for the sums.
    from: solution
    edits:
      - find: "tops[4], sums[4]"
        replace: "part[4]"
      - find: "tops["
        replace: "part["
        all: true
      - find: "sums["
        replace: "part["
        all: true
      - find: "    float sum = 0;"
        replace: |2-
              __syncthreads();
              float sum = 0;
wrong:
  - name: one-array
    why: A fast warp stores its sum in the array while a slow warp still reads the maxima from it.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: "tops[4], sums[4]"
        replace: "part[4]"
      - find: "tops["
        replace: "part["
        all: true
      - find: "sums["
        replace: "part["
        all: true
  - name: maximum-from-zero
    why: >-
      In a row of very negative logits the maximum stays 0, every term becomes 0, and the division gives
      NaN.
    from: solution
    fails_with: [wrong-result]
    edits:
      - find: "top = -INFINITY"
        replace: "top = 0"
