format: 1
right:
  - name: two-rows-in-turn
    why: >-
      A copy can run while the next row is made. The wait leaves only the newest copy in flight, and that one
      reads the other buffer.
    from: solution
    edits:
      - {find: "int row[WIDTH];", replace: "int rows[2][WIDTH];"}
      - find: "        row[x] ="
        replace: |2-
                  int *row = rows[y % 2];
                  row[x] =
      - {find: "sizeof row)", replace: "sizeof rows[0])"}
      - {find: "_read(ptx::n32_t<0>", replace: "_read(ptx::n32_t<1>"}
wrong:
  - name: wait-only
    why: The row is no longer overwritten too soon, but nothing makes the threads' stores visible to the copy.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: |2
                  ptx::fence_proxy_async(ptx::space_shared);
        replace: ""
  - name: fence-only
    why: The barrier after the copy does not wait for it, so the next round overwrites its source.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: |2
                      ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
        replace: ""
  - name: thread-fence
    why: "`__threadfence()` orders ordinary accesses. The copy reads through the async proxy."
    from: solution
    fails_with: [shared-race]
    edits:
      - {find: "ptx::fence_proxy_async(ptx::space_shared);", replace: "__threadfence();"}
