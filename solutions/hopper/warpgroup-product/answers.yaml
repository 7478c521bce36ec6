format: 1
right:
  - name: two-sets-of-tiles
    why: >-
      The wait leaves only the newest product running, and the next round fills the other set of tiles, which
      that product does not read.
    edits:
      - {find: "query_tile;", replace: "query_tiles[2];"}
      - {find: "key_tile;", replace: "key_tiles[2];"}
      - find: "        query_tile.fill"
        replace: |2-
                  Tile<64> &query_tile = query_tiles[base / 16 % 2];
                  Tile<8> &key_tile = key_tiles[base / 16 % 2];
                  query_tile.fill
      - find: "key_tile);"
        replace: |-
          key_tile);
                  sums.wait<1>();
wrong:
  - name: all-but-the-newest
    why: The newest product is the one that reads the tiles, and this wait leaves it running.
    fails_with: [shared-race]
    edits:
      - find: "key_tile);"
        replace: |-
          key_tile);
                  sums.wait<1>();
  - name: no-proxy-fence
    why: The product reads through the async proxy, so a barrier alone does not make the threads' stores visible to it.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: |2
                  fence_proxy_async();
        replace: ""
