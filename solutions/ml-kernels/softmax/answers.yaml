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
  - name: first-logit-as-the-shift
    why: >-
      Any shift gives the same result on paper. But if another logit is far above the first, `expf`
      gives infinity.
    from: solution
    fails_with: [wrong-result]
    edits:
      - find: "tops[4], "
        replace: ""
      - find: "    float top = -INFINITY;"
        through: "tops[3]));"
        replace: "    float top = logits[0];"
  - name: maximum-of-the-first-warp
    why: >-
      If another warp holds a much larger logit, `expf` gives infinity for it.
    from: solution
    fails_with: [wrong-result]
    edits:
      - find: "fmaxf(fmaxf(tops[0]"
        through: "tops[3]));"
        replace: "tops[0];"
  - name: one-thread-adds
    why: >-
      The result is right, but thread 0 reads all 128 partial sums while the other threads wait. That is
      more than the 70 accesses that a thread may make.
    from: solution
    fails_with: [goal-missed]
    edits:
      - find: "sums[4]"
        replace: "sums[128]"
      - find: "    for (int step = 16; step > 0; step /= 2)\n        sum +="
        through: "sums[3];"
        replace: |2-
              sums[t] = sum;
              __syncthreads();
              if (t == 0) {
                  for (int k = 1; k < 128; k++)
                      sum += sums[k];
                  sums[0] = sum;
              }
              __syncthreads();
              sum = sums[0];
