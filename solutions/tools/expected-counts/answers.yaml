format: 1
right:
  - name: two-allocations
    why: Each array has an allocation of its own size. memcheck can now see an overrun of either one.
    edits:
      - find: "    int *workspace;"
        through: "workspace + cols;"
        replace: |2-
              int *row_sums, *column_sums;
              cudaMalloc(&row_sums, rows * sizeof(int));
              cudaMalloc(&column_sums, cols * sizeof(int));
      - find: "cudaFree(workspace);"
        replace: |-
          cudaFree(row_sums);
              cudaFree(column_sums);
wrong:
  - name: larger-workspace
    why: >-
      Every access is now inside the allocation, so memcheck is silent. With more rows than columns, the
      column sums still overwrite the last row sums.
    fails_with: [wrong-result]
    edits:
      - {find: "2 * rows * sizeof", replace: "2 * max(rows, cols) * sizeof"}
  - name: offset-only
    why: The two arrays no longer overlap, but with more columns than rows the second one does not fit.
    fails_with: [out-of-bounds]
    edits:
      - {find: "workspace + cols", replace: "workspace + rows"}
